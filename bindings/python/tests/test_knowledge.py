import time

import pytest

import acting_graph as ag

CLOSE = {"distance": 5, "pose": "lean"}
COLUMNS = ["round", "distance", "pose", "move", "power"]


def test_it_is_saved_and_loaded(tmp_path, knowledge):
    knowledge.save(tmp_path / "duel.ac")
    assert (tmp_path / "duel.ac").read_bytes() == knowledge.to_bytes()
    for again in [ag.Knowledge.load(tmp_path / "duel.ac"), ag.Knowledge.from_bytes(knowledge.to_bytes())]:
        assert again.actions == ["block", "forward", "hook", "jab"]
        assert again.trainers == {"scripted": 1200}
        assert repr(again) == "<Knowledge of duel: 1,200 steps>"


def test_bad_files_raise_ordinary_exceptions(tmp_path, log, knowledge):
    with pytest.raises(FileNotFoundError, match=r"absent\.ac"):
        ag.Knowledge.load(tmp_path / "absent.ac")
    with pytest.raises(ValueError, match=r"duel\.csv"):
        ag.Knowledge.load(log)
    with pytest.raises(ValueError):
        ag.Knowledge.from_bytes(knowledge.to_bytes()[:-1])
    with pytest.raises(FileExistsError, match="not a knowledge file"):
        knowledge.save(log)


def test_saving_over_edits_keeps_them(tmp_path, knowledge):
    knowledge.edited({"ban": "action = hook"}).save(tmp_path / "duel.ac")
    with pytest.warns(ag.ActingGraphWarning, match="kept as"):
        knowledge.save(tmp_path / "duel.ac")
    assert len(ag.Knowledge.load(tmp_path / "duel.ac.bak").edits) == 1


def test_edits_are_dicts_or_files_and_give_new_knowledge(tmp_path, knowledge):
    (tmp_path / "edits.toml").write_text('[[edit]]\nremove = "action = hook"\n')
    taunt = {"action": "taunt", "duration": 9, "situation": {"distance": "close", "pose": "lean"}}
    edited = knowledge.edited(
        tmp_path / "edits.toml", {"add": [taunt]}, {"reweight": "action = jab", "by": 2}
    )
    answer = ag.Agent(edited).decide(CLOSE)
    assert (answer.action, answer.duration, len(edited.edits)) == ("taunt", 9, 3)
    assert len(edited) == len(knowledge) - knowledge.count("action = hook") + 1
    assert ag.Agent(knowledge).decide(CLOSE).action == "hook"


def test_a_bad_edit_is_named(knowledge):
    with pytest.raises(ValueError, match=r"edit 2: .*`remvoe`"):
        knowledge.edited({"ban": "action = jab"}, {"remvoe": "action = jab"})
    with pytest.raises(ValueError, match=r"edit 1.*`distnce`"):
        knowledge.edited({"remove": "distnce = far"})
    with pytest.warns(ag.ActingGraphWarning, match="edit 1"):
        knowledge.edited({"remove": "action = jba"})


def test_more_training_keeps_the_edits(rows, profile):
    first = ag.learn(rows[:600], profile, trainer="red").edited({"remove": "action = hook"})
    both = first.extended(rows[600:], trainer="blue")
    assert (list(both.trainers), both.actions) == (["blue", "red"], ["block", "forward", "jab"])
    assert "hook" in first.merged(ag.learn(rows[600:], profile, trainer="blue")).actions


def test_a_recording_is_explained(knowledge, log):
    other = [
        {"round": 0, "distance": 40, "pose": pose, "move": "jab", "power": 1} for pose in ["lean", "punch"]
    ]
    assert [step.odds for step in knowledge.explain(other)] == [{"jab": 1}, {"block": 1}]
    (step,) = knowledge.explain(other, row=1, why_not="jab")
    assert (step.row, step.action, step.level) == (1, "jab", 1)
    assert "block" in step.why
    assert "jab" in step.why_not
    with pytest.raises(ValueError, match="row 2"):
        knowledge.explain(other, row=2)
    with pytest.warns(ag.ActingGraphWarning, match="each take of it is left out in turn"):
        assert knowledge.explain(log, row=0)[0].level == 1, "the other takes answer"


def poll_until_news(watched):
    for _ in range(6000):
        if watched.poll():
            return
        time.sleep(0.01)
    pytest.fail("the save was never noticed")


def test_a_watched_file_changes_the_running_agent(tmp_path, knowledge):
    path = tmp_path / "duel.ac"
    knowledge.save(path)
    watched = ag.Watched(path, COLUMNS)
    agent = ag.Agent(watched)
    assert (watched.poll(), agent.decide(CLOSE).action) == (False, "hook")
    knowledge.edited({"ban": "action = hook"}).save(path)
    poll_until_news(watched)
    assert agent.decide(CLOSE).action == "jab"
    path.write_text("damaged")
    with pytest.raises(ValueError, match=r"duel\.ac"):
        poll_until_news(watched)
    assert agent.decide(CLOSE).action == "jab"


def test_live_knowledge_learns_and_forgets(rows, profile, knowledge):
    live = ag.Live(profile, COLUMNS, trainer="player")
    agent = ag.Agent(live)
    assert agent.decide(CLOSE).action is None
    for row in rows:
        live.observe(row)
    live.end_take()
    assert (len(live), live.trainers, agent.decide(CLOSE).action) == (1200, {"player": 1200}, "hook")
    agent.report({**CLOSE, "move": "hook"})
    assert live.reward(agent, 1) == 1
    live.freeze()
    assert live.reward(agent, 1) == 0
    live.freeze(False)
    live.set_window(100)
    assert 90 < len(live) < 110
    live.reload(knowledge)
    live.reset()
    assert len(ag.Knowledge.from_bytes(live.to_bytes())) == len(knowledge)
    with pytest.raises(ValueError, match="reach"):
        ag.Live(profile, COLUMNS, reach=99)
