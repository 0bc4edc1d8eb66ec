"""The games of the benchmark. People's recordings are in the folder that `AC_REAL_PLAY` names."""

import importlib
import math
import os
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

Row = dict[str, float | str]
Place = tuple[int, int]


class Game(ABC):
    """States and controls come as a list, with a row for each seat."""

    frames: int
    at_rest: Row
    # People's recording and their mean score. Without them, `script` is recorded for `recorded_episodes`.
    people: tuple[Path, float] | None = None
    recorded_episodes = 0

    @abstractmethod
    def reset(self, seed: int) -> list[Row]: ...

    @abstractmethod
    def step(self, controls: list[Row]) -> tuple[list[Row], float, bool]:
        """The states, the reward, and whether the episode is over."""

    @abstractmethod
    def any_controls(self, dice: random.Random) -> Row: ...

    def flail(self, seed: int) -> Callable[[Row], Row]:
        dice = random.Random(seed)
        return lambda _: self.any_controls(dice)

    def script(self, seed: int) -> Callable[[Row], Row]:
        raise NotImplementedError("people played this game")


def real_play(name: str) -> Path:
    path = Path(os.environ.get("AC_REAL_PLAY", "")) / name
    if not path.is_file():
        raise FileNotFoundError(f"AC_REAL_PLAY names no folder with {name}")
    return path


class Lander(Game):
    """Gymnasium's LunarLander. The scripted trainer is its own autopilot, which never errs."""

    frames, recorded_episodes = 600, 70
    columns = ("x", "y", "vx", "vy", "angle", "spin", "left_leg", "right_leg")
    keys = ("idle", "left", "main", "right")

    def __init__(self, analog: bool) -> None:
        self.module, self.analog = importlib.import_module("gymnasium.envs.box2d.lunar_lander"), analog
        self.at_rest = {"thrust": 0.0, "turn": 0.0} if analog else {"action": "idle"}

    def seen(self, observation: np.ndarray) -> list[Row]:
        return [{name: round(float(value), 4) for name, value in zip(self.columns, observation, strict=True)}]

    def reset(self, seed: int) -> list[Row]:
        self.env = self.module.LunarLander(continuous=self.analog)
        return self.seen(self.env.reset(seed=seed)[0])

    def step(self, controls: list[Row]) -> tuple[list[Row], float, bool]:
        (row,) = controls
        action = [row["thrust"], row["turn"]] if self.analog else self.keys.index(str(row["action"]))
        observation, reward, is_over, *_ = self.env.step(action)
        return self.seen(observation), float(reward), is_over

    def any_controls(self, dice: random.Random) -> Row:
        if self.analog:
            return {axis: dice.uniform(-1, 1) for axis in self.at_rest}
        return {"action": dice.choice(self.keys)}

    def script(self, seed: int) -> Callable[[Row], Row]:
        def act(state: Row) -> Row:
            wish = self.module.heuristic(self.env, [state[name] for name in self.columns])
            if self.analog:
                return {axis: round(float(value), 3) for axis, value in zip(self.at_rest, wish, strict=True)}
            return {"action": self.keys[wish]}

        return act


class PushT(Game):
    """A block is pushed onto its outline with the mouse. The score is the best cover within 30 seconds."""

    frames, side = 300, 512.0
    columns = ("agent_x", "agent_y", "block_x", "block_y", "block_angle")

    def __init__(self) -> None:
        self.people, self.at_rest = (
            (real_play("pusht/play.csv.gz"), 0.947),
            {"target_x": 256.0, "target_y": 256.0},
        )
        self.env = gymnasium.make("gym_pusht:gym_pusht/PushT-v0", obs_type="state", disable_env_checker=True)

    def seen(self, observation: np.ndarray) -> list[Row]:
        return [dict(zip(self.columns, observation.tolist(), strict=True))]

    def reset(self, seed: int) -> list[Row]:
        self.cover = 0.0
        return self.seen(self.env.reset(seed=seed)[0])

    def step(self, controls: list[Row]) -> tuple[list[Row], float, bool]:
        target = np.array([controls[0][axis] for axis in self.at_rest], dtype=float).clip(0, self.side)
        observation, cover, is_over, *_ = self.env.step(target)
        before, self.cover = self.cover, max(self.cover, float(cover))
        return self.seen(observation), self.cover - before, is_over

    def any_controls(self, dice: random.Random) -> Row:
        return {axis: dice.uniform(0, self.side) for axis in self.at_rest}


@dataclass
class Cook:
    place: Place
    facing: str = "up"
    holding: str = "nothing"


@dataclass
class Pot:
    onions: int = 0
    cooked: int = 0


class Kitchen(Game):
    """Overcooked, for a minute. Three onions cook into a soup, worth 20 points when served on a dish."""

    frames, ready = 400, Pot(onions=3, cooked=20)
    ways = (("up", (0, -1)), ("down", (0, 1)), ("left", (-1, 0)), ("right", (1, 0)))

    def __init__(self, name: str, plan: str, score: float) -> None:
        """A plan has counters X, pots P, onions O, dishes D, the hatch S, floor `.` and the two cooks."""
        self.people, self.at_rest = (real_play(f"overcooked/{name}.csv.gz"), score), {"action": "idle"}
        self.plan = {(x, y): tile for y, line in enumerate(plan.split()) for x, tile in enumerate(line)}
        self.floor = {place for place, tile in self.plan.items() if tile in ".12"}

    def within_reach(self, tile: str) -> list[Place]:
        places = sorted(place for place, other in self.plan.items() if other == tile)
        return [place for place in places if any(math.dist(place, floor) == 1 for floor in self.floor)]

    def reset(self, seed: int) -> list[Row]:
        self.cooks = [Cook(place) for seat in "12" for place, tile in self.plan.items() if tile == seat]
        self.pots = {place: Pot() for place in self.within_reach("P")}
        self.counters = dict.fromkeys(self.within_reach("X"), "nothing")
        return self.seen()

    def seen(self) -> list[Row]:
        shared: Row = {f"counter_{x}_{y}": item for (x, y), item in self.counters.items()}
        for number, pot in enumerate(self.pots.values(), 1):
            shared |= {f"pot{number}_onions": pot.onions, f"pot{number}_cooked": pot.cooked}
        rows = [dict(shared), dict(shared)]
        for cook, names in zip(self.cooks, (("self", "mate"), ("mate", "self")), strict=True):
            for row, who in zip(rows, names, strict=True):
                row |= {f"{who}_x": cook.place[0], f"{who}_y": cook.place[1]}
                row |= {f"{who}_facing": cook.facing, f"{who}_holding": cook.holding}
        return rows

    def ahead(self, cook: Cook) -> Place:
        across, down = dict(self.ways)[cook.facing]
        return cook.place[0] + across, cook.place[1] + down

    def use(self, cook: Cook) -> float:
        place = self.ahead(cook)
        match self.plan[place], cook.holding:
            case "X", held if "nothing" in (held, self.counters[place]):
                cook.holding, self.counters[place] = self.counters[place], held
            case "O", "nothing":
                cook.holding = "onion"
            case "D", "nothing":
                cook.holding = "dish"
            case "P", "onion" if self.pots[place].onions < self.ready.onions:
                self.pots[place].onions += 1
                cook.holding = "nothing"
            case "P", "dish" if self.pots[place] == self.ready:
                self.pots[place], cook.holding = Pot(), "soup"
            case "S", "soup":
                cook.holding = "nothing"
                return 20
        return 0

    def step(self, controls: list[Row]) -> tuple[list[Row], float, bool]:
        reward, places = 0.0, [cook.place for cook in self.cooks]
        for seat, (cook, row) in enumerate(zip(self.cooks, controls, strict=True)):
            if row["action"] == "use":
                reward += self.use(cook)
            elif row["action"] != "idle":
                cook.facing = str(row["action"])
                places[seat] = self.ahead(cook) if self.ahead(cook) in self.floor else cook.place
        first, second = self.cooks
        # Cooks who would meet, or pass through each other, both stay.
        if places[0] != places[1] and places != [second.place, first.place]:
            first.place, second.place = places
        for pot in self.pots.values():
            if pot.onions == self.ready.onions and pot != self.ready:
                pot.cooked += 1
        return self.seen(), reward, False

    def any_controls(self, dice: random.Random) -> Row:
        return {"action": dice.choice(["idle", "use", *dict(self.ways)])}


GAMES: dict[str, Callable[[], Game]] = {
    "lander": partial(Lander, analog=False),
    "analog-lander": partial(Lander, analog=True),
    "pusht": PushT,
    "cramped": partial(Kitchen, "cramped", "XXPXX O..2O X1..X XDXSX", 117.1),
    "asymmetric": partial(Kitchen, "asymmetric", "XXXXXXXXX O.XSXOX.S X...P.1.X X2..P...X XXXDXDXXX", 173.8),
    "ring": partial(Kitchen, "ring", "XXXPX X.1.P D2X.X O...X XOSXX", 101.5),
    "forced": partial(Kitchen, "forced", "XXXPX O.X1P O2X.X D.X.X XXXSX", 113.0),
    "circuit": partial(Kitchen, "circuit", "XXXPPXXX X......X D.XXXX.S X2....1X XXXOOXXX", 79.8),
}
