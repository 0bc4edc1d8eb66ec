//! The native half of the Python package `acting_graph`.
