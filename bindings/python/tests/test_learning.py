import _thread
import functools
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading

import pandas as pd
import polars as pl
import pytest

import acting_graph as ag


def test_a_drafted_and_tuned_agent_does_as_its_trainer(log):
    drafted = ag.draft(log.parent, action="move", leave_out="power", rows="decisions")
    tuned = ag.tune(log, drafted, effort=0.2)
    assert tuned.after > 0.9 > tuned.baseline
    assert {"distance", "pose"} <= tuned.attention.keys()
    agent = ag.Agent(ag.learn(log, tuned.profile))
    agent.set_mode("heaviest")
    moves = [agent.decide({"distance": distance, "pose": "lean"}).action for distance in [8, 40, 85]]
    assert moves == ["hook", "jab", "forward"]


@pytest.mark.parametrize(
    "table",
    [
        list,
        iter,
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows).astype(
            {"distance": "float32", "power": "Float32", "pose": "category"}
        ),
        lambda rows: pd.DataFrame(rows).convert_dtypes().set_index("round"),
        pl.DataFrame,
        lambda rows: pl.DataFrame(rows).cast(
            {"distance": pl.Float32, "power": pl.Float32, "pose": pl.Categorical}
        ),
    ],
)
def test_a_table_gives_the_knowledge_of_its_file(rows, log, profile, table):
    file = log.rename(log.with_name("table 1"))
    assert ag.learn(table(rows), profile).to_bytes() == ag.learn(file, profile).to_bytes()


@pytest.mark.parametrize("table", [list, pd.DataFrame, pl.DataFrame])
def test_a_table_of_vectors_is_drafted_and_tuned(rows, table):
    nested = table(
        [{"obs": [row["distance"], float(row["pose"] == "punch")], "act": row["move"]} for row in rows]
    )
    tuned = ag.tune(nested, ag.draft(nested, action="act", rows="decisions", attributes="obs.1"), effort=0.1)
    agent = ag.Agent(ag.learn(nested, tuned.profile))
    agent.set_mode("heaviest")
    assert [agent.decide({"obs": [40, punch]}).action for punch in [0, 1]] == ["jab", "block"]


def test_a_column_that_is_left_out_is_named(rows):
    with pytest.warns(ag.ActingGraphWarning, match="`version` is no attribute"):
        ag.draft([{**row, "version": 3} for row in rows], action="move", leave_out="power")


def test_files_and_tables_mix(rows, log, profile):
    assert len(ag.learn([log, pd.DataFrame(rows[100:150]), rows[500:510]], profile)) == 1260


def test_other_keywords_are_keys_of_the_recording(rows):
    assert (
        'skip = "pose = punch"' in ag.draft(rows, action="move", leave_out="power", skip="pose = punch").text
    )
    with pytest.raises(ValueError, match=r"no key `skp`.*`skip`"):
        ag.draft(rows, action="move", skp="pose = punch")


def test_an_action_may_have_parts(rows):
    assert ag.draft(rows, action=["pose", "move"], leave_out="power").action_columns == ["pose", "move"]


def test_a_doubt_about_the_action_names_the_keywords(rows):
    with pytest.raises(ValueError, match="with action=, buttons= or axes="):
        ag.draft([{"a": row["distance"], "b": -row["distance"]} for row in rows])


@pytest.mark.parametrize(
    ("recordings", "error", "message"),
    [
        ("absent.csv", FileNotFoundError, "absent.csv: cannot read it"),
        ([], ValueError, "no recording"),
        (pd.DataFrame(), ValueError, "table 1"),
        (pl.DataFrame(), ValueError, "table 1"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), ValueError, "two columns are called `a`"),
        ([{"move": "jab", "distance": "far"}], ValueError, "table 1: line 1.*distance.*not a number"),
        ([[[1, 2]]], TypeError, "row 1: expected a dict"),
        ({"move": ["jab"]}, TypeError, "not dict"),
        (pl.LazyFrame(), TypeError, "not LazyFrame"),
        (3, TypeError, "not int"),
    ],
)
def test_bad_recordings_raise_ordinary_exceptions(profile, recordings, error, message):
    with pytest.raises(error, match=message):
        ag.learn(recordings, profile)


def test_learning_nothing_is_an_error(tmp_path, profile):
    (tmp_path / "a.csv").write_text("round,distance,pose,move,power\n1,2,stand,,\n")
    with pytest.raises(ValueError, match="no step to learn; 1 row skipped"):
        ag.learn(tmp_path, profile)


def test_warnings_are_pythons(log, profile):
    (log.parent / "notes.md").write_text("Monday")
    with pytest.warns(ag.ActingGraphWarning, match="notes.md") as heard:
        ag.learn(log.parent, profile)
    assert heard[0].filename == __file__


def test_a_saved_profile_loses_no_other_file(tmp_path, log, profile):
    path = tmp_path / "duel.toml"
    profile.save(path)
    ag.Profile(profile.text + "# Changed\n").save(path)
    assert ag.Profile.load(tmp_path / "duel.toml.bak").text == profile.text
    assert ag.learn(log, path).profile.text.endswith("# Changed\n")
    with pytest.raises(FileExistsError, match="not a profile"):
        profile.save(log)
    with pytest.raises(ValueError, match="line 1"):
        ag.Profile("nmae = 1")


@pytest.fixture
def interruptible():
    """A shell's background job ignores Ctrl+C, and Python then sets no handler for it."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_another_thread_runs_during_tuning_and_can_interrupt_it(rows, interruptible):
    profile = ag.draft(rows, action="move", leave_out="power")
    tuning = functools.partial(ag.tune, profile=profile, effort=1000)
    finished = []
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        # No Python code runs between the end of tuning and the append, so a late interruption would show.
        finished.extend(map(tuning, [rows * 5]))
    assert not finished


def hook_or_not(knowledge):
    return ag.Agent(knowledge).decide({"distance": 5, "pose": "lean"}).action


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_knowledge_goes_to_other_processes(knowledge, log, profile):
    assert pickle.loads(pickle.dumps(profile)).text == profile.text
    method = "fork" if sys.platform == "linux" else "spawn"
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(hook_or_not, [knowledge]).get(timeout=120) == "hook"
        assert len(pool.apply_async(ag.learn, [log, profile]).get(timeout=120)) == len(knowledge)


def test_no_other_package_is_needed():
    program = (
        "import sys, acting_graph; assert not {'numpy', 'pandas', 'polars', 'gymnasium'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
