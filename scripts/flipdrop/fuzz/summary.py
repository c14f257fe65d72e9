"""What `flipdrop fuzz` prints when it ends."""

from collections.abc import Iterator, Sequence

from flipdrop.fuzz.campaign import Campaign
from flipdrop.fuzz.folder import Folder
from flipdrop.fuzz.programs import TITLES
from flipdrop.records.campaigns import Effort, Finding, load_campaign
from flipdrop.records.fields import visible
from flipdrop.report import units

_ENDINGS = {
    "interrupted": "Incomplete: it was interrupted.",
    "failed": "Incomplete: a fuzzer could not run for its time.",
}


def describe(campaign: Campaign, folder: Folder, targets: Sequence[str]) -> str:
    stored = load_campaign(folder.path)
    earlier = [finding for finding in stored.findings if finding.id not in campaign.found]
    lines = [*_table(stored.efforts), *_earlier(earlier, campaign, folder)]
    for target in folder.suspected_targets():
        if target not in campaign.found.values():
            lines.append(f"An input of {target} failed in a killed campaign: fuzz it to see why.")
    lines.append(f"{_verdict(campaign, earlier, targets)} The campaign is in {folder.path}.")
    if campaign.status in _ENDINGS:
        lines.append(_ENDINGS[campaign.status])
    return "\n".join(map(visible, lines))


def _table(efforts: Sequence[Effort]) -> Iterator[str]:
    """Over all resumptions."""
    width = max([20, *(len(effort.target) + 1 for effort in efforts)])
    titles = f"{'runs':>13}{'runs/s':>9}{'coverage':>10}{'corpus':>8}{'cases':>17}"
    yield f"{'target':<{width}}{'fuzzer':<11}{titles}"
    for effort in sorted(efforts, key=lambda effort: (effort.target, effort.fuzzer)):
        total = effort.total
        rate = total.runs / total.seconds if total.seconds else 0
        cases = f"{total.cases:,}" if total.cases else "-"
        yield (
            f"{effort.target:<{width}}{TITLES.get(effort.fuzzer, '?'):<11}{total.runs:>13,}"
            f"{rate:>9,.0f}{total.coverage:>10,}{total.corpus:>8,}{cases:>17}"
        )


def _earlier(findings: Sequence[Finding], campaign: Campaign, folder: Folder) -> Iterator[str]:
    for finding in findings:
        place = folder.path / "findings" / finding.id
        if finding.target in campaign.found.values():
            yield f"Earlier finding: {place}"
        elif finding.target in campaign.fuzzed:
            yield f"Earlier finding, not seen again: {place}"
        else:
            yield f"Earlier finding, on a target that was not fuzzed this time: {place}"


def _verdict(campaign: Campaign, earlier: Sequence[Finding], targets: Sequence[str]) -> str:
    none = "No new findings" if earlier else "No findings"
    found = units.counted(len(campaign.found), "finding") if campaign.found else none
    work = units.work(campaign.runs, campaign.cases)
    reach = units.part_of(len(campaign.fuzzed), len(targets), "target")
    words = f"{found} in {work}, on {reach} in {units.duration(campaign.elapsed())}"
    if campaign.restarts:
        words += f", with {units.counted(campaign.restarts, 'restart')}"
    if earlier:
        words += f"; {units.counted(len(earlier), 'earlier finding')} above"
    return f"{words}."
