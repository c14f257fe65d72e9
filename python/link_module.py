"""The last step of `make install`: tells this interpreter where the module is, if it searches
any folder of the prefix. Otherwise it tells the user.

usage: link_module.py DESTDIR PREFIX FOLDER, where FOLDER holds the module and is under PREFIX
"""

import os
import shlex
import site
import sys
from pathlib import Path


def main(destdir: str, prefix: Path, folder: Path) -> None:
    searched = site.getsitepackages() + [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)
    ours = [
        prefix.joinpath(*path.parts[-3:])
        for path in map(Path, searched)
        if path.match("lib/python3*/*-packages") and path.parents[2].resolve() == prefix.resolve()
    ]
    if not ours:
        print(f"To import it in Python, add {shlex.quote(str(folder))} to PYTHONPATH")
    elif folder not in ours:
        link = Path(f"{destdir}{ours[0]}", "flipdrop.pth")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.write_text(os.path.relpath(folder, ours[0]) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).absolute(), Path(sys.argv[2], sys.argv[3]).absolute())
