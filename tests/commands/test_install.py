"""`make install`, `uninstall` and `dist`. `make trial-install` goes further."""

import os
import shlex
import stat

from installation import Installation, make, succeed, unpack_tarball


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def test_the_tarball_installs_and_runs_without_its_source(root, tmp_path):
    installation = Installation(tmp_path / "a user's prefix", tmp_path / "home")
    # Unoptimised, to keep the build short.
    installation.install(unpack_tarball(root, tmp_path), "CFLAGS=-O0")
    installation.try_check_bench_report_and_stress()
    assert all(path.stat().st_mode & stat.S_IROTH for path in installation.prefix.rglob("*"))


def test_destdir_reinstall_and_uninstall(root, build, tmp_path):
    # -o keeps make from rebuilding what other tests are using.
    variables = ("-o", "all", f"BUILD={build}", f"DESTDIR={tmp_path}/st age", "PREFIX=/opt/a  b")
    prefix = tmp_path / "st age/opt/a  b"
    (prefix / "share/flipdrop").mkdir(parents=True)
    (prefix / "share/flipdrop/from-an-earlier-release").touch()
    (prefix / "share/someone-else").touch()
    make(root, "install", *variables)

    parts = ("bin", "include", "lib", "libexec", "share")
    built = {f"{part}/{name}" for part in parts for name in files_under(build / part)}
    assert files_under(prefix) == built | {"share/someone-else"}
    environment = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    [flag] = shlex.split(succeed("pkg-config", "--cflags", "flipdrop", env=environment))
    assert (prefix / "include").samefile(flag.removeprefix("-I"))

    make(root, "uninstall", *variables)
    assert files_under(prefix) == {"share/someone-else"}
