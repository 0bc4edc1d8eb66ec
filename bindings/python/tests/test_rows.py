import datetime
import enum
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import acting_graph as ag


class Pose(enum.Enum):
    lean = 1


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.7, "0.7"),
        (np.float32(0.7), "0.7"),
        (np.array(0.7, dtype=np.float32), "0.7"),
        (np.float64(np.float32(0.7)), "0.699999988079071"),
        (np.float16(0.5), "0.5"),
        (np.longdouble(0.5), "0.5"),
        (np.int32(16_777_217), "16777217"),
        (np.uint8(3), "3"),
        (2**70 + 1, "1180591620717411303425"),
        (True, "true"),
        (np.False_, "false"),
        (None, ""),
        (float("nan"), ""),
        (np.float32("nan"), ""),
        (pd.NA, ""),
        (pd.NaT, ""),
        (-float("inf"), "-inf"),
        (np.str_("é"), "é"),
        ("=1+1", "'=1+1"),
        (Pose.lean, "lean"),
        (datetime.date(2020, 1, 2), "2020-01-02"),
    ],
)
def test_a_value_is_recorded_as_it_prints(tmp_path, value, text):
    with ag.Recorder(tmp_path / "a.csv", ["n", "value"]) as recorder:
        recorder.write([1, value])
        recorder.write({"value": value, "N": 2})
    assert (tmp_path / "a.csv").read_text("utf-8") == f"n,value\n1,{text}\n2,{text}\n"


def test_nested_values_are_named_with_dots(tmp_path):
    position = np.array([0.1, 0.7], dtype=np.float32)
    with ag.Recorder(tmp_path / "a.csv") as recorder:
        recorder.write({"self": {"pos": position}, "move": "jab"})
        recorder.write([position, "hook"])
        recorder.write({"self": None, "move": "rest"})
        recorder.write(pd.Series(position, index=["self.pos.1", "self.pos.0"]))
    assert (tmp_path / "a.csv").read_text().split() == [
        "self.pos.0,self.pos.1,move",
        "0.1,0.7,jab",
        "0.1,0.7,hook",
        ",,rest",
        "0.7,0.1,",
    ]


def test_an_agent_sees_a_float32_as_the_recording_holds_it():
    profile = ag.Profile("""
        recording = { action = "move", rows = "decisions" }
        attribute = [{ name = "x", cuts = [0.7] }]
        confidence = [{ abstraction = 0 }]
    """)
    knowledge = ag.learn([{"x": 0.0, "move": "under"}, {"x": np.float32(0.7), "move": "at"}], profile)
    agent = ag.Agent(knowledge, ["x", "move"])
    assert agent.decide({"x": np.float32(0.7)}).action == "at"
    assert agent.decide(np.array([0.7, np.nan], dtype=np.float32)).action == "at"
    assert agent.decide({"x": float(np.float32(0.7))}).action == "under"


def test_a_column_may_have_a_name_like_arithmetic():
    profile = ag.Profile("""
        recording = { action = "move", rows = "decisions" }
        attribute = [{ name = "x", from = "left-stick", cuts = [0] }]
        confidence = [{ abstraction = 0 }]
    """)
    agent = ag.Agent(ag.learn([{"left-stick": -1, "move": "a"}, {"left-stick": 1, "move": "b"}], profile))
    assert agent.decide({"left-stick": 1}).action == "b"
    with pytest.raises(ValueError, match="lacks `left-stick`"):
        agent.decide({"stick": 1})


def holding_itself():
    values = []
    values.append(values)
    return values


@pytest.mark.parametrize(
    ("row", "error", "message"),
    [
        ([1], ValueError, "1 value for 2 columns"),
        ({"x": 1, "mvoe": "jab"}, ValueError, "no column `mvoe`.*`move`"),
        ({"x": 1, "X": 2}, ValueError, "two keys"),
        ({"x": object()}, TypeError, "`x`: expected a number.*not object"),
        ({"x": b"1"}, TypeError, "not bytes"),
        ({"x": holding_itself()}, ValueError, "nested over 64"),
        ("ab", TypeError, "a dict or a sequence, not str"),
    ],
)
def test_a_bad_row_is_refused_and_spoils_nothing(tmp_path, row, error, message):
    with ag.Recorder(tmp_path / "a.csv", ["x", "move"]) as recorder:
        with pytest.raises(error, match=message):
            recorder.write(row)
        recorder.write({"move": "jab"})
    assert (tmp_path / "a.csv").read_text() == "x,move\n,jab\n"


@pytest.mark.parametrize("columns", [None, ["x"]])
def test_a_recorder_replaces_no_file(log, columns):
    before = log.read_bytes()
    with pytest.raises(FileExistsError, match=r"duel\.csv"):
        ag.Recorder(log, columns)
    assert log.read_bytes() == before


def test_a_closed_recorder_says_so(tmp_path):
    with ag.Recorder(tmp_path / "a.csv") as recorder, pytest.raises(ValueError, match="give `columns`"):
        recorder.write([1])
    recorder.close()
    with pytest.raises(ValueError, match="closed"):
        recorder.write({"x": 1})


@pytest.mark.parametrize("columns", [None, ["n"]])
def test_no_row_is_lost_when_the_program_ends_abruptly(tmp_path, columns):
    program = f"""
import os, acting_graph
recorder = acting_graph.Recorder("a.csv", {columns})
for n in range(100):
    recorder.write(dict(n=n))
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert (tmp_path / "a.csv").read_text().split() == ["n", *map(str, range(100))]
