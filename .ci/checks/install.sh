#!/usr/bin/env bash
# Installs programs from a git URL and from packages, then runs them elsewhere with every source gone.
# Usage: install.sh [PROGRAM...]. The default is ac-processor. Those with a window open their samples in it.
cd "$(dirname "$0")/../.." || exit
wanted=("${@:-ac-processor}")
if [ "${wanted[*]}" = ac-processor ]; then
    set -euo pipefail
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
else
    # shellcheck source=.ci/window.sh
    source .ci/window.sh
fi

# With the workspace's settings and target folder, only our own crates are compiled, and those unoptimized.
target=${CARGO_TARGET_DIR:-$PWD/target}
mkdir -p "$target"
target=$(cd "$target" && pwd)
cat >"$scratch/cheap.toml" <<'END'
[profile.dev]
opt-level = 1
debug = "line-tables-only"
package."*".debug = false
END
name=$(basename "$scratch" | tr -dc 'A-Za-z0-9')
mkdir "$scratch/$name" "$scratch/unpacked"
git ls-files -z | tar --null -T - -cf - | tar -xf - -C "$scratch/$name"
cd "$scratch/$name"
git init --quiet
git add --all
git -c user.name=check -c user.email=check@example.invalid -c commit.gpgsign=false commit --quiet -m "Check"

cargo package --quiet --workspace --no-verify --locked --target-dir "$scratch/packages"
echo "[patch.crates-io]" >"$scratch/patch.toml"
for package in "$scratch"/packages/package/*.crate; do
    crate=$(basename "${package%-*}")
    mkdir "$scratch/unpacked/$crate"
    tar -xzf "$package" -C "$scratch/unpacked/$crate" --strip-components 1
    echo "$crate.path = '$scratch/unpacked/$crate'" >>"$scratch/patch.toml"
    echo "package.$crate = { opt-level = 0, debug = false }" >>"$scratch/cheap.toml"
done

cd "$scratch"
install=(cargo install --quiet --locked --debug --target-dir "$target" --config "$scratch/cheap.toml")
"${install[@]}" --root from-git --git "file://$scratch/$name" "${wanted[@]}"
rm -rf "${scratch:?}/$name" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$name"-*

for program in "${wanted[@]}"; do
    # The packages stand in for a registry. This points the lock file at them, and changes nothing else in it.
    cargo update --quiet --workspace --config patch.toml --manifest-path "unpacked/$program/Cargo.toml"
    "${install[@]}" --root from-packages --config patch.toml --path "unpacked/$program"
done
rm -rf unpacked packages

for root in from-git from-packages; do
    mkdir "$scratch/$root/my game"
    cd "$scratch/$root/my game"
    for program in "${wanted[@]}"; do
        case $program in
        ac-processor)
            ../bin/ac-processor demo demo >/dev/null
            find demo -name '*.ac' | grep . | while read -r file; do ../bin/ac-processor info "$file" >/dev/null; done
            ;;
        ac-soccer)
            ../bin/ac-soccer profile | grep '^\[recording\]' >/dev/null
            ../bin/ac-soccer match --team wings --matches 1 --json | grep '"wins"' >/dev/null
            ;;
        *)
            window_open '[Bb]oxing' "../bin/$program"
            window_quit
            ;;
        esac
        echo "$program $root runs"
    done
done
