"""The gate's steps, in order."""

from dataclasses import replace

from harness import children, git
from harness.compare import own_files
from harness.compare.outcome import Findings
from harness.compare.paired import compare_programs
from harness.compare.settings import GateOptions
from harness.program import FLIPDROP
from harness.records.benchmarks import Provenance
from harness.records.comparisons import StageResult, Side
from harness.records.fields import visible
from harness.regress import judges, proofs, stages
from harness.regress.stages import Extras
from harness.regress.subject import WORK_TREE, Builder, Subject, say


def run_steps(builder: Builder, revision: str, settings: GateOptions, extras: Extras) -> Findings:
    commit = git.resolve(builder.top, revision)
    with children.scratch_folder("flipdrop-gate-") as scratch:
        say("Building the work tree.")
        new = builder.work_tree(scratch / "new")
        say("Checking the work tree.")
        checks = [stages.check(new, settings.seed), *proofs.of_skipped(new, settings, extras)]
        if not checks[0].passed:
            return _untimed(revision, commit, new, checks)

        say(f"Building {visible(revision)} ({commit[:12]}).")
        base = builder.base(revision, commit, new, scratch / "old")
        for loan in own_files.borrowed(base.subject.read, base.tree, builder.top):
            raise loan.refusal(f"the build of {revision}")
        for note in base.notes:
            say(f"flipdrop: note: {visible(note)}")
        ruling = judges.judge(base.subject, new, settings)
        checks += ruling.checks
        if extras.fuzz_seconds:
            checks.append(stages.fuzz(new, extras, settings.seed, scratch / "campaign"))
        if extras.proves:
            checks.append(proofs.of_all(new, extras, scratch / "proof.json"))
        if any(check.has_failed for check in checks):
            return _untimed(revision, commit, new, checks + ruling.gaps)

        say("Comparing.")
        found = compare_programs(*builder.programs(base.subject, new, scratch / "timed"), settings)
    return replace(found, warnings=[*base.notes, *found.warnings], checks=checks + ruling.gaps)


def _untimed(revision: str, commit: str, new: Subject, checks: list[StageResult]) -> Findings:
    """Wrong code gets no figures."""
    release = children.run([FLIPDROP, "--version"]).output.split()[-1]
    tools = (new.candidate.compiler, new.candidate.flags) if new.candidate else ("", "")
    old_side = Side(revision, Provenance(release, commit[:12], "", "", ""))
    new_side = Side(WORK_TREE, Provenance(release, new.commit, "", *tools))
    return Findings(old_side, new_side, True, [], [], checks)
