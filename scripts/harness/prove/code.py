"""All that a claim is about: the IR, the state that it starts from, and the real build."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness import children
from harness.program import require_tool
from harness.prove.ir.source import Unit
from harness.prove.ir.variables import Start
from harness.prove.real.build import RealBuild


@dataclass
class Code:
    sources: list[Unit]
    build: RealBuild
    allows_wide_shifts: bool = False
    # A claim must hold from each. There are several if start-up looks at where its blocks lie.
    starts: Sequence[Start] = field(default_factory=lambda: [Start()])


def demangled(text: str) -> str:
    """With C++'s names as its source has them."""
    if "_Z" not in text:
        return text
    return children.run([require_tool("c++filt", "binutils")], input=text.encode()).output
