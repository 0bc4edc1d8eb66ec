#!/usr/bin/env bash
# Builds the C library, and runs it from C (under valgrind), C++ and C#. --write-header only regenerates ac.h.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/debian.sh
source .ci/debian.sh

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# Debian's cbindgen is too old for this edition of Rust.
cargo install --quiet --locked --debug --root "$target/tools" cbindgen@0.29.4
header=("$target/tools/bin/cbindgen" --quiet --config ac-ffi/cbindgen.toml --output ac-ffi/include/ac.h ac-ffi/src/lib.rs)
[ "${1:-}" != --write-header ] || exec "${header[@]}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() {
    echo "ffi check failed: $*" >&2
    exit 1
}

"${header[@]/ac-ffi\/include/$scratch}"
diff -u ac-ffi/include/ac.h "$scratch/ac.h" || fail "the header is out of date; run $0 --write-header"

need_packages gcc g++ binutils valgrind mono-mcs mono-runtime
cargo build --quiet -p ac-ffi -p ac-processor --example sequence --bin ac-processor
# Built alone and last, so that it has none of the features that only the tools need.
cargo build --quiet -p ac-ffi
lib=$target/debug
export LD_LIBRARY_PATH=$lib

functions() { grep -o '\bac_[a-z_]*(' "$1" | tr -d '(' | sort -u; }
nm -D --defined-only "$lib/libac_ffi.so" | awk '{ print $3 }' | sort >"$scratch/exported"
functions ac-ffi/include/ac.h | diff - "$scratch/exported" || fail "the library does not export just the header"
functions ac-ffi/csharp/BehaviourCapture.cs | diff - "$scratch/exported" || fail "the wrapper lacks a function"

flags=(-g -Wall -Wextra -Werror -pedantic -Iac-ffi/include)
# Rust keeps one block for the main thread until the program ends, which valgrind calls "possibly" lost.
lost=definite,indirect
checked=(valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds="$lost" --errors-for-leak-kinds="$lost")
gcc -std=c99 "${flags[@]}" ac-ffi/examples/c/duel.c "$lib/libac_ffi.a" -lm -lpthread -ldl -o "$scratch/duel"
gcc -std=c99 "${flags[@]}" ac-ffi/tests/sequence/sequence.c -L"$lib" -lac_ffi -o "$scratch/c"
g++ -std=c++11 "${flags[@]}" -x c++ ac-ffi/tests/sequence/sequence.c -L"$lib" -lac_ffi -o "$scratch/c++"
for program in Sequence Wrapper; do
    mcs -warnaserror -out:"$scratch/$program.exe" ac-ffi/csharp/BehaviourCapture.cs "ac-ffi/tests/sequence/$program.cs"
done

gcc -std=c11 "${flags[@]}" ac-processor/tests/release/client.c -L"$lib" -lac_ffi -o "$scratch/released"
"$scratch/released" || fail "a program written against the release no longer works"

"${checked[@]}" "$scratch/duel" ac-ffi/examples/duel.toml "$scratch"
"$lib/ac-processor" learn "$scratch/trainer.csv" --profile ac-ffi/examples/duel.toml --trainer scripted \
    -o "$scratch/later.ac" >/dev/null
cmp "$scratch/duel.ac" "$scratch/later.ac" || fail "the C example learned other knowledge than its recording gives"
"$lib/ac-processor" explain "$scratch/duel.ac" "$scratch/agent.csv" >/dev/null
mono "$scratch/Wrapper.exe" ac-ffi/examples/duel.toml "$scratch"

"$lib/ac-processor" learn "$scratch/trainer.csv" --profile ac-ffi/tests/sequence/held.toml -o "$scratch/held.ac" >/dev/null

same() { "$@" "$knowledge" "$variant" | cmp - "$scratch/expected" || fail "$* differs on $knowledge with $variant"; }
# Takes a knowledge file, then patterns that some of its answers must have.
check_sequence() {
    knowledge=$1
    "$lib/examples/sequence" "$knowledge" plain >"$scratch/expected"
    [ "$(wc -l <"$scratch/expected")" = 10000 ] || fail "the sequence is not 10,000 decisions long"
    for answer in "${@:2}"; do
        grep -q "$answer" "$scratch/expected" || fail "the sequence on $knowledge has no answer like $answer"
    done
    for variant in plain trace snapshot; do
        same "$lib/examples/sequence"
        same "${checked[@]}" "$scratch/c"
        same "$scratch/c++"
        same mono "$scratch/Sequence.exe"
    done
}
check_sequence "$scratch/duel.ac" '^0,' '^1,jab,' '^1,kick,' '^2,'
check_sequence "$scratch/held.ac" '^0,' '^1,forward+stick_high,1,1,40' '^1,kick+stick_low,1,1,40'
echo "10,000 decisions are the same from Rust, C, C++ and C#: plain, traced, and across snapshots"
