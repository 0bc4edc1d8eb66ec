#!/usr/bin/env bash
# Lints the GitHub workflow with actionlint: the one on the PATH, or else one installed with micromamba or Go.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/actionlint")
# actionlint finds shellcheck on the PATH, and has it check each step's script.
PATH=$PATH:$tools/bin
if ! command -v actionlint >/dev/null; then
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$tools" --channel conda-forge actionlint shellcheck
    elif command -v go >/dev/null; then
        GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@latest
    else
        echo "workflow check failed: it needs actionlint, or micromamba or Go to install that" >&2
        exit 1
    fi
fi
actionlint .github/workflows/*.yml
echo "actionlint finds no fault in the workflow"
