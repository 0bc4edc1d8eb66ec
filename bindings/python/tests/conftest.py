import random

import pytest

import acting_graph as ag

PROFILE = """
name = "duel"
recording = { action = "move", rows = "decisions", take = ["round"], parameters = ["power"] }
attribute = [
    { name = "distance", cuts = [20, 60], labels = ["close", "medium", "far"], near = 1 },
    { name = "pose" },
]
confidence = [{ abstraction = 0 }, { abstraction = 0, dynamic = true }]
character = [{ name = "boss", phase = [{ name = "crowded", when = "distance = close", mistakes = 1 }] }]
"""


@pytest.fixture
def rows():
    """A scripted trainer, who blocks a punch, and otherwise hooks, jabs or walks by the distance."""
    dice = random.Random(1)
    rows = []
    for number in range(1200):
        distance, pose = dice.randrange(1000) / 10, dice.choice(["stand", "lean", "punch"])
        move = "hook" if distance < 20 else "jab" if distance < 60 else "forward"
        move = "block" if pose == "punch" else move
        power = 0.7 if move == "hook" else None
        rows.append(
            {"round": number // 100, "distance": distance, "pose": pose, "move": move, "power": power}
        )
    return rows


@pytest.fixture
def log(tmp_path, rows):
    with ag.Recorder(tmp_path / "duel.csv") as recorder:
        for row in rows:
            recorder.write(row)
    return tmp_path / "duel.csv"


@pytest.fixture
def profile():
    return ag.Profile(PROFILE)


@pytest.fixture
def knowledge(log, profile):
    return ag.learn(log, profile, trainer="scripted")
