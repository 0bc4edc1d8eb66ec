#!/usr/bin/env bash
# Builds the C library, and runs it from C (under valgrind), C++ and C#. --write-header only regenerates ac.h.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/debian.sh
source .ci/debian.sh
# shellcheck source=.ci/sequence.sh
source .ci/sequence.sh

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
prepare_sequence "$scratch"
lib=$target/debug
export LD_LIBRARY_PATH=$lib
wrapper=bindings/dotnet/Runtime/BehaviourCapture.cs
tests=bindings/dotnet/Tests~

functions() { grep -o '\bac_[a-z_]*(' "$1" | tr -d '(' | sort -u; }
nm -D --defined-only "$lib/libac_ffi.so" | awk '{ print $3 }' | sort >"$scratch/exported"
functions ac-ffi/include/ac.h | diff - "$scratch/exported" || fail "the library does not export just the header"
functions "$wrapper" | diff - "$scratch/exported" || fail "the wrapper lacks a function"

flags=(-g -Wall -Wextra -Werror -pedantic -Iac-ffi/include)
# Rust keeps one block for the main thread until the program ends, which valgrind calls "possibly" lost.
lost=definite,indirect
checked=(valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds="$lost" --errors-for-leak-kinds="$lost")
gcc -std=c99 "${flags[@]}" ac-ffi/tests/sequence/sequence.c -L"$lib" -lac_ffi -o "$scratch/c"
g++ -std=c++11 "${flags[@]}" -x c++ ac-ffi/tests/sequence/sequence.c -L"$lib" -lac_ffi -o "$scratch/c++"
for program in Sequence Wrapper Undisposed; do
    mcs -warnaserror -out:"$scratch/$program.exe" "$wrapper" "$tests/$program.cs"
done
# .ci/platforms/dotnet.sh runs what only .NET has. Here it is just compiled.
mcs -warnaserror -define:NETCOREAPP3_0_OR_GREATER -out:"$scratch/Loader.exe" "$wrapper" "$tests"/{Loader,NetOnly}.cs

gcc -std=c11 "${flags[@]}" ac-ffi/tests/header.c -L"$lib" -lac_ffi -o "$scratch/header"
"$scratch/header" || fail "a program written against an earlier ac.h no longer works"

mkdir "$scratch/again"
"${checked[@]}" "$scratch/duel" ac-ffi/examples/duel.toml "$scratch/again"
"$lib/ac-processor" learn "$scratch/trainer.csv" --profile ac-ffi/examples/duel.toml --trainer scripted \
    -o "$scratch/later.ac" >/dev/null
cmp "$scratch/duel.ac" "$scratch/later.ac" || fail "the C example learned other knowledge than its recording gives"
"$lib/ac-processor" explain "$scratch/duel.ac" "$scratch/agent.csv" >/dev/null
mono "$scratch/Wrapper.exe" ac-ffi/examples/duel.toml "$scratch"
mono "$scratch/Undisposed.exe" "$scratch/undisposed.csv"
{ echo frame && seq 120; } | cmp - "$scratch/undisposed.csv" || fail "a recorder that was not disposed lost rows"

# Unity links the library into these builds. Preloading it puts its functions in the program in the same way.
for platform in UNITY_IOS UNITY_WEBGL; do
    mcs -warnaserror -define:$platform -out:"$scratch/linked.exe" "$wrapper" "$tests/Undisposed.cs"
    grep -q __Internal "$scratch/linked.exe" || fail "$platform looks for a shared library"
    LD_LIBRARY_PATH='' LD_PRELOAD=$lib/libac_ffi.so mono "$scratch/linked.exe" "$scratch/$platform.csv"
done
# Unity ignores whatever has no .meta file in a package that it cannot change, such as one from git.
for asset in bindings/dotnet/{package.json,Runtime,Runtime/*}; do
    [[ $asset = *.meta ]] || [ -f "$asset.meta" ] || fail "$asset has no .meta file"
done

same_sequence "$scratch" "$lib/examples/sequence"
same_sequence "$scratch" "${checked[@]}" "$scratch/c"
same_sequence "$scratch" "$scratch/c++"
same_sequence "$scratch" mono "$scratch/Sequence.exe"
echo "10,000 decisions are the same from Rust, C, C++ and C#: plain, traced, and across snapshots"
