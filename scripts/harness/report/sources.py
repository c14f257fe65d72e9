"""The records that a report is made from, and the sections that they give."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness import records
from harness.records.benchmarks import Results, parse_results
from harness.records.campaigns import Campaign, load_campaign, parse_campaign
from harness.records.checks import Check, parse_check
from harness.records.comparisons import Comparison, parse_comparison
from harness.records.fields import BadFile, parse_json, read_json
from harness.records.proofs import Proof, parse_proof
from harness.report import benchmarks, campaigns, checks, comparisons, history, proofs, summary
from harness.report.document import Gallery, Section, Tone


@dataclass
class Sources:
    runs: list[Results] = field(default_factory=list)  # oldest first
    comparisons: list[tuple[Path, Comparison]] = field(default_factory=list)
    campaigns: list[Campaign] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    proofs: list[tuple[Path, Proof]] = field(default_factory=list)

    def add(self, path: Path) -> None:
        if path.is_dir():
            self.campaigns.append(load_campaign(path))
            return
        record = parse_json(path, sys.stdin.buffer.read()) if str(path) == "-" else read_json(path)
        match record["format"].value if record.has("format") else None:
            case records.benchmarks.FORMAT:
                self.runs.append(parse_results(record))
                self.runs.sort(key=lambda run: run.date)
            case records.comparisons.FORMAT:
                self.comparisons.append((path, parse_comparison(record)))
            case records.campaigns.FORMAT:
                self.campaigns.append(parse_campaign(record))
            case records.checks.FORMAT:
                self.checks.append(parse_check(record))
            case records.proofs.FORMAT:
                self.proofs.append((path, parse_proof(record)))
            case _:
                kinds = "benchmark results, comparison, campaign, check or proof"
                raise BadFile(path, f"not flipdrop's {kinds}")

    def overview(self) -> list[Section]:
        parts = [summary.speed(self.runs)] if self.runs else []
        parts += [summary.fuzzing(self.campaigns)] if self.campaigns else []
        parts += [summary.checking(self.checks)] if self.checks else []
        parts += [summary.proving([proof for _, proof in self.proofs])] if self.proofs else []
        return [summary.section(parts)] if len(parts) > 1 else []

    def details(self) -> list[Section]:
        return [
            *(comparisons.section(comparison, str(path)) for path, comparison in self.comparisons),
            *(self._run_section(number) for number in reversed(range(len(self.runs)))),
            *history.sections(self.runs),
            *map(campaigns.section, self.campaigns),
            *map(checks.section, self.checks),
            *(proofs.section(proof, str(path)) for path, proof in self.proofs),
        ]

    def _run_section(self, number: int) -> Section:
        """An old run keeps its tables; the history charts it."""
        section = benchmarks.section(self.runs[number])
        if not history.is_superseded(self.runs[number], self.runs[number + 1 :]):
            return section
        blocks = [block for block in section.blocks if not isinstance(block, Gallery)]
        return replace(section, blocks=blocks, folded=section.verdict.tone is not Tone.BAD)
