"""The gate's tests of the work tree, each as one row of its summary."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL
from harness.records import checks
from harness.records.campaigns import Finding, load_campaign
from harness.records.comparisons import StageResult
from harness.records.fields import read_json
from harness.regress.subject import Subject, say
from harness.report import campaigns, units

_STATUSES = EXIT_WELL, EXIT_FINDING, EXIT_TROUBLE
_SHOWN_FINDINGS = 10


class Extras(NamedTuple):
    """The stages that run only on request."""

    fuzz_seconds: float | None
    sanitize: str | None
    proves: bool
    allows_wide_shifts: bool


def check(subject: Subject, seed: int) -> StageResult:
    name = "flipdrop check"
    done, record = run_check(subject, ["--seed", str(seed)])
    if done.status == EXIT_WELL and record and record.is_whole:
        cases = units.counted(sum(row.cases for row in record.rows), "case")
        return StageResult(name, True, f"`{name}` passed on the work tree, with {cases}.")
    if done.status != EXIT_FINDING or not record or not record.findings:
        return broken_off(name, done)
    return failed(name, f"`{name}` failed on the work tree", record.findings)


def fuzz(subject: Subject, extras: Extras, seed: int, folder: Path) -> StageResult:
    say("Fuzzing the work tree.")
    name = "flipdrop fuzz"
    sanitize = ["--sanitize", extras.sanitize or "all"] if subject.candidate else []
    options = ["--time", str(extras.fuzz_seconds), "--seed", str(seed), "--out", str(folder)]
    done = run_command(subject, "fuzz", [*options, *sanitize])
    campaign = load_campaign(folder) if (folder / "campaign.json").exists() else None
    if not campaign or not (campaign.findings or (done.status == EXIT_WELL and campaign.is_whole)):
        return broken_off(name, done)

    def report(finding: Finding) -> str:
        """The campaign's folder is about to go, so the command must hold the input itself."""
        words = [finding.target, *["--backend", finding.backend or ""] * bool(finding.backend)]
        words += ["--bytes", (folder / finding.files["input"]).read_bytes().hex()]
        if (record := run_check(subject, words)[1]) and record.findings:
            return record.findings[0].report
        naming = subject.candidate.naming if subject.candidate else []
        command = shlex.join(["flipdrop", "check", *words, *naming, *sanitize])
        return f"{finding.message}\nTo reproduce it:\n{command}"

    message = f"`{name}`: {campaigns.verdict([campaign]).words}"
    reports = [report(finding) for finding in campaign.findings]
    return StageResult(name, not reports, message, joined(reports))


def run_check(
    subject: Subject, options: Sequence[str]
) -> tuple[children.Done, checks.Check | None]:
    """There is no record if the code did not get through its start."""
    with children.scratch_folder("flipdrop-gate-") as scratch:
        path = scratch / "check.json"
        command = [*subject.check, *options, "--json", path]
        done = children.run(command, env=subject.environment(), accept=_STATUSES)
        return done, checks.parse_check(read_json(path)) if path.exists() else None


def run_command(subject: Subject, command: str, options: list[str]) -> children.Done:
    files = subject.candidate.project.named_files() if subject.candidate else []
    naming = [word for path in files for word in ("--candidate", str(path))]
    if command == "fuzz" and subject.candidate and subject.candidate.project.given_positions:
        naming += ["--positions", str(subject.candidate.project.given_positions)]
    words: children.Command = [subject.flipdrop, command, *naming, *options]
    return children.run(words, cwd=subject.folder, accept=_STATUSES)


def failed(name: str, event: str, findings: Sequence[Finding]) -> StageResult:
    places = (f"{f.kind} in {'/'.join(filter(None, (f.target, f.backend)))}" for f in findings)
    message = f"{event}: {', '.join(dict.fromkeys(places))}."
    return StageResult(name, False, message, joined([each.report for each in findings]))


def broken_off(name: str, done: children.Done) -> StageResult:
    """For a command that left no verdict."""
    said = (done.errors or done.output).strip()
    if done.status == EXIT_FINDING:
        return StageResult(name, False, f"`{name}` could not start the work tree.", said)
    return StageResult(name, False, f"`{name}` could not be done.", said, is_done=False)


def joined(reports: Sequence[str]) -> str:
    left_out = len(reports) - _SHOWN_FINDINGS
    more = [f"({left_out} more)"] * (left_out > 0)
    return "\n\n".join([*(report.strip() for report in reports[:_SHOWN_FINDINGS]), *more])
