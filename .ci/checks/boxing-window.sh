#!/usr/bin/env bash
# Boxes by keyboard in a real window, clicks "Fight my agent", and checks what was recorded and learned.
cd "$(dirname "$0")/../.." || exit
# shellcheck source=.ci/window.sh
source .ci/window.sh

gym=$scratch/gym
window_open ac-boxing "$programs/ac-boxing" --opponent null --folder "$gym"

# Keys pressed during the countdown do nothing, so this presses until one is recorded.
recorded() {
    xdotool key "$1"
    sleep 0.5
    grep -qs "$2" "$gym/you-001.csv"
}
xdotool key Return
window_await "a jab to be recorded" recorded j _jab_head
window_await "a hook to the body to be recorded" recorded shift+k _hook_body

xdotool mousemove --window "$window" 1148 109 click 1
window_await "the agent to be learned" test -s "$gym/you.ac"
window_await "the bout against it to begin" test -e "$gym/you-002.csv"
window_await "its decisions to be recorded" grep -qs ac_choice "$gym/clone-001.csv"
window_quit

"$programs/ac-processor" export "$gym/you.ac" -o "$scratch/steps.csv"
grep -q _jab_head "$scratch/steps.csv" || window_fail "the agent has learned no jab"
