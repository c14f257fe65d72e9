"""The PEP 517 backend that pip runs. make does the building, and this packs what it built.

A wheel holds the module, and the rest of an installed tree as data, which pip lays out under the
environment's prefix. So `flipdrop` is the compiled program, as after `make install`.
"""

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# Hooks run at the top of the source tree.
_PROJECT = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
_HEADER = Path("engine/include/flipdrop/engine.h").read_text("utf-8")
_VERSION = re.findall(r'#define FLIPDROP_VERSION "(.*)"', _HEADER)[0]
_RELEASE = f"{_PROJECT['name']}-{_VERSION}"
_DIST_INFO = f"{_RELEASE}.dist-info"
# The module loads its library with ctypes, so one wheel serves every version of Python.
_TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

# Where each folder of the build goes. The C libraries stay out: a wheel cannot hold their links.
_PLACES = {
    "lib/python3/dist-packages": "",
    **{name: f"{_RELEASE}.data/data/{name}" for name in ("bin", "include", "libexec", "share")},
}


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    """Lets pip settle the dependencies without compiling first."""
    _write_dist_info(Path(metadata_directory))
    return _DIST_INFO


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    name = f"{_RELEASE}-{_TAG}.whl"
    with tempfile.TemporaryDirectory() as scratch:
        build, stage = Path(scratch, "build"), Path(scratch, "stage")
        _make("all", build)
        shutil.copy("python/choose-python.sh", build / "libexec/flipdrop/choose-python")
        (build / "libexec/flipdrop/choose-python").chmod(0o755)
        caches = shutil.ignore_patterns("__pycache__")  # pip writes them for its own Python
        for folder, place in _PLACES.items():
            shutil.copytree(build / folder, stage / place, ignore=caches, dirs_exist_ok=True)
        _write_dist_info(stage)
        _pack_wheel(stage, Path(wheel_directory, name))
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The tarball of `make dist`, with PKG-INFO."""
    name = f"{_RELEASE}.tar.gz"
    with tempfile.TemporaryDirectory() as scratch:
        _make("dist", Path(scratch))
        with (
            tarfile.open(Path(scratch, name)) as plain,
            tarfile.open(Path(sdist_directory, name), "w:gz") as sdist,
        ):
            for member in plain:
                sdist.addfile(member, plain.extractfile(member) if member.isfile() else None)
            metadata, entry = _metadata().encode(), tarfile.TarInfo(f"{_RELEASE}/PKG-INFO")
            entry.size, entry.mtime = len(metadata), plain.getmember(f"{_RELEASE}/README.md").mtime
            sdist.addfile(entry, io.BytesIO(metadata))
    return name


def _make(goal: str, build: Path) -> None:
    if not shutil.which("make"):
        sys.exit("flipdrop needs make and a C compiler; on Debian: apt-get install build-essential")
    if not re.fullmatch(r"[\w/.+@-]+", str(build)):
        sys.exit(f"make cannot build in {build}; set TMPDIR to a folder with a plainer name")
    command = ["make", f"-j{len(os.sched_getaffinity(0))}", f"BUILD={build}", goal]
    if subprocess.run(command).returncode != 0:
        sys.exit(f"`make {goal}` failed, as shown above")


def _metadata() -> str:
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", _PROJECT["name"]),
        ("Version", _VERSION),
        ("Summary", _PROJECT["description"]),
        ("Requires-Python", _PROJECT["requires-python"]),
        ("Description-Content-Type", "text/markdown"),
        *(("Classifier", classifier) for classifier in _PROJECT["classifiers"]),
        *(("Requires-Dist", need) for need in _PROJECT["dependencies"]),
    ]
    for extra, needs in _PROJECT["optional-dependencies"].items():
        fields.append(("Provides-Extra", extra))
        fields += [("Requires-Dist", f"{need}; extra == '{extra}'") for need in needs]
    head = "".join(f"{key}: {value}\n" for key, value in fields)
    return f"{head}\n{Path(_PROJECT['readme']).read_text('utf-8')}"


def _write_dist_info(parent: Path) -> None:
    folder = parent / _DIST_INFO
    folder.mkdir()
    (folder / "METADATA").write_text(_metadata(), "utf-8")
    (folder / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: flipdrop\nRoot-Is-Purelib: false\nTag: {_TAG}\n"
    )
    shutil.copy(_PROJECT["license"]["file"], folder)


def _pack_wheel(stage: Path, wheel: Path) -> None:
    record = io.StringIO()
    lines = csv.writer(record, lineterminator="\n")
    files = [str(path.relative_to(stage)) for path in stage.rglob("*") if path.is_file()]
    with zipfile.ZipFile(wheel, "w") as archive:

        def add(name: str, content: bytes, mode: int) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

        for name in sorted(files, key=lambda name: (name.startswith(_DIST_INFO), name)):
            content = (stage / name).read_bytes()
            add(name, content, 0o755 if (stage / name).stat().st_mode & stat.S_IXUSR else 0o644)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            lines.writerow([name, f"sha256={digest.decode()}", len(content)])
        lines.writerow([f"{_DIST_INFO}/RECORD", "", ""])
        add(f"{_DIST_INFO}/RECORD", record.getvalue().encode(), 0o644)
