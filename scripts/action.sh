#!/bin/bash
# The steps of action.yml: prepare, install and gate.
set -euo pipefail

sources=$(cd "$(dirname "$0")/.." && pwd)
prefix=$RUNNER_TEMP/flipdrop

prepare() {
    local goals=(regress) digest
    [[ $GATE_OPTIONS != *--fuzz* ]] || goals+=(fuzz)
    [[ $GATE_OPTIONS != *--prove* ]] || goals+=(prove)
    sh "$sources/scripts/setup.sh" "${goals[@]}"

    # The build depends on its sources, the compiler and the C library, and not on the processor.
    digest=$(
        cd "$sources"
        {
            find Makefile engine bench fuzz corpus python scripts -type f -exec sha256sum {} + | sort
            cc --version
            getconf GNU_LIBC_VERSION
        } | sha256sum
    )
    {
        echo "key=flipdrop-$(uname -m)-${digest%% *}"
        echo "prefix=$prefix"
        echo "results=$(mktemp -d "$RUNNER_TEMP/flipdrop-results-XXXXXX")"
    } >>"$GITHUB_OUTPUT"
    echo "$prefix/bin" >>"$GITHUB_PATH"
}

install_flipdrop() {
    # Any flags in the job's environment are meant for the engine.
    env -u CC -u CPPFLAGS -u CFLAGS -u LDFLAGS -u LDLIBS \
        make -s -C "$sources" -j"$(nproc)" install BUILD="$RUNNER_TEMP/flipdrop-build" PREFIX="$prefix"
}

# Read from the commit itself, since a shallow clone hides its parents from rev-parse.
first_parent() {
    git cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p' | sed -n 1p
}

choose_base() {
    if [[ -n $GATE_BASE ]]; then
        echo "$GATE_BASE"
    elif [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
        first_parent # of the merge that GitHub made, which is newer than the event's base may be
    elif [[ $GATE_EVENT_BASE =~ [1-9a-f] ]]; then # a new branch's is all zeros
        echo "$GATE_EVENT_BASE"
    else
        first_parent
    fi
}

# Prints a name that git knows for it, fetching it if the checkout is too shallow to have it.
fetched() {
    local depth=()
    if git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null; then
        echo "$1"
        return
    fi
    [[ $(git rev-parse --is-shallow-repository) == false ]] || depth=(--depth=1)
    git fetch --quiet --no-tags "${depth[@]}" -- origin "${1#origin/}" && git rev-parse FETCH_HEAD
}

give_up() {
    echo "flipdrop: $1" >&2
    echo "The gate could not run; the log says why." >>"$GITHUB_STEP_SUMMARY"
    exit 2
}

gate() {
    local base commit options status=0
    # xargs splits words and quotes as a shell does, and expands nothing.
    xargs -r printf '%s\0' <<<"$GATE_OPTIONS" >"$GATE_RESULTS/options" ||
        give_up "the input 'options' cannot be split into words"
    mapfile -d '' -t options <"$GATE_RESULTS/options"
    base=$(choose_base) || give_up "this is not a git checkout; run actions/checkout first"
    [[ -n $base ]] || give_up "this commit has no parent; name another in the input 'base'"
    commit=$(fetched "$base") ||
        give_up "$base cannot be fetched; give actions/checkout 'fetch-depth: 0'"

    "$prefix/bin/flipdrop" regress "$commit" --markdown "$GATE_RESULTS/gate.md" \
        --junit "$GATE_RESULTS/gate.xml" --json "$GATE_RESULTS/gate.json" "${options[@]}" || status=$?
    [[ -f $GATE_RESULTS/gate.md ]] || give_up "regress exited with status $status, and wrote no summary"
    cat "$GATE_RESULTS/gate.md" >>"$GITHUB_STEP_SUMMARY"
    return "$status"
}

case $1 in
prepare) prepare ;;
install) install_flipdrop ;;
gate) gate ;;
*) give_up "there is no step $1" ;;
esac
