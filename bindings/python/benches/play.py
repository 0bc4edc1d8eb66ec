"""How well agents play, and how fast they decide: `python play.py [GAME ...] [--seed N]`.

Each agent is made by `learn` with no profile, and plays episodes that no recording has.
docs/figures.md has the method.
"""

import argparse
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from games import GAMES, Game, Row

import acting_graph as ag

# Given a seed, a player for one episode: what is done in each state.
Player = Callable[[int], Callable[[Row], Row]]


def agent_of(knowledge: ag.Knowledge, game: Game, times: list[int]) -> Player:
    """Adds the nanoseconds of each decision to `times`."""

    def begin(seed: int) -> Callable[[Row], Row]:
        agent = ag.Agent(knowledge, seed=seed)
        frame, due, controls = 0, 0, game.at_rest

        def act(state: Row) -> Row:
            nonlocal frame, due, controls
            row = {"episode": 0, "frame": frame, **state}
            if frame >= due:
                start = time.perf_counter_ns()
                answer = agent.decide(row)
                times.append(time.perf_counter_ns() - start)
                due = frame + answer.duration
                if answer.action is not None:
                    controls = dict(answer.parameters) or {"action": answer.action}
            agent.report({**row, **controls})
            frame += 1
            return controls

        return act

    return begin


def episode(game: Game, player: Player, seed: int) -> tuple[float, list[Row]]:
    """The score, and the first seat's rows."""
    states = game.reset(seed)
    seats = [player(seed + (seat << 32)) for seat in range(len(states))]
    score, rows = 0.0, list[Row]()
    for frame in range(game.frames):
        controls = [act(state) for act, state in zip(seats, states, strict=True)]
        rows.append({"episode": seed, "frame": frame, **states[0], **controls[0]})
        states, reward, is_over = game.step(controls)
        score += reward
        if is_over:
            break
    return score, rows


def mean_score(game: Game, player: Player, seeds: Sequence[int]) -> float:
    return statistics.mean(episode(game, player, seed)[0] for seed in seeds)


def measure(name: str, seed: int, episodes: int, folder: Path) -> str:
    game = GAMES[name]()
    seeds = range(seed * 10_000, seed * 10_000 + episodes)
    if game.people is not None:
        log, trainer = game.people
    else:
        log, trainer = folder / f"{name}.csv", mean_score(game, game.script, seeds)
        with ag.Recorder(log) as recorder:
            for number in range(game.recorded_episodes):
                for row in episode(game, game.script, seeds.stop + number)[1]:
                    recorder.write(row)
    start = time.perf_counter()
    knowledge = ag.learn(log, axes=[column for column in game.at_rest if column != "action"])
    seconds = time.perf_counter() - start
    times: list[int] = []
    score, chance = (
        mean_score(game, player, seeds) for player in (agent_of(knowledge, game, times), game.flail)
    )
    skill, slow = (score - chance) / (trainer - chance), statistics.quantiles(times, n=1000)[-1]
    scores = f"{chance:.2f} | {trainer:.2f} | {score:.2f} | {skill:.2f}"
    return f"| {name} | {scores} | {seconds:.0f} | {statistics.mean(times) / 1000:.1f} | {slow / 1000:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"of {', '.join(GAMES)}; by default all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=50)
    options = parser.parse_args()
    if unknown := set(options.games) - set(GAMES):
        parser.error(f"there is no game `{min(unknown)}`")
    warnings.simplefilter("ignore", ag.ActingGraphWarning)
    print("| Game | Random | Trainer | Agent | Skill | Learning, s | A decision, µs | 99.9th percentile |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.games or GAMES:
            try:
                print(measure(name, options.seed, options.episodes, Path(folder)), flush=True)
            except (FileNotFoundError, ImportError) as lack:
                print(f"| {name} | not run: {lack} |", flush=True)


if __name__ == "__main__":
    main()
