"""What kind of file each of a candidate's is."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.program import Trouble
from harness.records.fields import visible

C, CPP, LIBRARY = "c", "c++", "library"

_LANGUAGES = {".c": C, **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C"), CPP)}
_SHOWN_FILES = 6
_SHARED_OBJECT = re.compile(rb"\x7fELF.{12}\x03\x00", re.DOTALL)


class File(NamedTuple):
    name: str  # as the user wrote it, but never like an option
    kind: str
    path: Path  # absolute
    is_copy: bool = False  # of a library, of which other copies may have the same soname


def has_candidate_suffix(name: str) -> bool:
    return Path(name).suffix in _LANGUAGES or re.search(r"\.so(\.\d+)*$", name) is not None


def classify(names: Sequence[str], folder: Path = Path()) -> list[File]:
    """A file that is named twice counts once."""
    files = []
    for name in names:
        kind, path = _kind(name, folder), (folder / name).absolute()
        files.append(File(f"./{name}" if name[:1] in "-@" else name, kind, path))
    return list({os.path.realpath(file.path): file for file in files}.values())


def label(files: Sequence[File]) -> str:
    more = f" and {len(files) - _SHOWN_FILES} more" * (len(files) > _SHOWN_FILES)
    return visible(", ".join(file.name for file in files[:_SHOWN_FILES]) + more)


def is_shared_library(path: Path) -> bool:
    with open(path, "rb") as file:
        return _SHARED_OBJECT.match(file.read(18)) is not None


def _kind(name: str, folder: Path) -> str:
    if not name:
        raise Trouble("--candidate takes the name of a file, and got an empty one")
    try:
        if is_shared_library(folder / name):
            return LIBRARY
    except OSError as error:
        raise Trouble(visible(f"{name}: {error.strerror}")) from None
    if Path(name).suffix in _LANGUAGES:
        return _LANGUAGES[Path(name).suffix]
    raise Trouble(
        f"{visible(name)}: a candidate is C (.c), C++ (.cpp, .cc, .cxx) or a shared library. "
        "Headers are found through #include, and a static library goes in LDLIBS"
    )
