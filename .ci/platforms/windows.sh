#!/usr/bin/env bash
# Builds the programs for Windows, and runs them under Wine. With --processor, it leaves out the windows.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=.ci/platforms/wine.sh
source .ci/platforms/wine.sh

packages=(-p ac-processor)
[ "${1:-}" = --processor ] || packages+=(-p ac-viewer -p ac-gameviewer -p ac-boxing -p ac-soccer -p ac-ffi)
windows_cargo build --quiet "${packages[@]}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
x86_64-w64-mingw32-gcc -Wall -Wextra -Werror .ci/platforms/hold.c -o "$scratch/hold.exe"
mkdir "$scratch/logs"
cp ac-processor/tests/example/{alice,unseen}.csv "$scratch/logs"
cp ac-processor/tests/example/profile.toml "$scratch"
cd "$scratch"

fail() {
    echo "Windows check failed: $*" >&2
    exit 1
}
processor() { wine "$programs/ac-processor.exe" "$@"; }

# expect STATUS TEXT COMMAND...: the command ends with that status, and prints that text.
expect() {
    local status=0
    "${@:3}" >said 2>&1 || status=$?
    if [ $status != "$1" ] || ! grep -qF -- "$2" said; then fail "${*:3} ended with $status and said: $(cat said)"; fi
}

# hold SHARING MILLISECONDS: returns once another program has agent.ac open, and sets $holder.
hold() {
    cp whole.ac agent.ac
    rm -f holding
    wine hold.exe agent.ac "$1" "$2" >holding &
    holder=$!
    until [ -s holding ]; do
        kill -0 $holder || fail "the file could not be held"
        sleep 0.05
    done
}

expect 0 'Read 2 files' processor learn 'logs\*.csv' --profile profile.toml -o whole.ac
echo 'logs\*.csv is expanded'

prune=(processor prune agent.ac --where 'action = jab' -o agent.ac)
for sharing in 1 3 7; do
    hold $sharing 2000
    expect 0 'agent.ac' "${prune[@]}"
    if cmp -s agent.ac whole.ac; then fail "the save changed nothing"; fi
    wait $holder
done
hold 3 20000
expect 1 'another program has it open' "${prune[@]}"
cmp agent.ac whole.ac
wait $holder
echo "a save waits for a reader, and leaves the file whole if the reader stays"

cp whole.ac agent.ac
writers=()
for action in jab hook block; do
    processor prune agent.ac --where "action = $action" -o agent.ac >"$action.said" &
    writers+=($!)
done
for writer in "${writers[@]}"; do wait "$writer"; done
expect 0 '"actions"' processor info agent.ac --json
if grep -E '"(jab|hook|block)"' said; then fail "a change was lost"; fi
if compgen -G '.ac-*'; then fail "a draft or a lock was left"; fi
echo "programs that change one file at once take turns"

printf '@echo {"score": 7}\r\n' >logs/game.bat
expect 0 '7.0' processor trial whole.ac --runs 2 --json --run 'cmd /c logs\game.bat {knowledge} {seed}'
cp whole.ac agent.ac
expect 1 'was stopped' processor trial whole.ac --runs 2 --timeout 2 --run '.\hold.exe agent.ac 1 600000'
expect 0 'agent.ac' "${prune[@]}"
echo "a trial runs a game, and stops one that hangs"

processor demo tour >said
expect 0 'steps' processor info 'tour\best.ac'
echo "the demo runs"

[ "${1:-}" != --processor ] || exit 0
for program in ac-viewer ac-gameviewer ac-boxing; do
    expect 0 '(Windows GUI)' x86_64-w64-mingw32-objdump -p "$programs/$program.exe"
    expect 0 'Usage:' wine "$programs/$program.exe" --help
    expect 2 'unexpected argument' wine "$programs/$program.exe" --no-such-flag
done
expect 0 'Usage:' wine "$programs/ac-soccer.exe" --help
echo "the windows ask for no console, and still print help and mistakes"
