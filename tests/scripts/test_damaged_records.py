"""Whatever stands in any one place of a record, it is refused by name or can be shown."""

import json
from pathlib import Path

import pytest

from harness.records.fields import BadFile
from harness.report import markdown, page, spreadsheet, terminal
from harness.report.brief import brief
from harness.report.sources import Sources

SAMPLES = Path(__file__).resolve().parents[1] / "samples/version-1"
DAMAGE = (None, True, 0, -1, 1e-320, 1e29, 10**400, float("inf"), "", "\ud800", [], [[]], {})


def places(value):
    """Each container with each of its keys. The rows of a list are alike, so two stand for all."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else (0, -1)[: len(value)]:
            yield value, key
            yield from places(value[key])


def show(path):
    sources = Sources()
    sources.add(path)
    sections = sources.details()
    texts = terminal.render(sections, True), markdown.render(sections), spreadsheet.render(sources)
    whole_page = page.render(brief(sources, []), sections, lambda chart: b"")
    return "".join((*texts, whole_page)).encode()


@pytest.mark.parametrize("name", [
    "results.json", "comparison.json", "campaign/campaign.json", "check.json"
])
def test_damage_is_refused_or_harmless(name, tmp_path):
    record, path = json.loads((SAMPLES / name).read_text()), tmp_path / "damaged.json"
    outcomes = set()
    for container, key in places(record):
        intact = container[key]
        for damage in DAMAGE:
            container[key] = damage
            path.write_text(json.dumps(record))
            try:
                outcomes.add("shown" if show(path) else "blank")
            except BadFile as error:
                assert str(error).startswith(f"{path}: ")
                outcomes.add("refused")
        container[key] = intact
    assert outcomes == {"shown", "refused"}
