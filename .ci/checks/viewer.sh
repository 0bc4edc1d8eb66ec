#!/usr/bin/env bash
# Opens ac-viewer in a real window: edits, saves, rests, and is killed in the middle of a save.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=.ci/window.sh
source .ci/window.sh

viewer=$programs/ac-viewer
processor=$programs/ac-processor
file=$scratch/boxing.ac

steps() { "$processor" info "$file" --json | grep -o '"steps": *[0-9]*' | head -n 1 | tr -dc 0-9; }
remove_jabs() {
    window_await "the first picture" window_is_resting
    window_key ctrl+f
    window_type "tag = jab"
    window_key Return
    window_key Delete
    window_await_title '^boxing.ac\* '
    window_await "the recovery copy" window_kept_work ac-viewer
}

echo "Without a display it points to ac-processor export."
if DISPLAY='' "$viewer" 2>"$scratch/message"; then window_fail "it succeeded without a display"; fi
grep -q "ac-processor export" "$scratch/message" || window_fail "no hint in: $(cat "$scratch/message")"

echo "It opens the sample, rests under 5% of a core, and saves."
window_open '^Boxing sample ' "$viewer"
window_await "the window to rest" window_is_resting
window_key ctrl+s
window_type "$file"
window_key Return
window_await_title '^boxing.ac - '
cp "$file" "$scratch/old.ac"
all=$(steps)
window_quit

echo "Killed half way through writing, it leaves the old file whole."
window_open '^boxing.ac - ' "$viewer" "$file"
remove_jabs
window_kill_while_saving "$file"

echo "The next start offers the edit back. Killed just after saving, it leaves the new file whole."
window_open '^boxing.ac - ' "$viewer" "$file"
window_await "the offer" window_is_resting
window_key Return
window_await_title '^boxing.ac\* '
xdotool key ctrl+s
window_await "the new file" bash -c "! cmp -s '$file' '$scratch/old.ac'"
kill -9 "$pid"
[ "$(steps)" -lt "$all" ] || window_fail "the saved file lacks the edit"
