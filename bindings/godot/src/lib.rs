//! Behaviour-capture agents as a Godot 4 add-on.
