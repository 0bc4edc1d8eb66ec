"""Rows and processes as real games have them."""

import os
import random
import time
import uuid

import pytest

import acting_graph as ag

HELD = {"near": ["fire", "left"], "far": ["right"], "gone": []}


@pytest.fixture
def shooter():
    dice = random.Random(0)
    rows = [{"enemy": (enemy := dice.choice(list(HELD))), "keys": HELD[enemy]} for _ in range(300)]
    return ag.learn(rows, ag.draft(rows, action="keys", rows="decisions", attributes="enemy"))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("held", [["left", "fire"], {"left", "fire"}, []])
def test_a_list_of_held_keys_is_reported_and_recorded(tmp_path, shooter, held):
    agent = ag.Agent(shooter)
    agent.report({"enemy": "near", "keys": held})
    agent.report({"enemy": "far", "keys": ["right"]})
    assert agent.decide({"enemy": "near"}).action == "fire+left"
    with ag.Recorder(tmp_path / "a.csv", ["enemy", "keys"]) as recorder:
        recorder.write({"enemy": "near", "keys": held})
    assert (tmp_path / "a.csv").read_text().split()[1] == "near," + "+".join(sorted(held))


@pytest.mark.filterwarnings("ignore")
def test_an_unused_key_may_hold_anything(shooter):
    agent = ag.Agent(shooter)
    assert agent.decide({"enemy": "far", "id": uuid.uuid4(), "info": {"sprite": object()}}).action == "right"
    with pytest.raises(TypeError, match="`enemy`: expected a number"):
        agent.decide({"enemy": object()})


@pytest.mark.filterwarnings("ignore")
def test_names_that_differ_only_in_case_stay_apart(tmp_path):
    with ag.Recorder(tmp_path / "a.csv") as recorder:
        for x in [0, 9] * 50:
            recorder.write({"x": x, "X": x > 0})
    profile = ag.draft(tmp_path / "a.csv", buttons="X_upper", rows="decisions", attributes="x")
    agent = ag.Agent(ag.learn(tmp_path / "a.csv", profile))
    assert agent.decide({"x": 0}).action == "idle"
    agent.report({"x": 0, "X": False})
    assert agent.decide({"x": 9}).action == "X_upper"


if hasattr(os, "fork"):

    @pytest.mark.filterwarnings("ignore")
    @pytest.mark.parametrize("polls", [False, True])
    def test_a_forked_child_may_follow_or_free_a_watched_file(tmp_path, shooter, polls):
        shooter.save(tmp_path / "a.ac")
        watched = ag.Watched(tmp_path / "a.ac", shooter.profile.columns)
        if (child := os.fork()) == 0:
            os.utime(tmp_path / "a.ac", (1, 1))
            followed = not polls or any(time.sleep(0.05) or watched.poll() for _ in range(600))
            del watched
            os._exit(0 if followed else 1)
        assert os.waitpid(child, 0)[1] == 0
