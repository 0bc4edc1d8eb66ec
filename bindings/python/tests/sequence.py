"""The Python twin of ac-ffi/examples/sequence.rs: `python sequence.py KNOWLEDGE plain|trace|snapshot`."""

import struct
import sys
import warnings

import acting_graph as ag

COLUMNS = ["round", "self_x", "opp_x", "opp_pose", "on_ropes", "move"]
POSES = ["stand", "lean", "punch", "crouch"]
MOVES = ["jab", "back", "block", "kick"]


class Dice:
    state = 1

    def roll(self, sides: int) -> int:
        self.state = (self.state * 1_664_525 + 1_013_904_223) % 2**32
        return (self.state >> 16) % sides


def steer(agent: ag.Agent, roll: int) -> None:
    if roll == 0:
        agent.set_legal(MOVES)
    elif roll == 1:
        agent.set_mode("heaviest")
    elif roll == 2:
        agent.reset()
    elif roll <= 9:
        agent.set_legal(None)
    elif roll <= 19:
        agent.set_mode("draw")
    elif roll == 20:
        agent.set_difficulty(reaction=3, mistakes=0.25)
    elif roll <= 23:
        agent.clear_difficulty()


def main(path: str, variant: str) -> None:
    knowledge = ag.Knowledge.load(path)
    live = ag.Live(knowledge, COLUMNS, window=200)
    agent = ag.Agent(knowledge, COLUMNS, seed=7)
    dice = Dice()
    row: dict[str, object] = {}
    for turn in range(10_000):
        if turn == 5000:
            agent.knowledge = live
        row["round"] = turn // 500
        row["self_x"] = dice.roll(40)
        row["opp_x"] = dice.roll(120) + 0.5
        row["opp_pose"] = POSES[dice.roll(4)]
        row["on_ropes"] = dice.roll(8) == 0
        steer(agent, dice.roll(40))
        if variant == "trace":
            agent.explain(row)
        elif variant == "snapshot" and turn % 7 == 0:
            snapshot = agent.snapshot()
            # With no columns, so that the state also has to outlast their being taken from the next row.
            agent = ag.Agent(agent.knowledge, seed=99)
            agent.restore(snapshot)
        answer = agent.decide(row)
        kind = 0 if answer.level is None else 2 if answer.action is None else 1
        stick = answer.parameters.get("self_x")
        (bits,) = struct.unpack("<Q", struct.pack("<d", stick or 0.0))
        print(f"{kind},{answer.action or ''},{answer.duration},{answer.level or 0},{bits:x}")
        if stick is not None:
            row["self_x"] = stick
        row["move"] = (answer.action or "idle").split("+")[0]
        agent.report(row)
        agent.interrupt()
        if turn >= 5000:
            live.reward(agent, dice.roll(3) - 1)
            row["move"] = MOVES[dice.roll(4)]
            live.observe(row)
        if turn == 7500:
            live.edit({"ban": "action = hook"})


if __name__ == "__main__":
    # With an axis no action is called just `hook`, which the ban would warn of.
    warnings.simplefilter("ignore", ag.ActingGraphWarning)
    main(*sys.argv[1:])
