"""The libraries and headers, as a user's program meets them."""

import os
import re
import shlex
import subprocess

import pytest


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def pkg_config(build):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(build / "lib/pkgconfig")}
    return lambda *flags: shlex.split(output_of("pkg-config", *flags, "flipdrop", env=environment))


@pytest.fixture
def documented(root):
    page = (root / "docs/library.md").read_text()
    return lambda language: re.search(rf"(?s)```{language}\n(.*?)```", page)[1]


@pytest.fixture
def prints_black_wins(flipdrop, build):
    summary = flipdrop("othello", "gen", "--count", 1000, "--seed", 1, "--output", "summary").stdout
    expected = re.search(r"black wins: \d+\n", summary)[0]
    environment = {**os.environ, "LD_LIBRARY_PATH": str(build / "lib")}
    return lambda *command: output_of(*command, env=environment) == expected


@pytest.mark.parametrize("library, table", [("libflipdrop.a", "-g"), ("libflipdrop.so", "-D")])
def test_exactly_the_declared_functions_are_exported(build, library, table):
    listing = output_of("nm", table, "--defined-only", build / "lib" / library)
    exported = set(re.findall(r"(?m)^[0-9a-f]+ \w (\S+)$", listing))
    headers = "".join(path.read_text() for path in (build / "include").rglob("*.h"))
    declared = set(re.findall(r"(?m)^FLIPDROP_API [^(;]*?\b(flipdrop_\w+)\(", headers))
    assert "flipdrop_othello_replay" in exported
    assert exported == declared


def test_the_soname_holds_the_major_version(build, pkg_config):
    soname = f"libflipdrop.so.{pkg_config('--modversion')[0].partition('.')[0]}"
    assert f"soname: [{soname}]" in output_of("readelf", "-d", build / "lib/libflipdrop.so")
    assert (build / "lib" / soname).is_file()


def test_each_header_compiles_alone_and_links_as_cpp(build, pkg_config, tmp_path):
    headers = sorted((build / "include").rglob("*.h"))
    strict = ["g++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-xc++"]
    output_of(*strict, "-fsyntax-only", *headers)
    exported = re.findall(r"flipdrop_\w+", output_of("nm", "-D", build / "lib/libflipdrop.so"))
    uses = "".join(f"    keep = reinterpret_cast<void (*)()>({name});\n" for name in exported)
    source = f"#include <flipdrop.h>\nvoid (*volatile keep)();\nint main() {{\n{uses}}}\n"
    output_of(*strict, "-", "-o", tmp_path / "a", *pkg_config("--cflags", "--libs"), input=source)


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_the_c_example(documented, pkg_config, prints_black_wins, tmp_path, static):
    flags = pkg_config("--cflags", "--libs", *["--static"] * static) + ["-static"] * static
    program = tmp_path / "games"
    output_of("cc", "-Wall", "-Werror", "-xc", "-", "-o", program, *flags, input=documented("c"))
    assert prints_black_wins(program)
