#!/bin/bash
# The steps of action.yml: prepare, install and gate.
set -euo pipefail

sources=$(cd "$(dirname "$0")/.." && pwd)
prefix=$RUNNER_TEMP/flipdrop

prepare() {
    local goals=(regress) digest
    [[ $GATE_OPTIONS != *--fuzz* ]] || goals+=(fuzz)
    # A variant with -m flags is proved if this processor cannot run it.
    if [[ $GATE_OPTIONS == *--prove* ]] || grep -qs "[\"']-m" "${GATE_FOLDER:-.}/flipdrop.toml"; then
        goals+=(prove)
    fi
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

# A shallow checkout has only the commit of each submodule that the work tree uses.
fetch_submodules() {
    local repository=$1 commit=$2 entry folder pinned depth
    while IFS= read -r -d '' entry; do
        folder=$repository/${entry#*$'\t'} pinned=${entry%%$'\t'*} pinned=${pinned##* }
        [[ $entry == 160000* && -e $folder/.git ]] || continue
        if ! git -C "$folder" cat-file -e "$pinned" 2>/dev/null; then
            depth=()
            [[ $(git -C "$folder" rev-parse --is-shallow-repository) == false ]] || depth=(--depth=1)
            git -C "$folder" fetch --quiet --no-tags "${depth[@]}" origin "$pinned" </dev/null || return
        fi
        fetch_submodules "$folder" "$pinned" || return
    done < <(git -C "$repository" ls-tree -r -z "$commit")
}

# In a container, the checkout belongs to the runner's user, and git refuses it. This trusts it for
# this step alone. Git reads the setting only from a file, and before 2.46 knows no pattern but *.
trust_checkout() {
    local settings=$GATE_RESULTS/gitconfig own
    for own in "${GIT_CONFIG_GLOBAL:-${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config}" \
        "${GIT_CONFIG_GLOBAL:-${HOME:-}/.gitconfig}"; do
        git config --file "$settings" --add include.path "$own"
    done
    git config --file "$settings" safe.directory '*'
    export GIT_CONFIG_GLOBAL=$settings
}

give_up() {
    echo "flipdrop: $1" >&2
    echo "The gate could not run: $1." >>"$GITHUB_STEP_SUMMARY"
    exit 2
}

# Under these events, actions/checkout takes the default branch unless it is given a ref.
require_change() {
    local head base
    head=$(git rev-parse HEAD) base=$(git rev-parse "$1^{commit}")
    case $GITHUB_EVENT_NAME in
    pull_request_target | workflow_run | issue_comment)
        [[ $head != "$GITHUB_SHA" && $head != "$base" ]] ||
            give_up "under $GITHUB_EVENT_NAME the change is not checked out; use 'on: pull_request'"
        ;;
    pull_request)
        [[ $head != "$base" ]] ||
            give_up "the base is what is checked out; give actions/checkout no 'ref'"
        ;;
    esac
}

gate() {
    local top base commit options status=0
    # xargs splits words and quotes as a shell does, and expands nothing.
    xargs -r printf '%s\0' <<<"$GATE_OPTIONS" >"$GATE_RESULTS/options" ||
        give_up "the input 'options' cannot be split into words"
    mapfile -d '' -t options <"$GATE_RESULTS/options"
    trust_checkout
    top=$(git rev-parse --show-toplevel) ||
        give_up "this is not a git checkout; install git, and then run actions/checkout"
    base=$(choose_base)
    [[ -n $base ]] || give_up "this commit has no parent; name another in the input 'base'"
    commit=$(fetched "$base") ||
        give_up "$base cannot be fetched; give actions/checkout 'fetch-depth: 0'"
    require_change "$commit"
    fetch_submodules "$top" "$commit" ||
        give_up "a submodule of $base cannot be fetched; give actions/checkout 'fetch-depth: 0'"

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
