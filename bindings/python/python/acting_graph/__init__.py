"""Behaviour capture: game characters that play like the people who trained them.

A `Recorder` writes rows of play. `draft` writes a `Profile` for them, `tune` improves it, and `learn` gives
the `Knowledge` that an `Agent` plays from. `acting_graph.gym` does the same for Gymnasium's environments.

A row is a dict, or a sequence in the order of the columns. A recording is the path of a file or folder, a
pandas or polars DataFrame, or a list of dicts. A file that cannot be read or written raises an `OSError`, and
other bad input a `ValueError` or `TypeError`.
"""

from ._native import (
    ActingGraphWarning,
    Agent,
    Answer,
    Explanation,
    Knowledge,
    Live,
    Practised,
    Profile,
    Recorder,
    Round,
    Tuned,
    Watched,
    __version__,
    draft,
    learn,
    practise,
    tune,
)

__all__ = [
    "ActingGraphWarning",
    "Agent",
    "Answer",
    "Explanation",
    "Knowledge",
    "Live",
    "Practised",
    "Profile",
    "Recorder",
    "Round",
    "Tuned",
    "Watched",
    "__version__",
    "draft",
    "learn",
    "practise",
    "tune",
]
