"""flipdrop.toml in place of --candidate."""

import json
import os
import platform
import subprocess

import pytest
from projects import LIBRARY, SOURCES, commit, small_project, write

VARIANTS = '[variants]\nplain = []\nslow = ["-DSLOW"]\n'
ONE_WRONG = '[variants]\nplain = []\nodd = ["-DWRONG=board>>63"]\n'
QUICK = "--time", 0


@pytest.mark.parametrize("settings, message", [
    ("", "the line [candidate]"),
    ("[candidate\n", "line 1"),
    ('sources = ["wrap.c"]\n', "sources belongs under a line [candidate]"),
    ('[candidate]\nsource = ["wrap.c"]\n', "'candidate.source'; did you mean sources?"),
    (SOURCES + "[variant]\n", "did you mean variants?"),
    ('[candidate]\nsources = "wrap.c"\n', "candidate.sources must be a list"),
    ('[candidate]\nsources = ["wrap.c", 3]\n', "candidate.sources[1] must be a string"),
    ('[candidate]\nsources = ["wrap.c", "src/*.c"]\n', "'src/*.c' matches no file"),
    ('[candidate]\nsources = ["wrap.c", "src/*"]\n', "src/low.h: a candidate is C"),
    (SOURCES + 'build = "make"\n', "not both"),
    (SOURCES + 'corpus = "typo"\n', "there is no folder typo"),
    (SOURCES + '[variants]\ncorpus = "c"\n', "move it up"),
    (SOURCES + '[variants]\n"a b" = []\n', "a name is 1 to 40"),
    (SOURCES + '[variants]\nbad = ["-DWRONG=+"]\n', "variant bad: wrap.c does not compile"),
    ('[candidate]\nbuild = "make"\n', "build needs library"),
    ('[candidate]\nbuild = "echo no luck; exit 3"\nlibrary = "a.so"\n', "status 3\nno luck"),
    ('[candidate]\nbuild = "true"\nlibrary = "a.so"\n', "did not make a.so"),
])
def test_a_fault_in_the_file_is_named(flipdrop, tmp_path, settings, message):
    said = flipdrop("check", status=2, cwd=small_project(tmp_path, settings)).stderr
    assert "flipdrop: flipdrop.toml" in said and message in said


def test_a_variant_cannot_take_one_of_our_names(flipdrop, backends, tmp_path):
    for name in (*backends, "candidate"):
        small_project(tmp_path, f"{SOURCES}[variants]\n{name} = []\n")
        assert f"variants.{name}: " in flipdrop("bench", status=2, cwd=tmp_path).stderr


def test_variants_are_ranked_and_results_name_the_users_build(flipdrop, tmp_path):
    small_project(tmp_path, "\ufeff" + (SOURCES + VARIANTS).replace("\n", "\r\n"))
    head = commit(tmp_path)
    done = flipdrop("bench", "--time", 0.1, "--json", "r.json", cwd=tmp_path)
    assert "Read flipdrop.toml" in done.stderr and "#3" in done.stdout
    results = json.loads((tmp_path / "r.json").read_text())
    names = {row["name"] for row in results["benchmarks"]}
    assert names == {f"pair.low/{name}" for name in ("fast-plain", "fast-slow", "reference")}
    context = results["context"]
    assert context["commit"] == head and context["flags"].endswith("-Isrc; slow adds -DSLOW")


@pytest.mark.parametrize("settings", [SOURCES, LIBRARY], ids=["sources", "one soname"])
def test_only_the_wrong_variant_is_blamed_and_its_command_repeats_it(
    flipdrop, build, tmp_path, settings
):
    settings = settings.format(include=build / "include") + ONE_WRONG
    folder = small_project(tmp_path / "it's", settings)
    done = flipdrop("check", *QUICK, "--keep-going", "--json", "-", status=1, cwd=folder)
    record = json.loads(done.stdout)
    statuses = {row["backend"]: row["status"] for row in record["targets"]}
    assert statuses == {"fast-plain": "passed", "fast-odd": "failed"}
    command = record["findings"][0]["report"].strip().splitlines()[-1]
    variables = {**os.environ, "PATH": f"{build / 'bin'}:{os.environ['PATH']}"}
    again = subprocess.run(command, shell=True, cwd="/", env=variables, capture_output=True)
    assert again.returncode == 1 and b"divergence on fast-odd" in again.stdout


def test_a_build_that_ignores_the_variants_is_refused(flipdrop, build, tmp_path):
    settings = LIBRARY.format(include=build / "include").replace('.so"\nlib', '.so; true"\nlib')
    small_project(tmp_path, settings + ONE_WRONG)
    assert "the very same libmine.so" in flipdrop("check", status=2, cwd=tmp_path).stderr


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flag is for x86")
def test_a_variant_for_another_processor_is_named_and_not_run(flipdrop, tmp_path):
    none_has_both = '["-mavx512f", "-mxop"]'
    small_project(tmp_path, f"{SOURCES}[variants]\nplain = []\nphi = {none_has_both}\n")
    done = flipdrop("check", *QUICK, cwd=tmp_path)
    assert "the variant phi is not run" in done.stderr and "fast-phi" not in done.stdout


def test_every_variant_is_proved(flipdrop, tmp_path):
    folder = small_project(tmp_path / "engine", SOURCES + ONE_WRONG)
    flipdrop("prove", "--candidate=engine/flipdrop.toml", "--json=p", status=1, cwd=folder.parent)
    claims = json.loads((tmp_path / "p").read_text())["claims"]
    assert [(c["backend"], c["status"]) for c in claims] == [
        ("fast-plain", "proved"), ("fast-odd", "refuted")
    ]


def test_a_finding_that_is_kept_is_replayed(flipdrop, tmp_path):
    needle = '[variants]\nplain = []\nodd = ["-DWRONG=board==0x9a3c51e7d2b8"]\n'
    small_project(tmp_path, f'{SOURCES}corpus = "kept"\n{needle}')
    (tmp_path / "kept").mkdir()
    flipdrop("check", *QUICK, cwd=tmp_path)
    flipdrop("fuzz", "--fuzzer", "libfuzzer", "--time", 60, "--jobs", 1, status=1, cwd=tmp_path)
    flipdrop("corpus", "add", *tmp_path.glob("campaign/findings/*"), cwd=tmp_path)
    assert "divergence on fast-odd" in flipdrop("check", *QUICK, status=1, cwd=tmp_path).stdout


def test_missing_symbols_are_named_together(flipdrop, tmp_path):
    names = [f"absent{number:02}" for number in range(70)]
    source = f"""extern unsigned long {', '.join(names)};
        unsigned long candidate_othello8_moves(void) {{ return {' + '.join(names)}; }}"""
    library = '[candidate]\nbuild = "cc -shared -fPIC wrap.c -o a.so"\nlibrary = "a.so"\n'
    for settings in SOURCES, library:
        write(tmp_path, {"wrap.c": source, "flipdrop.toml": settings})
        assert ", ".join(names) in flipdrop("check", status=2, cwd=tmp_path).stderr


def test_a_worker_times_flipdrop_itself_even_in_a_project(flipdrop, tmp_path):
    greeting = flipdrop("bench", "--worker", 1, cwd=small_project(tmp_path)).stdout
    assert "othello8.moves/portable" in greeting and "pair.low" not in greeting
