"""JUnit XML, which CI services show as a list of tests."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple
from xml.etree import ElementTree

from flipdrop.records.fields import visible


class Outcome(Enum):
    """Each value is the tag of the element that holds a case's message."""

    PASSED = "system-out"
    FAILED = "failure"
    ERROR = "error"
    SKIPPED = "skipped"


class Case(NamedTuple):
    name: str
    outcome: Outcome
    message: str


def render(suite_name: str, cases: Sequence[Case]) -> str:
    counts = Counter(case.outcome for case in cases)
    totals = {
        "tests": str(len(cases)),
        "failures": str(counts[Outcome.FAILED]),
        "errors": str(counts[Outcome.ERROR]),
    }
    top = ElementTree.Element("testsuites", totals)
    skipped = str(counts[Outcome.SKIPPED])
    suite = ElementTree.SubElement(top, "testsuite", totals, name=suite_name, skipped=skipped)
    for name, outcome, message in cases:
        case = ElementTree.SubElement(suite, "testcase", name=visible(name), classname=suite_name)
        # XML has no way to write most control characters.
        lines = [visible(line) for line in message.split("\n")]
        headline = {} if outcome is Outcome.PASSED else {"message": lines[0]}
        ElementTree.SubElement(case, outcome.value, headline).text = "\n".join(lines)
    ElementTree.indent(top)
    # In ASCII, so that it is right in any locale.
    text: bytes = ElementTree.tostring(top, "us-ascii", xml_declaration=True)
    return text.decode() + "\n"
