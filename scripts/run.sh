#!/bin/bash
# The stages of `make run`, then one summary. A stage that fails does not stop the others.
# Usage: run.sh FLIPDROP FOLDER
set -eu
flipdrop=$1 folder=$2
for_report=()

# stage TITLE RESULT COMMAND...: the result's path is added as the command's last argument.
stage() {
    local title=$1 result=$folder/$2 name=$3 started=$SECONDS status=0
    shift 2
    printf '%s ... ' "$title"
    "$flipdrop" "$@" "$result" >"$folder/$name.out" 2>"$folder/$name.err" || status=$?
    if ((status == 0)); then
        echo "$((SECONDS - started)) s"
    else
        echo failed
        cat "$folder/$name.err" >&2
        for_report+=(--problem "flipdrop $name exited with status $status; see $folder/$name.out")
    fi
    if [[ $status == 0 || -f $result || -f $result/campaign.json ]]; then
        for_report+=("$result")
    fi
}

# Otherwise bash takes a stage that ends tidily on Ctrl-C as a reason to go on.
trap 'echo; exit 130' INT

rm -rf "$folder"
mkdir -p "$folder"
stage 'Checking every backend against the reference' check.json check --json
stage 'Proving the Othello kernels' proof.json prove --backend auto --json
stage 'Benchmarking' bench.json bench --time 15 --json
stage 'Building the fuzzers, then fuzzing for 30 s' fuzz fuzz --time 30 --out
echo
exec "$flipdrop" report --brief --html "$folder/report.html" "${for_report[@]}"
