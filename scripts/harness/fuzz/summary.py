"""What `flipdrop fuzz` prints when it ends."""

from collections.abc import Iterator, Sequence

from harness.fuzz.campaign import CampaignRun
from harness.fuzz.folder import Folder
from harness.records.campaigns import Finding, load_campaign
from harness.records.fields import visible
from harness.report import campaigns, terminal, units

_ENDINGS = {
    "interrupted": "Incomplete: it was interrupted.",
    "failed": "Incomplete: a fuzzer could not run for its time.",
}


def describe(campaign: CampaignRun, folder: Folder, targets: Sequence[str]) -> str:
    stored = load_campaign(folder.path)
    earlier = [finding for finding in stored.findings if finding.id not in campaign.found]
    table = terminal.lines_of(campaigns.table(stored), colour=False)  # over all resumptions
    lines = [*table, *_earlier(earlier, campaign, folder)]
    for target in folder.suspected_targets():
        if target not in campaign.found.values():
            lines.append(f"An input of {target} failed in a killed campaign: fuzz it to see why.")
    lines.append(f"{_verdict(campaign, earlier, targets)} The campaign is in {folder.path}.")
    if campaign.status in _ENDINGS:
        lines.append(_ENDINGS[campaign.status])
    return "\n".join(map(visible, lines))


def _earlier(findings: Sequence[Finding], campaign: CampaignRun, folder: Folder) -> Iterator[str]:
    for finding in findings:
        place = folder.path / "findings" / finding.id
        if finding.target in campaign.found.values():
            yield f"Earlier finding: {place}"
        elif finding.target in campaign.fuzzed:
            yield f"Earlier finding, not seen again: {place}"
        else:
            yield f"Earlier finding, on a target that was not fuzzed this time: {place}"


def _verdict(campaign: CampaignRun, earlier: Sequence[Finding], targets: Sequence[str]) -> str:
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
