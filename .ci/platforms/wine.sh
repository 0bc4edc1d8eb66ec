# Helpers for building programs for Windows and running them under Wine. Source this file from the repository's root.
# It needs Debian and micromamba, and keeps its toolchain, its builds and Wine's files in $kit (about 4 GB).
# shellcheck shell=bash
set -euo pipefail

# shellcheck source=.ci/debian.sh
source .ci/debian.sh
need_packages wine wine64 gcc-mingw-w64-x86-64-win32

kit=$(realpath -m "${CARGO_TARGET_DIR:-target}/platforms")
triple=x86_64-pc-windows-gnu
# shellcheck disable=SC2034
programs=$kit/build/$triple/debug

# conda-forge has no standard library for this target, so it is compiled from its source.
if [ ! -x "$kit/rust/bin/cargo" ]; then
    micromamba create --quiet --yes --prefix "$kit/rust" --channel conda-forge --no-deps \
        {rust,rust-src,rust-std-x86_64-unknown-linux-gnu}=1.96.0
fi
export PATH=$kit/rust/bin:$PATH RUSTC_BOOTSTRAP=1
rustlib=$kit/rust/lib/rustlib
mkdir -p "$rustlib/$triple/lib"
for part in rsbegin rsend; do
    object=$rustlib/$triple/lib/$part.o
    [ -f "$object" ] || rustc --target $triple --emit=obj -o "$object" "$rustlib/src/rust/library/rtstartup/$part.rs"
done

export WINEPREFIX=$kit/wine WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
[ -d "$WINEPREFIX" ] || wineboot --init 2>/dev/null

# Rust's standard library takes its random numbers from a library that Wine 8 lacks.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -f "$random" ] || x86_64-w64-mingw32-gcc -shared -x c -o "$random" - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END

# windows_cargo COMMAND ARGS...: cargo for Windows, as cheaply as can be. Every package gets the features that the
# whole workspace asks of it, so that it is compiled once.
windows_cargo() {
    CARGO_RESOLVER_FEATURE_UNIFICATION=workspace CARGO_INCREMENTAL=0 \
        CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false \
        nice cargo "$1" -Zbuild-std=std,panic_unwind -Zfeature-unification \
        --target $triple --target-dir "$kit/build" "${@:2}"
}
