#!/usr/bin/env bash
# Lints the Godot add-on and its scripts. .ci/platforms/godot.sh runs them, and has Godot check their types.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo fmt --manifest-path bindings/Cargo.toml -p ac-godot --check
cargo clippy --quiet --locked --manifest-path bindings/Cargo.toml -p ac-godot --all-targets -- -D warnings

tools=$(realpath -m "${CARGO_TARGET_DIR:-target}")/tools/gdtoolkit
[ -x "$tools/bin/pip" ] || python3 -m venv "$tools"
"$tools/bin/pip" install --quiet gdtoolkit==4.5.0
"$tools/bin/gdlint" bindings/godot
"$tools/bin/gdformat" --check bindings/godot
