#!/usr/bin/env bash
# Runs the C# wrapper's tests on .NET 8. Without `dotnet` on the path, it gets the SDK from conda-forge with micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/sequence.sh
source .ci/sequence.sh

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() {
    echo ".NET check failed: $*" >&2
    exit 1
}

if ! command -v dotnet >/dev/null; then
    export DOTNET_ROOT=$target/tools/dotnet/lib/dotnet
    if [ ! -x "$DOTNET_ROOT/dotnet" ]; then
        command -v micromamba >/dev/null || fail "install the .NET 8 SDK, or micromamba"
        micromamba create --yes --quiet --prefix "$target/tools/dotnet" --channel conda-forge dotnet-sdk=8.0.408
    fi
    PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1

prepare_sequence "$scratch"
cp -r bindings/dotnet "$scratch/package"
# Nothing comes from NuGet, so an empty folder is the only source.
mkdir "$scratch/no-packages"
for test in Sequence Wrapper Undisposed Loader; do
    dotnet build "$scratch/package/Tests~" --configuration Release --verbosity quiet --disable-build-servers \
        --source "$scratch/no-packages" --output "$scratch/$test" -p:Test=$test -p:AcLibraryFolder="$target/debug"
done

dotnet "$scratch/Wrapper/Wrapper.dll" ac-ffi/examples/duel.toml "$scratch"
dotnet "$scratch/Undisposed/Undisposed.dll" "$scratch/undisposed.csv"
{ echo frame && seq 120; } | cmp - "$scratch/undisposed.csv" || fail "a recorder that was not disposed lost rows"
dotnet "$scratch/Loader/Loader.dll" "$scratch/Wrapper" plain
dotnet "$scratch/Loader/Loader.dll" "$scratch/Wrapper" resolver
same_sequence "$scratch" dotnet "$scratch/Sequence/Sequence.dll"
echo "With the .NET SDK $(dotnet --version), the wrapper passes, and its 10,000 decisions are the same as Rust's"
