"""JUnit XML, which CI services show as a list of tests."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple
from xml.etree import ElementTree

from harness.records.fields import visible


class Outcome(Enum):
    """Each value is the tag of the element that holds a case's message."""

    PASSED = "system-out"
    FAILED = "failure"
    ERROR = "error"
    SKIPPED = "skipped"


class JUnitCase(NamedTuple):
    name: str
    outcome: Outcome
    message: str
    group: str = ""  # in place of the suite's name
    seconds: float | None = None


def render(suite_name: str, cases: Sequence[JUnitCase], *, is_wrapped: bool = True) -> str:
    """The root is <testsuites>, or without `is_wrapped` the one <testsuite> itself."""
    counts = Counter(case.outcome for case in cases)
    totals = {
        "tests": str(len(cases)),
        "failures": str(counts[Outcome.FAILED]),
        "errors": str(counts[Outcome.ERROR]),
    }
    top = ElementTree.Element("testsuites", totals)
    skipped = str(counts[Outcome.SKIPPED])
    suite = ElementTree.SubElement(top, "testsuite", totals, name=suite_name, skipped=skipped)
    for name, outcome, message, group, seconds in cases:
        names = {"name": visible(name), "classname": visible(group or suite_name)}
        timed = {} if seconds is None else {"time": f"{seconds:.3f}"}
        case = ElementTree.SubElement(suite, "testcase", names | timed)
        # XML has no way to write most control characters.
        lines = [visible(line) for line in message.split("\n")]
        headline = {} if outcome is Outcome.PASSED else {"message": lines[0]}
        ElementTree.SubElement(case, outcome.value, headline).text = "\n".join(lines)
    root = top if is_wrapped else suite
    ElementTree.indent(root)
    # In ASCII, so that it is right in any locale.
    text: bytes = ElementTree.tostring(root, "us-ascii", xml_declaration=True)
    return text.decode() + "\n"
