"""What kind of file each --candidate names."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from flipdrop.program import Trouble
from flipdrop.records.fields import visible

C, CPP, LIBRARY = "c", "c++", "library"

_LANGUAGES = {".c": C, **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C"), CPP)}
_SHARED_OBJECT = re.compile(rb"\x7fELF.{12}\x03\x00", re.DOTALL)


class File(NamedTuple):
    name: str  # as the user wrote it, but never like an option
    kind: str


def has_candidate_suffix(name: str) -> bool:
    return Path(name).suffix in _LANGUAGES or re.search(r"\.so(\.\d+)*$", name) is not None


def classify(names: Sequence[str]) -> list[File]:
    """A file that is named twice counts once."""
    files = [File(f"./{name}" if name[:1] in "-@" else name, _kind(name)) for name in names]
    return list({Path(file.name).resolve(): file for file in files}.values())


def label(files: Sequence[File]) -> str:
    return visible(", ".join(file.name for file in files))


def _kind(name: str) -> str:
    if not name:
        raise Trouble("--candidate takes the name of a file, and got an empty one")
    with open(name, "rb") as file:
        start = file.read(18)
    if _SHARED_OBJECT.match(start):
        return LIBRARY
    if Path(name).suffix in _LANGUAGES:
        return _LANGUAGES[Path(name).suffix]
    raise Trouble(
        f"{visible(name)}: a candidate is C (.c), C++ (.cpp, .cc, .cxx) or a shared library. "
        "Headers are found through #include, and a static library goes in LDLIBS"
    )
