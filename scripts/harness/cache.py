"""The cache of all that is built at run time: objects, modules and whole make trees.

    builds/KEY/lock         held while looking for a build or making one
    builds/KEY/NAME/        a build, which never changes once it has a record
    builds/KEY/NAME.json    its record, renamed into place when the build is whole

Every attempt gets a folder of its own, and only a record makes it count. So a run that is killed
leaves nothing that is trusted, and one that is using a build is not disturbed by the next.
"""

import contextlib
import fcntl
import functools
import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.program import Trouble, write_atomically

KEPT_BUILDS = 4  # of one key
UNUSED_SECONDS = 30 * 24 * 3600

Stamp = list[int]


class Product(NamedTuple):
    folder: Path
    inputs: list[str]  # the files whose change would outdate it


class _Record(NamedTuple):
    version: str | None
    inputs: dict[str, Stamp]
    outputs: dict[str, str]  # a digest of each file


def cached(
    key: object,
    make: Callable[[Path, Iterator[Path]], Iterable[str]],
    version: str | None = "",
    title: str = "",
) -> Product:
    """The build of `key` and `version`, made now unless its inputs and outputs are as they were.

    `make` gets an empty folder to fill and the key's other builds, last used first, and returns
    the files whose change should outdate its work. Where those cannot all be known, `version` is
    None, and the build is always made again. A `title` announces a long build.
    """
    with locked_folder(key, title=title) as entry:
        records = _records(entry)
        for folder, record in records.items() if version is not None else ():
            is_current = all(stamp(name) == then for name, then in record.inputs.items())
            if record.version == version and is_current and _is_intact(folder, record):
                _record_path(folder).touch()
                return Product(folder, list(record.inputs))

        if title:
            print(f"Building {title}; later runs reuse it.", file=sys.stderr, flush=True)
        _drop_builds(entry, kept=list(records)[: KEPT_BUILDS - 1])
        folder = Path(tempfile.mkdtemp(prefix="build-", dir=entry))
        folder.chmod(entry.stat().st_mode)
        started = folder.stat().st_ctime_ns
        others = (other for other, record in records.items() if _is_intact(other, record))
        try:
            stamps = {name: stamp(name) for name in make(folder, others)}
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        # A file that was saved meanwhile may not be the one that was read, so it never matches.
        inputs = {name: now if now and now[0] <= started else [0] for name, now in stamps.items()}
        names = (str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())
        record = _Record(version, inputs, {name: _digest(folder / name) for name in names})
        try:
            write_atomically(_record_path(folder), json.dumps(record._asdict()))
        except Trouble as trouble:
            raise cache_trouble(str(trouble)) from None
        if version is None:
            hold(folder)  # other runs that start now will each drop an older build
        return Product(folder, list(inputs))


def hold(folder: Path) -> None:
    """Keeps a build from being dropped, for as long as this process lives."""
    with _explained():
        fcntl.flock(os.open(_record_path(folder), os.O_RDONLY), fcntl.LOCK_SH)


def stamp(name: str) -> Stamp:
    """Starts with ctime, which catches even a tool that restores a file's mtime."""
    try:
        status = os.stat(name)
    except OSError:
        return []
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


def cache_folder() -> Path:
    try:
        return _absolute(Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser())
    except RuntimeError:
        raise Trouble(
            "there is no home folder for the build cache, ~/.cache/flipdrop; set HOME, or set "
            "XDG_CACHE_HOME to a folder that can be written to. The cache is safe to delete."
        ) from None


def cache_trouble(cause: str) -> Trouble:
    return Trouble(f"{cause}\n{_advice(cache_folder())}")


@contextlib.contextmanager
def locked_folder(*key: object, title: str = "") -> Iterator[Path]:
    """The folder that belongs to `key`."""
    entry = cache_folder() / "builds" / hashlib.sha256(ascii(key).encode()).hexdigest()[:20]
    with _explained():
        if not entry.exists():
            _drop_unused_entries()
        entry.mkdir(parents=True, exist_ok=True)
        if os.statvfs(entry).f_flag & os.ST_NOEXEC:
            raise cache_trouble("the build cache is on a file system mounted noexec")
        with open(entry / "lock", "w") as lock:
            if not _try_lock(lock.fileno()) and title:
                print(f"Waiting for another run to build {title}.", file=sys.stderr, flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield entry


@functools.cache
def _absolute(parent: Path) -> Path:
    """Remembered, since builds run in other folders."""
    folder = parent.absolute() / "flipdrop"
    if not parent.is_absolute():
        warning = "the cache's path is relative, so each current folder gets its own."
        print(f"flipdrop: warning: {warning} {_advice(folder)}", file=sys.stderr)
    return folder


def _advice(folder: Path) -> str:
    return f"The build cache is {folder}. It is safe to delete, and XDG_CACHE_HOME moves it."


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        folder, place = cache_folder(), Path(str(error.filename or cache_folder()))
        if place.is_relative_to(folder) or place in folder.parents:
            raise cache_trouble(f"{place}: {error.strerror or error}") from None
        raise


def _record_path(folder: Path) -> Path:
    return folder.with_suffix(".json")


def _records(entry: Path) -> dict[Path, _Record]:
    """Last used first. A damaged record is as good as none."""
    records = {}
    for path in sorted(entry.glob("*.json"), key=lambda path: -path.lstat().st_mtime_ns):
        with contextlib.suppress(OSError, ValueError, TypeError):
            version, inputs, outputs = _Record(**json.loads(path.read_bytes()))
            records[path.with_suffix("")] = _Record(version, dict(inputs), dict(outputs))
    return records


def _digest(path: Path) -> str:
    if path.is_symlink():
        return os.readlink(path)
    return hashlib.sha256(path.read_bytes()).hexdigest() + "x" * os.access(path, os.X_OK)


def _is_intact(folder: Path, record: _Record) -> bool:
    """A power cut, a cleaner of old files or a half-finished `rm` may have been at it."""
    try:
        return all(_digest(folder / name) == digest for name, digest in record.outputs.items())
    except OSError:
        return False


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_held(path: Path) -> bool:
    with contextlib.suppress(OSError), open(path, "r+") as file:
        return not _try_lock(file.fileno())
    return False


def _drop_builds(entry: Path, kept: list[Path]) -> None:
    """Those that killed runs left go too."""
    for folder in {path.with_suffix("") for path in entry.glob("build-*")} - set(kept):
        if not _is_held(_record_path(folder)):
            _record_path(folder).unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)


def _drop_unused_entries() -> None:
    for lock in cache_folder().glob("*/*/lock"):
        with contextlib.suppress(OSError):  # another run may be dropping it
            is_old = time.time() - lock.stat().st_mtime > UNUSED_SECONDS
            if is_old and not any(map(_is_held, lock.parent.glob("*.json"))):
                shutil.rmtree(lock.parent)
