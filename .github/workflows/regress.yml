name: regress

on: pull_request

permissions:
  contents: read

concurrency:
  group: regress-${{ github.ref }}
  cancel-in-progress: true

jobs:
  regress:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      # What is checked out is the merge of the pull request, whose first parent is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false

      - name: Check and compare with the base
        run: make -j"$(nproc)" regress BASE='HEAD^1' REGRESS_FLAGS="--markdown $RUNNER_TEMP/gate.md"

      - name: Post the summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f "$RUNNER_TEMP/gate.md" ]; then
            cat "$RUNNER_TEMP/gate.md"
          else
            echo "The gate could not run; the log says why."
          fi >>"$GITHUB_STEP_SUMMARY"
