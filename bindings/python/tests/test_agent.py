import pytest

import acting_graph as ag

CLOSE = {"distance": 5, "pose": "lean"}
FAR = {"distance": 90, "pose": "lean"}


def test_dicts_and_sequences_give_the_same_answer(knowledge):
    answer = ag.Agent(knowledge).decide({**CLOSE, "unread": 1})
    assert (answer.action, answer.duration, answer.level) == ("hook", 1, 1)
    assert answer.parameters == {"power": pytest.approx(0.7)}
    agent = ag.Agent(knowledge, ["pose", "distance", "round", "move", "power"])
    assert agent.decide(("lean", 5, 0, None, None)) == answer


def test_a_key_that_is_needed_must_be_there(knowledge):
    agent = ag.Agent(knowledge)
    with pytest.raises(ValueError, match=r"no column `distance`.*`distanse`"):
        agent.decide({"distanse": 5, "pose": "lean"})
    assert agent.decide(CLOSE).action == "hook"
    with pytest.raises(ValueError, match="lacks `pose`"):
        agent.decide({"distance": 5})
    with pytest.raises(ValueError, match="lacks `move`"):
        agent.report(CLOSE)
    with pytest.raises(ValueError, match="not a number"):
        agent.decide({"distance": "near", "pose": "lean"})
    assert agent.decide({"distance": None, "pose": None}).level is None


def test_only_legal_actions_are_given(knowledge):
    agent = ag.Agent(knowledge)
    agent.set_legal({"jab", "block"})
    answer = agent.decide(CLOSE)
    assert (answer.action, answer.level) == ("jab", 2)
    agent.set_legal([])
    assert agent.decide(CLOSE).action is None
    agent.set_legal(None)
    assert agent.decide(CLOSE).action == "hook"


def test_difficulty_delays_it_and_makes_it_err(knowledge):
    agent = ag.Agent(knowledge)
    agent.set_difficulty(reaction=1)
    agent.report({**FAR, "move": "forward"})
    assert agent.decide(CLOSE).action == "forward"
    agent.set_difficulty(mistakes=1)
    assert agent.decide(CLOSE).action == "jab"
    agent.clear_difficulty()
    assert agent.decide(CLOSE).action == "hook"
    with pytest.raises(ValueError, match="from 0 to 600"):
        agent.set_difficulty(reaction=-1)


def test_a_character_is_chosen_and_kept_in_snapshots(knowledge):
    agent, other = ag.Agent(knowledge), ag.Agent(knowledge)
    assert knowledge.characters == ["boss"]
    agent.set_character("boss")
    other.restore(agent.snapshot())
    assert (other.decide(CLOSE).action, other.character, other.phase) == ("jab", "boss", "crowded")
    other.set_character(None)
    assert (other.decide(CLOSE).action, other.character, other.phase) == ("hook", None, None)
    with pytest.raises(ValueError, match="did you mean `boss`"):
        agent.set_character("bos")


def test_a_decision_is_explained(knowledge):
    agent = ag.Agent(knowledge)
    assert agent.explain(CLOSE).startswith("hook for 1 frame, from level 1\nlevel 1: answers\n")
    assert agent.odds(FAR) == {"forward": 1}


def test_its_own_recording_replays(tmp_path, knowledge):
    agent = ag.Agent(knowledge)
    agent.set_legal("jab")
    with ag.Recorder(tmp_path / "agent.csv") as recorder:
        row = {"round": 0, **CLOSE, "move": agent.decide(CLOSE).action, "power": None}
        agent.report(row)
        recorder.write(row, agent=agent)
    (step,) = knowledge.explain(tmp_path / "agent.csv", why_not="hook")
    assert (step.level, step.odds) == (2, {"jab": 1})
    assert "legal" in step.why_not


def test_bad_settings_are_refused(knowledge):
    with pytest.raises(ValueError, match="heaviest"):
        ag.Agent(knowledge).set_mode("best")
    with pytest.raises(ValueError):
        ag.Agent(knowledge).restore(b"nonsense")
    with pytest.raises(ValueError, match="both called"):
        ag.Agent(knowledge, ["move", "move"])


def test_a_profile_that_swaps_columns_asks_for_them():
    profile = ag.Profile("""
        recording = { action = "move", rows = "decisions", swap = [["self_*", "opp_*"]] }
        attribute = [{ name = "self_x", cuts = [0] }]
        confidence = [{ abstraction = 0 }]
    """)
    rows = [{"self_x": 1, "opp_x": -1, "move": "left"}, {"self_x": 1, "opp_x": 1, "move": "right"}]
    knowledge = ag.learn(rows, profile)
    with pytest.raises(ValueError, match="`columns` to be given"):
        ag.Agent(knowledge)
    assert ag.Agent(knowledge, rows[0]).decide(rows[1]).action == "right"
