"""From a fuzzer's failing input to a finding, which `check` shrinks, describes and saves."""

import json
from pathlib import Path

from harness import children
from harness.fuzz.fuzzers import HANG_SECONDS, Run
from harness.fuzz.programs import Build
from harness.fuzz.record import Json
from harness.program import EXIT_FINDING, EXIT_WELL

_FILES = {"input": "input", "report": "report.txt", "case": "case.txt"}


def replay_command(build: Build, target: str, backend: str | None, path: Path) -> list[str]:
    return [
        *(str(build.check), target, "--input", str(path)),
        *("--threads", "2", "--time-limit", str(HANG_SECONDS)),
        *(["--backend", backend] if backend else []),
    ]


def make_finding(run: Run, campaign: Path) -> Json | None:
    """None if each failure may have come from outside, and its input passes alone."""
    paths = sorted(run.failing_inputs(), key=lambda path: (run.is_hang(path), path.stat().st_size))
    return next(filter(None, (_finding_from(run, path, campaign) for path in paths)), None)


def _finding_from(run: Run, path: Path, campaign: Path) -> Json | None:
    task = run.task
    command = replay_command(task.build, task.target, task.backend, path)
    command += ["--save", str(campaign / "findings"), "--json", "-"]
    command += ["--log", str(run.folder / "log")]
    if run.vouches_for(path):
        command += ["--saw", "hang" if run.is_hang(path) else "crash"]
    environment = task.build.environment(task.target)
    done = children.run(command, env=environment, accept=(EXIT_WELL, EXIT_FINDING))
    if done.status == EXIT_WELL:
        return None
    finding: Json = json.loads(done.stdout)["findings"][0]
    del finding["format"], finding["version"], finding["report"]
    names = {key: f"findings/{finding['id']}/{name}" for key, name in _FILES.items()}
    files = {key: name for key, name in names.items() if (campaign / name).exists()}
    return finding | {"fuzzer": task.build.kind, "files": files}
