# shellcheck shell=bash
# The seeded sequence of ac-ffi/examples/sequence.rs, which every binding must repeat. Source it from the checkout's root.

# prepare_sequence FOLDER: leaves there two knowledge files, duel.ac on the papers' ladder and held.ac with a nearest
# level that adapts, and an axis, and what Rust prints for each, in duel.expected and held.expected. It builds the C library too.
prepare_sequence() {
    local folder=$1 built=${CARGO_TARGET_DIR:-target}/debug name
    # With the whole workspace's features, so that what the tests have built is used again.
    cargo build --quiet --workspace --example sequence --bin ac-processor
    # Built alone and last, so that it has none of the features that only the tools need.
    cargo build --quiet -p ac-ffi
    cc -std=c99 -g -Wall -Wextra -Werror -pedantic -Iac-ffi/include ac-ffi/examples/c/duel.c "$built/libac_ffi.a" \
        -lm -lpthread -ldl -o "$folder/duel"
    "$folder/duel" ac-ffi/examples/duel.toml "$folder" >/dev/null
    "$built/ac-processor" learn "$folder/trainer.csv" --profile ac-ffi/tests/sequence/held.toml -o "$folder/held.ac" >/dev/null
    for name in duel held; do
        "$built/examples/sequence" "$folder/$name.ac" plain >"$folder/$name.expected"
    done
    has_answers "$folder/duel.expected" '^0,' '^1,jab,' '^1,kick,' '^2,'
    has_answers "$folder/held.expected" '^0,' '^1,forward+stick_high,1,1,40' '^1,kick+stick_low,1,1,40'
}

# has_answers FILE PATTERN...: a sequence that is short or dull would prove little.
has_answers() {
    local answer
    [ "$(wc -l <"$1")" = 10000 ] || { echo "$1 is not 10,000 decisions long" >&2 && return 1; }
    for answer in "${@:2}"; do
        grep -q "$answer" "$1" || { echo "$1 has no answer like $answer" >&2 && return 1; }
    done
}

# same_sequence FOLDER COMMAND...: the command, given a knowledge file and a variant, must print what Rust does.
same_sequence() {
    local name variant
    for name in duel held; do
        for variant in plain trace snapshot; do
            if ! "${@:2}" "$1/$name.ac" "$variant" | cmp - "$1/$name.expected"; then
                echo "${*:2} differs from Rust on $name.ac with $variant" >&2
                return 1
            fi
        done
    done
}
