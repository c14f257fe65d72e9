"""TOML files, on every Python that flipdrop runs on."""

import sys
from pathlib import Path
from typing import Any

from harness.records.fields import BadFile, read_bytes


def read_toml(path: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        try:
            import tomli as tomllib
        except ImportError:
            cure = "on Debian or Ubuntu: sudo apt-get install python3-tomli"
            raise BadFile(path, f"Python 3.10 needs the package tomli to read it; {cure}") from None
    try:
        return tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadFile(path, f"line {line} is not UTF-8; save the file as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, f"not valid TOML: {error}") from None
