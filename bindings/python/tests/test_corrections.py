from pathlib import Path

import pytest

import acting_graph as ag

SHOWN = {"round": 0, "distance": 5, "pose": "lean", "move": "duck", "power": None}


def odds(knowledge: ag.Knowledge) -> list[dict[str, float]]:
    """In the situation that is corrected, and in another."""
    agent = ag.Agent(knowledge)
    return [agent.odds({"round": 0, "distance": distance, "pose": "lean"}) for distance in (5, 90)]


def test_a_correction_holds_in_its_own_situation_until_it_is_taken_back(
    tmp_path: Path, knowledge: ag.Knowledge
) -> None:
    with ag.Recorder(tmp_path / "shown.csv") as recorder:
        recorder.write(SHOWN, correction=True)
    live = ag.Live(knowledge, list(SHOWN))
    live.correct(SHOWN)
    live.end_take()
    routes = [live, knowledge.extended([SHOWN], correction=True), knowledge.extended(tmp_path / "shown.csv")]
    for corrected in routes:
        assert odds(corrected) == [{"duck": 1}, {"forward": 1}]
        assert [line.split(":")[0] for line in corrected.corrections] == ["duck"]
        assert odds(corrected.without_correction(0)) == odds(knowledge)
    with pytest.raises(ValueError, match="no correction 1"):
        live.take_back(1)
    live.take_back(0)
    assert odds(live) == odds(knowledge)
