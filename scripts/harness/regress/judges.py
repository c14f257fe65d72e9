"""Tests the work tree against the base's naive functions, corpus and positions, which the change
cannot have weakened."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness import children
from harness.candidate.loading import Candidate, run_check
from harness.compare.selection import matches
from harness.compare.settings import GateOptions
from harness.program import EXIT_WELL, is_declared
from harness.records.comparisons import StageResult
from harness.regress import stages
from harness.regress.subject import Subject, say
from harness.report import units

_OTHER_DRAWS = "not comparable"  # how the message of such a finding starts
_WHOSE_REFERENCE = (
    "The naive side here is the base's, so run `flipdrop regress` again to repeat this. The\n"
    "commands below try the same cases against the work tree's own naive side."
)
_ADVICE = "If that is meant, name the operation with --allow-change."


class Ruling(NamedTuple):
    checks: list[StageResult]
    gaps: list[StageResult]  # on what could not be judged, which is no reason to stop before timing


def judge(base: Subject, new: Subject, settings: GateOptions) -> Ruling:
    ruling = Ruling([], [])
    if targets := _with_lost_inputs(base, new):
        ruling.checks.append(_replay(base, new, targets))
    if not (base.candidate and new.candidate):
        return ruling

    offered = new.candidate.operations
    gone = _unnamed(base.candidate.written_operations, [*settings.allow, *settings.allow_change])
    gaps = {"gone from the work tree": [name for name in gone if name not in offered]}
    for variant, declared in _declared(base.candidate).items():
        if names := [name for name in _unnamed(declared, settings.allow_change) if name in offered]:
            one_variant = replace(base.candidate, builds={variant: base.candidate.builds[variant]})
            check, redrawn = _judge_by(one_variant, new, names, settings.seed)
            ruling.checks.append(check)
            gaps.setdefault("not comparable, since its draws have changed", []).extend(redrawn)
    for cause, names in gaps.items():
        for name in names:
            message = f"{name} is {cause}, so it is NOT JUDGED. {_ADVICE}"
            ruling.gaps.append(StageResult(f"the base's {name}", not settings.strict, message))
    return ruling


def with_base_positions(new: Candidate, base: Candidate, settings: GateOptions) -> Candidate:
    """So that a game can be timed against the base though its file of positions has changed."""
    games = [name for name in new.operations if name.startswith("game.")]
    kept = {*_unnamed(games, settings.allow_change)} & {*base.operations}
    positions = {}
    for name in games:
        project, game = (base if name in kept else new).project, name.removeprefix("game.")
        if path := project.given_positions or project.positions.get(game):
            positions[game] = path
    return replace(new, project=replace(new.project, given_positions=None, positions=positions))


def _unnamed(operations: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """A pattern for one of an operation's benchmarks names the operation too."""
    stems = [pattern.partition("/")[0].partition(":")[0] for pattern in patterns]
    return [name for name in operations if not any(matches(stem, name) for stem in stems)]


def _with_lost_inputs(base: Subject, new: Subject) -> list[str]:
    """The work tree's targets whose inputs in the base's corpus are not all in its own."""

    def inputs(corpus: Path | None) -> set[tuple[str, bytes]]:
        files = filter(Path.is_file, corpus.glob("*/[!.]*") if corpus else ())
        return {(path.parent.name, path.read_bytes()) for path in files}

    if not (lost := {target for target, _ in inputs(base.corpus) - inputs(new.corpus)}):
        return []
    listed = children.run([*new.check, "--list"], env=new.environment()).output.split()
    return sorted(lost.intersection(listed))


def _replay(base: Subject, new: Subject, targets: list[str]) -> StageResult:
    say("Replaying the base's corpus.")
    name = "the base's corpus"
    done, record = stages.run_check(new, ["--corpus", str(base.corpus), "--time", "0", *targets])
    if record and record.findings:
        return stages.failed(name, f"The work tree fails on {name}", record.findings)
    if done.status != EXIT_WELL:
        return stages.broken_off(name, done)
    return StageResult(name, True, f"It passed on {name} too.")


def _declared(base: Candidate) -> dict[str, list[str]]:
    """Its pairs and games, each under the first variant that has it."""
    owners: dict[str, str] = {}
    if any(map(is_declared, base.operations)):
        for line in json.loads(run_check(["--manifest"], base.environment()).output):
            owners.setdefault(line["operation"], line["variant"])
    return {owner: [name for name in owners if owners[name] == owner] for owner in owners.values()}


def _judge_by(
    base: Candidate, new: Subject, names: list[str], seed: int
) -> tuple[StageResult, list[str]]:
    """Also gives the operations whose draws have changed."""
    say("Checking the work tree against the base's naive functions.")
    assert new.candidate
    name = "the base's naive functions"
    judged = new._replace(candidate=replace(new.candidate, judge=base))
    done, record = stages.run_check(judged, ["--keep-going", "--seed", str(seed), *names])
    if not record or not (record.findings or record.is_whole):
        return stages.broken_off(name, done), []
    redrawn = {each.target for each in record.findings if each.message.startswith(_OTHER_DRAWS)}
    if faults := [each for each in record.findings if each.target not in redrawn]:
        check = stages.failed(name, f"The work tree differs from {name}", faults)
        report = f"{_WHOSE_REFERENCE}\n\n{check.report}"
        return replace(check, message=f"{check.message} {_ADVICE}", report=report), sorted(redrawn)
    agreed = units.counted(len(names) - len(redrawn), "operation")
    return StageResult(name, True, f"It agrees with {name} in {agreed}."), sorted(redrawn)
