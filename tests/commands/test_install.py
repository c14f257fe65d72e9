"""pip, `make install` and `make uninstall`, with one build. `make trial-install` goes further."""

import base64
import csv
import email
import hashlib
import os
import shlex
import stat
import sys
import tarfile
import zipfile

import pytest
from installation import RIGHT_PAIR, USE_MODULE, Installation, build_sdist, make, succeed


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def new_venv(folder):
    installation = Installation(folder / "a user's venv", folder / "home")
    installation.make_venv()
    return installation


@pytest.fixture(scope="module")
def sdist(root, tmp_path_factory):
    return build_sdist(root, tmp_path_factory.mktemp("sdist"))


@pytest.fixture(scope="module")
def wheel(sdist, tmp_path_factory):
    builder = new_venv(tmp_path_factory.mktemp("wheel"))
    # pip deletes the source that it unpacked.
    quickly = {"CFLAGS": "-O0", "MAKEFLAGS": "BACKENDS=portable"}
    builder.pip("wheel", "--no-index", "--no-deps", sdist, **quickly)
    [built] = builder.home.glob("*.whl")
    return built


def test_the_archives_describe_themselves(sdist, wheel, flipdrop):
    release = "-".join(flipdrop("--version").stdout.split())
    assert sdist.name == f"{release}.tar.gz" and wheel.name.startswith(f"{release}-py3-none-linux_")
    with zipfile.ZipFile(wheel) as archive, tarfile.open(sdist) as source:
        metadata = archive.read(f"{release}.dist-info/METADATA")
        assert source.extractfile(f"{release}/PKG-INFO").read() == metadata
        assert email.message_from_bytes(metadata)["Requires-Dist"].startswith("numpy")
        rows = list(csv.reader(archive.read(f"{release}.dist-info/RECORD").decode().splitlines()))
        assert [name for name, _, _ in rows] == archive.namelist()
        assert "flipdrop/py.typed" in archive.namelist()
        for name, recorded, _ in rows[:-1]:
            digest = base64.urlsafe_b64encode(hashlib.sha256(archive.read(name)).digest())
            assert f"{recorded}=" == f"sha256={digest.decode()}"


def test_pip_gives_the_module_and_the_whole_command(wheel, tmp_path):
    installation = new_venv(tmp_path)
    before = files_under(installation.prefix)
    installation.pip("install", "--no-index", wheel)
    installation.try_module()
    installation.try_check_bench_report_and_stress()
    installation.try_candidate()
    installation.pip("uninstall", "--yes", "flipdrop")
    assert files_under(installation.prefix) == before


def test_a_command_runs_on_the_python_that_has_its_package(wheel, tmp_path):
    installation = new_venv(tmp_path)
    installation.pip("install", "--no-index", "--no-compile", wheel)
    settings = installation.prefix / "pyvenv.cfg"
    settings.write_text(settings.read_text().replace("packages = true", "packages = false"))
    (installation.home / "pair.c").write_text(RIGHT_PAIR)
    assert "proved" in installation.flipdrop("prove", "--candidate", "pair.c")

    [packages] = installation.prefix.glob("lib/python3*/site-packages")
    (packages / "z3.py").touch()
    chooser = installation.prefix / "libexec/flipdrop/choose-python"
    for command, is_own in ("prove", True), ("fuzz", True), ("report", False):
        chosen = installation.run(chooser, command, "-Bc", "import sys; print(sys.prefix)")
        assert (chosen == f"{installation.prefix}\n") == is_own


def test_make_install_puts_the_module_where_python_looks(root, build, tmp_path):
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    command = "make", "-o", "all", f"BUILD={build}", f"PYTHON={sys.executable}", "PREFIX=~/.local"
    assert "PYTHONPATH" not in succeed(*command, "install", cwd=root, env=environment)
    assert f" {tmp_path}/.local/" in succeed(sys.executable, "-Bc", USE_MODULE, env=environment)
    succeed(*command, "uninstall", cwd=root, env=environment)
    assert files_under(tmp_path) == set()


def test_make_install_needs_no_python(root, build, tmp_path):
    variables = f"BUILD={build}", f"PREFIX={tmp_path}", "PYTHON=no-such-python"
    steps = make(root, "--dry-run", "--always-make", "all", *variables)
    assert "libglue.so" in steps and "no-such-python" not in steps
    make(root, "-o", "all", "install", *variables)
    assert (tmp_path / "lib/python3/dist-packages/flipdrop/othello.py").is_file()


def test_destdir_reinstall_and_uninstall(root, build, tmp_path):
    # -o keeps make from rebuilding what other tests are using.
    variables = ("-o", "all", f"BUILD={build}", f"DESTDIR={tmp_path}/st age", "PREFIX=/opt/a  b")
    prefix = tmp_path / "st age/opt/a  b"
    (prefix / "share/flipdrop").mkdir(parents=True)
    (prefix / "share/flipdrop/from-an-earlier-release").touch()
    (prefix / "share/someone-else").touch()
    said = make(root, "install", *variables, umask=0o077)
    assert "add '/opt/a  b/lib/python3/dist-packages' to PYTHONPATH" in said
    assert all(path.stat().st_mode & stat.S_IROTH for path in prefix.rglob("*"))

    parts = ("bin", "include", "lib", "libexec", "share")
    built = {f"{part}/{name}" for part in parts for name in files_under(build / part)}
    assert files_under(prefix) == built | {"share/someone-else"}
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    [flag] = shlex.split(succeed("pkg-config", "--cflags", "flipdrop", env=environment))
    assert (prefix / "include").samefile(flag.removeprefix("-I"))

    make(root, "uninstall", *variables)
    assert files_under(prefix) == {"share/someone-else"}
