"""A finding of `check` or `fuzz`, as a report shows it."""

from pathlib import Path

from harness.records.campaigns import Finding
from harness.report.document import Exhibit, Facts

_LONGEST_REPORT = 1 << 14


def exhibit(finding: Finding, facts: Facts) -> Exhibit:
    backend = f" on {finding.backend}" if finding.backend else ""
    title = f"{finding.kind.capitalize()} in {finding.operation or finding.target}{backend}"
    return Exhibit(title, finding.message, finding.board, facts, finding.report.strip("\n"))


def stored_report(finding: Finding, campaign: Path) -> str:
    """Empty if it is gone. A record from elsewhere may name any file, so it must lie within."""
    try:
        path = (campaign / finding.files["report"]).resolve()
        if not path.is_relative_to(campaign.resolve() / "findings") or not path.is_file():
            return ""
        with open(path, encoding="utf-8", errors="replace") as report:
            return report.read(_LONGEST_REPORT)
    except (KeyError, OSError, RuntimeError, ValueError):
        return ""
