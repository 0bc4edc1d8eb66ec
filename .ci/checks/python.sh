#!/usr/bin/env bash
# Builds the Python package's wheel, installs it in a fresh environment, and tries it outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/debian.sh
source .ci/debian.sh
# shellcheck source=.ci/sequence.sh
source .ci/sequence.sh

root=$PWD
package=$root/bindings/python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1

python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
command -v cc >/dev/null || need_packages gcc
# The tools and the packages that the tests use are kept between runs.
tools=$(realpath -m "${CARGO_TARGET_DIR:-target}")/tools/python
"$tools/bin/python" -m pip --version >/dev/null 2>&1 || python3 -m venv --clear "$tools"
"$tools/bin/python" -m pip install --quiet -r "$package/requirements-dev.txt"
export PATH=$tools/bin:$PATH MYPY_CACHE_DIR=$tools/mypy-cache

mapfile -t sources < <(find . \( -name target -o -name '.?*' ! -name .ci \) -prune -o -name '*.py' -print -o -name '*.pyi' -print)
ruff check --quiet --no-cache "${sources[@]}"
ruff format --quiet --no-cache --check "${sources[@]}"
(
    cd "$package"
    cargo fmt -p ac-python --check
    PYO3_PYTHON=$tools/bin/python cargo clippy --quiet --locked -- -D warnings
    maturin build --quiet --locked --profile dev --interpreter "$tools/bin/python" --out "$scratch/wheel"
)
prepare_sequence "$scratch"

cd "$scratch"
python -m venv --without-pip fresh
python=$scratch/fresh/bin/python
python -m pip --python "$python" install --quiet --no-index wheel/*.whl
# The package holds copies, since a wheel can take no file from above its own folder.
for licence in LICENSE-APACHE LICENSE-MIT; do
    cmp "$root/$licence" fresh/lib/python*/site-packages/acting_graph-*.dist-info/licenses/"$licence"
done
cp -r "$package"/{tests,examples,benches,pyproject.toml} .
# So far the environment holds nothing but the wheel.
same_sequence "$scratch" "$python" tests/sequence.py
echo "10,000 decisions are the same from Rust and Python: plain, traced, and across snapshots"

packages='import sysconfig; print(sysconfig.get_path("purelib"))'
python -c "$packages" >"$("$python" -c "$packages")/tools.pth"
"$python" -m pytest --quiet
"$python" examples/cart_pole.py | tee scores
awk '{ score[$1] = $2 } END { exit !(score["agent"] > 0.8 * score["trainer"] && score["agent"] > 5 * score["random"]) }' scores

mkdir manual
awk '/^```/ { inside = $0 == "```python"; next } inside' "$root/docs/python.md" >manual/snippets.py
(cd manual && "$python" -W error::UserWarning snippets.py >/dev/null)

"$python" -m mypy --strict -p acting_graph
"$python" -m mypy --strict examples benches tests/sequence.py
"$python" -m mypy.stubtest acting_graph
