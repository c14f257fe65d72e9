"""The gate's tests of correctness, each as one row of its summary."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flipdrop import children
from flipdrop.program import EXIT_FINDING, EXIT_TROUBLE, EXIT_WELL
from flipdrop.records import checks, proofs
from flipdrop.records.campaigns import Finding, load_campaign
from flipdrop.records.comparisons import Check
from flipdrop.records.fields import read_json
from flipdrop.report import campaigns, findings, units

_STATUSES = EXIT_WELL, EXIT_FINDING, EXIT_TROUBLE
_REPRODUCE = "To reproduce it"
_SHOWN_FINDINGS = 10


class Extras(NamedTuple):
    """The stages that run only on request."""

    fuzz_seconds: float | None
    sanitize: str | None
    proves: bool
    allows_wide_shifts: bool
    seed: int


class Subject(NamedTuple):
    """How to run flipdrop's commands on the work tree's code."""

    program: Path
    folder: Path
    naming: Sequence[str] = ()  # the options that name the code there
    users_naming: Sequence[str] = ()  # likewise, where the user ran the gate


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def run_extras(subject: Subject, extras: Extras) -> list[Check]:
    done = []
    with children.scratch_folder("flipdrop-gate-") as scratch:
        if extras.fuzz_seconds:
            say("Fuzzing the work tree.")
            done.append(_fuzz(subject, extras, scratch / "campaign"))
        if extras.proves:
            say("Proving the work tree.")
            done.append(_prove(subject, extras, scratch / "proof.json"))
    return done


def run_check(
    program: Path, variables: Mapping[str, str], options: Sequence[str]
) -> tuple[children.Done, checks.Check | None]:
    """There is no record if the code did not get through its start."""
    with children.scratch_folder("flipdrop-gate-") as scratch:
        path = scratch / "check.json"
        done = children.run([program, *options, "--json", path], env=variables, accept=_STATUSES)
        return done, checks.parse_check(read_json(path)) if path.exists() else None


def judge_check(done: children.Done, record: checks.Check | None) -> Check:
    name = "flipdrop check"
    if done.status == EXIT_WELL and record and record.is_whole:
        cases = units.counted(sum(row.cases for row in record.rows), "case")
        return Check(name, True, f"`{name}` passed on the work tree, with {cases}.")
    if done.status != EXIT_FINDING:
        return _undone(name, done)
    if not record or not (found := record.findings):
        return _failed_at_start(name, done)
    places = ", ".join(dict.fromkeys(f"{each.kind} in {_place(each)}" for each in found))
    report = _joined([each.report for each in found])
    return Check(name, False, f"`{name}` failed on the work tree: {places}.", report)


def _fuzz(subject: Subject, extras: Extras, folder: Path) -> Check:
    name = "flipdrop fuzz"
    sanitize = ["--sanitize", extras.sanitize or "all"] if subject.naming else []
    options = ["--time", str(extras.fuzz_seconds), "--seed", str(extras.seed), "--out", str(folder)]
    done = _run(subject, "fuzz", [*options, *sanitize])
    campaign = load_campaign(folder) if (folder / "campaign.json").exists() else None
    if not campaign or not (campaign.findings or (done.status == EXIT_WELL and campaign.is_whole)):
        return _failed_at_start(name, done) if done.status == EXIT_FINDING else _undone(name, done)

    def report(finding: Finding) -> str:
        """The campaign's folder is about to go, so the command holds the input itself."""
        story = findings.stored_report(finding, folder).partition(_REPRODUCE)[0] or finding.message
        data = (folder / finding.files["input"]).read_bytes()
        command = ["flipdrop", "check", finding.target, *subject.users_naming, *sanitize]
        command += ["--backend", finding.backend] if finding.backend else []
        return f"{story.strip()}\n{_REPRODUCE}:\n{shlex.join([*command, '--bytes', data.hex()])}"

    message = f"`{name}`: {campaigns.verdict([campaign]).words}"
    reports = [report(finding) for finding in campaign.findings]
    return Check(name, not reports, message, _joined(reports))


def _prove(subject: Subject, extras: Extras, path: Path) -> Check:
    name = "flipdrop prove"
    options = ["--wide-shifts"] * extras.allows_wide_shifts
    options += [] if subject.naming else ["--backend", "auto"]
    done = _run(subject, "prove", [*options, "--json", str(path)])
    if not path.exists():
        return _undone(name, done)
    claims = proofs.parse_proof(read_json(path)).claims
    others = [claim for claim in claims if claim.status is not proofs.Status.PROVED]
    tally = f"{len(claims) - len(others)} of {units.counted(len(claims), 'claim')}"
    message = f"`{name}` proved {tally}."
    report = _joined([f"{c.operation}/{c.backend}: {c.status.value}\n{c.message}" for c in others])
    return Check(name, done.status == EXIT_WELL, message, report, done.status != EXIT_TROUBLE)


def _run(subject: Subject, command: str, options: list[str]) -> children.Done:
    words: children.Command = [subject.program, command, *subject.naming, *options]
    return children.run(words, cwd=subject.folder, accept=_STATUSES)


def _undone(name: str, done: children.Done) -> Check:
    said = (done.errors or done.output).strip()
    return Check(name, False, f"`{name}` could not be done.", said, is_done=False)


def _failed_at_start(name: str, done: children.Done) -> Check:
    return Check(name, False, f"`{name}` could not start the work tree.", done.errors.strip())


def _place(finding: Finding) -> str:
    return "/".join(filter(None, (finding.target, finding.backend)))


def _joined(reports: Sequence[str]) -> str:
    left_out = len(reports) - _SHOWN_FINDINGS
    more = [f"({left_out} more)"] * (left_out > 0)
    return "\n\n".join([*(report.strip() for report in reports[:_SHOWN_FINDINGS]), *more])
