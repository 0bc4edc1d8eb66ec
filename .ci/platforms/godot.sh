#!/usr/bin/env bash
# Runs the add-on in real Godot, headless. GODOT may name Godot 4.6 or later; otherwise Debian's is unpacked.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/sequence.sh
source .ci/sequence.sh

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() {
    echo "Godot check failed: $*" >&2
    exit 1
}

if [ -z "${GODOT:-}" ]; then
    .ci/platforms/install-godot.sh "$target/tools/godot"
    GODOT=$target/tools/godot/godot
fi
cargo build --quiet --locked --manifest-path bindings/Cargo.toml -p ac-godot
library=$(realpath "${CARGO_TARGET_DIR:-bindings/target}/debug/libac_godot.so")
prepare_sequence "$scratch"

project=$scratch/project
bin=addons/acting_graph/bin
mkdir -p "$project/$bin"
cp -r bindings/godot/{addons,example,tests,project.godot,export_presets.cfg} "$project"
cp "$library" "$project/$bin"
cp "$scratch/duel.ac" "$project/tests"
# So user:// and the editor's settings are in the scratch folder.
export XDG_DATA_HOME=$scratch/data XDG_CONFIG_HOME=$scratch/config XDG_CACHE_HOME=$scratch/cache
user="$XDG_DATA_HOME/godot/app_userdata/Acting Graph Catch"

# A script that stops at an error leaves Godot running, hence the time limit.
godot() { timeout 600 "$GODOT" --headless --no-header "$@"; }
# Godot's exit code does not tell of errors in its log.
cleanly() {
    if ! godot "$@" 2>"$scratch/log" || grep -q 'ERROR\|leaked' "$scratch/log"; then
        cat "$scratch/log" >&2
        fail "godot $*"
    fi
}
# The add-on greets on the first line.
answers() { cleanly "$@" | sed '1{/^Initialize godot-rust/d}'; }

# Headless, Godot crashes on leaving if it has just discovered an extension, so this one is listed beforehand.
# https://github.com/godotengine/godot/issues/111048
mkdir "$project/.godot"
echo res://addons/acting_graph/acting_graph.gdextension >"$project/.godot/extension_list.cfg"
cleanly --path "$project" --import >/dev/null
# project.godot makes a declaration without a type an error.
for script in "$project"/{example,tests}/*.gd; do
    cleanly --path "$project" --check-only --script "$script" >/dev/null
done

answers --path "$project" --fixed-fps 60 --script tests/play.gd
"$target/debug/ac-processor" learn "$user/recordings/scripted-0001.csv" --profile "$project/example/catch.toml" \
    --trainer scripted -o "$scratch/catch.ac" >/dev/null
cmp "$user/catch.ac" "$scratch/catch.ac" || fail "Godot learned other knowledge than ac-processor does"
"$target/debug/ac-processor" practise "$scratch/catch.ac" --score score --rounds 1 --runs 4 -o "$scratch/better.ac" \
    --run "'$GODOT' --headless --path '$project' --script example/practise.gd -- {knowledge} {seed} {recording}"

answers --path "$project" --fixed-fps 60 --script tests/takeover.gd

# This one provokes errors, and reads the log itself.
godot --path "$project" --script tests/interface.gd >"$scratch/log" 2>&1 || { cat "$scratch/log" && fail "the interface"; }
# Unloaded while its worker threads run, the library would now and then crash a game that is quitting.
LD_DEBUG=files godot --path "$project" --quit >"$scratch/log" 2>&1
grep -q 'libac_godot.*generating link map' "$scratch/log" || fail "the loader does not tell of the library"
! grep 'libac_godot.*destroying link map' "$scratch/log" || fail "the library was unloaded"
same_sequence "$scratch" answers --path "$project" --script tests/sequence.gd --

# Godot first takes this recording for translations, and complains of them.
mkdir "$project/recordings"
head -n 200 "$user/recordings/scripted-0001.csv" >"$project/recordings/shipped.csv"
godot --path "$project" --import >/dev/null 2>&1
answers --path "$project" --script tests/shipped.gd

# An exported game is a pack with the library beside it. The project is gone before it runs.
mkdir -p "$scratch/game/$bin"
cleanly --path "$project" --export-pack Linux "$scratch/game/catch.pck" >/dev/null
cp "$library" "$scratch/game/$bin"
rm -r "$project"
cd "$scratch/game"
[ "$(answers --main-pack catch.pck res://tests/exported.tscn)" = forward ] || fail "the exported agent did not answer"
[ "$(wc -l <"$user/recordings/exported-0001.csv")" = 121 ] || fail "rows were lost on quitting"
"$target/debug/ac-processor" explain "$scratch/duel.ac" "$user/recordings/exported-0001.csv" >/dev/null
answers --main-pack catch.pck --script res://tests/shipped.gd
answers --main-pack catch.pck --fixed-fps 60 --script res://tests/play.gd
echo "In Godot $("$GODOT" --version), the add-on passes, and its 10,000 decisions are the same as Rust's"
