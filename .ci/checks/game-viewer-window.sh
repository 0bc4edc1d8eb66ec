#!/usr/bin/env bash
# Opens ac-gameviewer in a real window: plays, rests, adds a level, saves, reopens, and is killed in the middle of a save.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=.ci/window.sh
source .ci/window.sh

viewer=$programs/ac-gameviewer

picture() { import -window "$window" -format %# info:; }
has_changed() { [ "$(picture)" != "$1" ]; }

echo "Without a display it points to ac-processor explain."
if DISPLAY='' "$viewer" 2>"$scratch/message"; then window_fail "it succeeded without a display"; fi
grep -q "ac-processor explain" "$scratch/message" || window_fail "no hint in: $(cat "$scratch/message")"

echo "It opens the sample match, plays it, and rests under 5% of a core when paused."
window_open '^Boxing sample - ' "$viewer"
window_await "the window to rest" window_is_resting
before=$(picture)
xdotool key space
window_await "the match to play" has_changed "$before"
window_key space

echo "It saves the sample, takes a changed profile, and saves that."
window_key ctrl+s
window_type "$scratch/boxing.ac"
window_key Return
window_await_title '^boxing.ac - '
window_quit
{ cat samples/profiles/boxing.toml; printf '\n[[confidence]]\nname = "a last wait"\nwait = 3\n'; } >"$scratch/new.toml"
cp "$scratch/boxing.ac" "$scratch/old.ac"
window_open '^boxing.ac\* - ' "$viewer" "$scratch/boxing.ac" --profile "$scratch/new.toml"
window_key ctrl+s
window_await_title '^boxing.ac - '
window_quit
if cmp -s "$scratch/boxing.ac" "$scratch/old.ac"; then window_fail "the saved file lacks the change"; fi

echo "Reopened with the same profile, it has nothing to save."
window_open '^boxing.ac - ' "$viewer" "$scratch/boxing.ac" --profile "$scratch/new.toml"
window_quit

echo "With nothing but the knowledge, it plays a recording that was learned."
cp ac-processor/tests/example/alice.csv "$scratch/alice.csv"
"$programs/ac-processor" learn "$scratch/alice.csv" --profile ac-processor/tests/example/profile.toml -o "$scratch/alice.ac"
rm "$scratch/alice.csv"
window_open '^alice.ac - ' "$viewer" "$scratch/alice.ac" --learned alice.csv
window_await "the window to rest" window_is_resting
before=$(picture)
xdotool key End
window_await "the end of the recording" has_changed "$before"
window_quit

echo "Killed half way through writing, it leaves the old file whole."
window_open '^boxing.ac\* - ' "$viewer" "$scratch/boxing.ac" --profile samples/profiles/boxing.toml
window_await "the recovery copy" window_kept_work ac-gameviewer
window_await "the window to rest" window_is_resting
window_kill_while_saving "$scratch/boxing.ac"
