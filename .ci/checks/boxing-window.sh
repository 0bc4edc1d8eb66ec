#!/usr/bin/env bash
# Boxes by keyboard in a real window, clicks "Fight my agent", and checks what was recorded and learned.
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/window.sh
source .ci/window.sh

cargo build --quiet -p ac-boxing
gym=$scratch/gym
window_open ac-boxing target/debug/ac-boxing --opponent null --folder "$gym"

# Keys pressed during the countdown do nothing, so this presses until one is recorded.
recorded() {
    window_key "$1"
    grep -qs "$2" "$gym/you-001.csv"
}
window_key Return
window_await "a jab to be recorded" recorded j _jab_head
window_await "a hook to the body to be recorded" recorded shift+k _hook_body

xdotool mousemove --window "$window" 1148 97 click 1
window_await "the agent to be learned" test -s "$gym/you.ac"
window_await "the bout against it to begin" test -e "$gym/you-002.csv"
window_quit

target/debug/ac-boxing record --boxer "$gym/you.ac" --opponent null --minutes 1 -o "$scratch/agent.csv"
grep -q _jab_head "$scratch/agent.csv" || window_fail "the agent never jabs"
