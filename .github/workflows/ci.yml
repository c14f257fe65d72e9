name: ci

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # In Debian 12, since what the formatter and the linters accept depends on their versions.
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/run
      - run: make test-all

  # That container has nothing to install actionlint with, and the runner has Go.
  workflows:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: make setup lint-workflows REQUIRE_ACTIONLINT=1

  ubuntu:
    runs-on: ubuntu-24.04
    container: ubuntu:${{ matrix.release }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        release: ['22.04', '24.04']
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: apt-get update -qq && apt-get install -y -qq make
      - run: make setup run
      - run: ../../../build/flipdrop check --time 1
        working-directory: docs/examples/project
