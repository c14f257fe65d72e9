"""The action's script, on shallow clones such as a runner makes. The gate is a stand-in."""

import os
import subprocess

import pytest
from projects import commit, git, write

# Shows the base, and the submodule's file as the base has it.
GATE = """#!/bin/sh
{ git rev-parse "$2"; [ ! -d lib ] || git -C lib show "$(git rev-parse "$2:lib"):file"; } >"$4"
"""


@pytest.fixture
def action(root, tmp_path, monkeypatch):
    settings = '[protocol "file"]\nallow = always\n[uploadpack]\nallowAnySHA1InWant = true\n'
    write(tmp_path, {"flipdrop/bin/flipdrop": GATE, "settings": settings})
    (tmp_path / "flipdrop/bin/flipdrop").chmod(0o755)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))

    def run(event, *, status, **more):
        origin, clone = (tmp_path / "origin").as_uri(), tmp_path / "clone"
        git(tmp_path, "clone", "--depth=1", "--recursive", "--shallow-submodules", origin, clone)
        variables = {
            "RUNNER_TEMP": tmp_path, "GATE_RESULTS": tmp_path, "GATE_BASE": "", "GATE_OPTIONS": "",
            "GATE_EVENT_BASE": "", "GITHUB_EVENT_NAME": event,
            "GITHUB_SHA": git(clone, "rev-parse", "HEAD"),
            "GITHUB_STEP_SUMMARY": tmp_path / "summary", **more,
        }
        command = ["bash", root / "scripts/action.sh", "gate"]
        done = subprocess.run(command, cwd=clone, env={**os.environ, **variables})
        assert done.returncode == status
        return (tmp_path / "summary").read_text()

    return run


@pytest.fixture
def commits(tmp_path):
    origin = write(tmp_path / "origin", {"file": ""})
    return [git(origin, "rev-parse", commit(origin)) for _ in range(2)]


@pytest.mark.parametrize("container", [{}, {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}])
def test_the_base_is_fetched_whoever_owns_the_checkout(action, commits, container):
    assert action("pull_request", status=0, **container).startswith(commits[0])


@pytest.mark.parametrize("event", ["pull_request_target", "workflow_run", "issue_comment"])
def test_the_default_branch_is_not_taken_for_the_change(action, commits, event):
    assert "the change is not checked out" in action(event, status=2)


def test_a_change_that_is_checked_out_on_purpose_is_gated(action, commits):
    event = {"GITHUB_SHA": commits[0], "GATE_EVENT_BASE": commits[0]}
    assert action("pull_request_target", status=0, **event).startswith(commits[0])


def test_the_base_is_not_compared_with_itself(action, commits):
    summary = action("pull_request", status=2, GITHUB_SHA="f" * 40, GATE_EVENT_BASE=commits[1])
    assert "the base is what is checked out" in summary


def test_the_bases_submodule_is_fetched(action, tmp_path):
    library, origin = write(tmp_path / "lib", {"file": "first"}), tmp_path / "origin"
    commit(library)
    git(tmp_path, "init", origin)
    git(origin, "submodule", "add", library.as_uri(), "lib")
    commit(origin)
    commit(write(library, {"file": "second"}))
    git(origin / "lib", "pull")
    commit(origin)
    assert action("pull_request", status=0).endswith("first")
