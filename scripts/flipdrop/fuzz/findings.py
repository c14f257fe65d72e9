"""From a fuzzer's failing input to a finding, which `check` shrinks and describes."""

import json
import shutil
import subprocess
from pathlib import Path

from flipdrop.fuzz.fuzzers import HANG_SECONDS, Run
from flipdrop.fuzz.programs import Build, content_name, environment
from flipdrop.fuzz.record import Json

_FILES = {"input": "input", "report": "report.txt", "case": "case.txt"}
_LOG_TAIL = 6000


def replay_command(build: Build, target: str, backend: str | None, path: Path) -> list[str]:
    return [
        *(str(build.check), target, "--input", str(path)),
        *("--threads", "2", "--time-limit", str(HANG_SECONDS)),
        *(["--backend", backend] if backend else []),
    ]


def _unrepeated(run: Run, path: Path, findings: Path) -> Path:
    """Keeps a failure that needs the inputs before it, with what the fuzzer saw."""
    target = run.task.target
    name = f"{target}-crash-{content_name(target.encode())[:8]}"
    message = "the fuzzer saw a failure that its last input does not repeat alone"
    folder = findings / name
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, folder / "input")
    (folder / "report.txt").write_text(f"{target}: {message}\n{run.read('log')[-_LOG_TAIL:]}")
    finding: Json = {"format": "flipdrop-finding", "version": 1, "id": name, "kind": "crash"}
    finding |= {"target": target, "operation": None, "backend": run.task.backend}
    (folder / "finding.json").write_text(json.dumps(finding | {"message": message, "board": None}))
    return folder


def _stamps(findings: Path) -> dict[Path, int]:
    return {path.parent: path.stat().st_mtime_ns for path in findings.glob("*/finding.json")}


def make_finding(run: Run, campaign: Path) -> Json | None:
    """None if the input only seemed to hang, as one may on a busy machine."""
    task, findings = run.task, campaign / "findings"
    path = min(run.failing_inputs(), key=lambda path: path.stat().st_size)
    before = _stamps(findings)
    subprocess.run(
        [*replay_command(task.build, task.target, task.backend, path), "--save", str(findings)],
        env={**environment(task.target), **task.build.variables},
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    saved = [folder for folder, stamp in _stamps(findings).items() if before.get(folder) != stamp]
    if not saved and (path.parent.name == "hangs" or path.name.startswith("failing-timeout")):
        return None
    folder = saved[0] if saved else _unrepeated(run, path, findings)
    finding: Json = json.loads((folder / "finding.json").read_text())
    del finding["format"], finding["version"]
    names = {key: f"findings/{folder.name}/{name}" for key, name in _FILES.items()}
    files = {key: name for key, name in names.items() if (campaign / name).exists()}
    return finding | {"fuzzer": task.build.kind, "files": files}
