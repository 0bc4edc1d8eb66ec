# Helpers for checks that open a program in a real window. Source this file from the repository's root.
# It builds the programs in $programs, gives the check a display of its own and a temporary folder, $scratch, and
# removes those two on exit.
# shellcheck shell=bash
set -euo pipefail

# shellcheck source=.ci/debian.sh
source .ci/debian.sh
need_packages xvfb xdotool imagemagick libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libgl1 libgl1-mesa-dri

# The tests' build makes the programs too. Building one package would compile egui again with other features.
cargo test --workspace --no-run --quiet
# shellcheck disable=SC2034
programs=${CARGO_TARGET_DIR:-target}/debug

scratch=$(mktemp -d)
export AC_STATE_DIR=$scratch/state
unset WAYLAND_DISPLAY
pid=
window=

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$scratch/display" 2>"$scratch/xvfb.log" &
xvfb_pid=$!
trap 'kill $pid $xvfb_pid 2>/dev/null || true; wait 2>/dev/null; rm -rf "$scratch"' EXIT

window_fail() {
    echo "window check failed: $*" >&2
    exit 1
}

# window_await WHAT COMMAND...: waits up to a minute for the command to succeed.
window_await() {
    local what=$1 deadline=$((SECONDS + 60))
    shift
    until "$@"; do
        [ $SECONDS -lt $deadline ] || window_fail "gave up waiting for $what"
        sleep 0.1
    done
}

window_await "the display" test -s "$scratch/display"
DISPLAY=:$(cat "$scratch/display")
export DISPLAY

window_find() {
    kill -0 "$pid" 2>/dev/null || window_fail "the program ended"
    window=$(xdotool search --onlyvisible --name "$1" 2>/dev/null | head -n 1) && [ -n "$window" ]
}

# A window that has drawn text has hundreds of colours; a blank one has one.
window_painted() {
    [ "$(import -window "$window" -format %k info:)" -gt 100 ]
}

window_kept_work() { compgen -G "$AC_STATE_DIR/$1/recovery/*.work" >/dev/null; }

window_gone() {
    ! kill -0 "$pid" 2>/dev/null
}

# window_open TITLE_REGEX PROGRAM ARGS...: starts the program, and sets $pid and $window.
window_open() {
    local title=$1
    shift
    "$@" &
    pid=$!
    window_await_title "$title"
    window_await "the window to be drawn" window_painted
    xdotool windowfocus --sync "$window"
}

window_await_title() { window_await "the title '$1'" window_find "$1"; }

# These wait for the program to rest, so that the next keys find the dialog or the result that they are meant for.
window_key() { xdotool key "$1" && window_await "rest after $1" window_is_resting; }
window_type() { xdotool type --delay 20 -- "$1" && window_await "rest after typing" window_is_resting; }

# Quits with Ctrl+Q, and expects a clean exit.
window_quit() {
    xdotool key ctrl+q
    window_await "the program to quit" window_gone
    wait "$pid" || window_fail "the program ended with status $?"
    pid=
}

window_cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$pid/stat"; }

# Whether the program uses under 5% of a core for two seconds.
window_is_resting() {
    local before
    before=$(window_cpu_ticks)
    sleep 2
    [ $(($(window_cpu_ticks) - before)) -lt $(($(getconf CLK_TCK) * 2 * 5 / 100)) ]
}

# window_kill_while_saving FILE: presses Ctrl+S, has the program killed half way, and expects FILE to be unchanged.
window_kill_while_saving() {
    cp "$1" "$scratch/before-kill"
    # The system kills it as soon as it has written this many bytes to a file.
    prlimit --pid "$pid" --core=0 --fsize=$(($(stat -c %s "$1") / 2))
    xdotool key ctrl+s
    window_await "the program to be killed" window_gone
    if wait "$pid"; then window_fail "it was not killed"; fi
    compgen -G "$(dirname "$1")/.ac-draft-*" >/dev/null || window_fail "it was not killed while writing"
    cmp "$1" "$scratch/before-kill"
}
