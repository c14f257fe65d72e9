"""`flipdrop bench`. Figures must be consistent, but no test depends on their size."""

import json
import os
import statistics
import signal
import subprocess
from pathlib import Path

import pytest

from harness.records.benchmarks import load_results

BRIEFLY = ("--time", "0.01")
# Old builds compare their digests with ours. A change here needs a new workload version.
DIGESTS = json.loads(Path(__file__).with_name("workload_digests.json").read_text())


@pytest.fixture(scope="module")
def bench(flipdrop):
    def run(*arguments, **options):
        done = flipdrop("bench", *arguments, *BRIEFLY, "--json", "-", **options)
        return json.loads(done.stdout)["benchmarks"]

    return run


@pytest.fixture(scope="module")
def whole_run(flipdrop, tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "all.json"
    return flipdrop("bench", *BRIEFLY, "--json", path).stdout, path


def test_every_workload_runs_on_every_backend(flipdrop, whole_run, backends):
    table, path = whole_run
    workloads = flipdrop("bench", "--list").stdout.split()
    names = {f"{workload}/{backend}" for workload in workloads for backend in backends}
    names |= {f"{workload}/reference" for workload in workloads}
    names |= {"blocks.solve:50-scatter/ceiling", "blocks.solve:50-chain/ceiling"}
    assert {benchmark.name for benchmark in load_results(path).benchmarks} == names
    assert {"/".join(line.split()[:2]) for line in table.splitlines() if "%" in line} == names
    assert os.listdir(path.parent) == [path.name]


def test_rows_have_google_benchmarks_layout(whole_run):
    record = json.loads(whole_run[1].read_text())
    assert record["context"]["caches"] == []
    assert all(record["context"][key] for key in ("processor", "compiler", "flags", "commit"))
    for row in record["benchmarks"]:
        assert row["time_unit"] == "ns" and len(row["samples"]) >= 5
        assert min(row["real_time"], row["cpu_time"], row["iterations"]) > 0
        median = statistics.median(row["samples"])
        assert row["items_per_second"] == pytest.approx(1e9 / median, rel=1e-4)


def test_inputs_and_answers_are_those_of_their_versions(whole_run):
    found = {
        (each.workload, f"{each.workload_version} {each.input_digest} {each.output_digest}")
        for each in load_results(whole_run[1]).benchmarks
    }
    assert found == set(DIGESTS.items())


def test_the_seed_changes_the_input(bench):
    (row,) = bench("othello6.moves", "--backend", "auto", "--seed", 2**64 - 1)
    assert row["input_digest"] not in DIGESTS["othello6.moves"]


@pytest.mark.parametrize("length", [1, 100, 10000])
def test_batch_sets_the_length_of_calls(bench, length):
    (row,) = bench("othello6.flips", "--backend", "portable", "--batch", length)
    assert row["batch"] == length and row["iterations"] % length == 0


def test_sweeps(flipdrop, bench):
    rows = bench("blocks.solve:50-chain", "--backend", "portable", "--sweep", "all")
    points = {"threads": [], "batch": [], "side": []}
    for row in rows[1:]:
        axis, value = row["sweep"]["axis"], row["sweep"]["value"]
        assert row["name"] == f"blocks.solve:50-chain/portable/{axis}:{value}"
        if axis == "side":
            assert round(row["bytes_per_second"] / row["items_per_second"]) == value * value
        else:
            assert row[axis] == value
        points[axis].append(value)
    processors = json.loads(flipdrop("bench", "--worker", 1).stdout)["context"]["num_cpus"]
    assert points["threads"][0] == 1 and points["threads"][-1] == processors
    assert points["batch"] == [1, 4, 16, 64, 256]
    assert points["side"] == [5, 10, 20, 30, 40, 50]


@pytest.mark.parametrize(
    "record, options, workload",
    [
        ("f5d6c3\n", [], "othello8.replay:input"),
        ("e4e5\n", ["--size", 6], "othello6.replay:input"),
        ("2\n4 5\n5 5\n", [], "othello6.replay:input"),
        ("[[1,0,0],[1,1,1]]\n", [], "blocks.solve:input"),
        ("3\n1 0 0\n1 1 1\n0 0 0\n\n", [], "blocks.solve:input"),
    ],
)
def test_input_times_the_users_own(bench, record, options, workload):
    (row,) = bench("--input", "-", "--backend", "auto", *options, stdin=record * 1500)
    assert (row["workload"], row["batch"]) == (workload, 1500)


def test_a_misshapen_board_is_named_and_left_out(flipdrop):
    boards = "[[1,0,0],[1,1,1]]\n[[2,2],[2,2]]\n"
    done = flipdrop("bench", "--input", "-", *BRIEFLY, stdin=boards, status=1)
    assert "-:2:1: block 2 is not a J, L or T" in done.stderr


def test_a_bad_record_is_named_and_left_out(flipdrop, tmp_path):
    (tmp_path / "games.txt").write_text("f5d6c3\nf5a1\nf5f6\n")
    done = flipdrop("bench", "--input", tmp_path / "games.txt", *BRIEFLY, "--json", "-", status=1)
    assert "games.txt:2:3: move 2 (a1) flips nothing" in done.stderr
    assert "too few games (2)" in done.stderr
    assert {row["batch"] for row in json.loads(done.stdout)["benchmarks"]} == {2}


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["othello8.moves", "chess"], "no workload matches 'chess'"),
        (["--backend", "abacus"], "abacus"),
        (["othello8.moves", "--backend", "ceiling"], "none of the chosen backends"),
        (["--time", "0"], "--time"),
        (["--batch", "0"], "--batch"),
        (["--sweep", "floor"], "--sweep"),
        (["--size", "6"], "--size goes with --input"),
        (["--worker", "99"], "--worker"),
        (["--json", "/no/such/folder/r.json"], "/no/such/folder/r.json: No such file"),
        (["--json", "/"], "Is a directory"),
        (["--input", "/no/such/file"], "/no/such/file: No such file"),
        (["--input", "/"], "Is a directory"),
        (["--input", "/dev/null"], "holds no legal game"),
    ],
)
def test_trouble_comes_before_any_timing(flipdrop, arguments, message):
    done = flipdrop("bench", *arguments, status=2)
    assert message in done.stderr and done.stdout == ""


def test_a_full_disk_is_reported(flipdrop):
    done = flipdrop("bench", "othello6.moves", *BRIEFLY, "--json", "/dev/full", status=2)
    assert "/dev/full: No space left" in done.stderr


def test_the_worker_speaks_version_1(flipdrop):
    requests = "prepare othello8.moves/portable\nrun 3\n"
    done = flipdrop("bench", "--worker", 1, "--backend", "portable", stdin=requests)
    greeting, prepared, ran = map(json.loads, done.stdout.splitlines())
    assert (greeting["format"], greeting["format_version"]) == ("flipdrop-worker", 1)
    assert [row["workload"] for row in greeting["benchmarks"]] == list(DIGESTS)
    assert DIGESTS["othello8.moves"] == f"1 {prepared['input_digest']} {ran['output_digest']}"
    assert ran["items"] == 3 * 8192 and ran["time"] > 0


@pytest.mark.parametrize("request_line", ["run 1", "prepare chess", "dance"])
def test_the_worker_refuses_a_bad_request(flipdrop, request_line):
    assert "the worker" in flipdrop("bench", "--worker", 1, stdin=request_line, status=2).stderr


def test_a_build_agrees_with_itself(flipdrop, build):
    program = build / "flipdrop"
    workloads = {"othello8.moves", "othello6.playout", "blocks.solve:50-chain"}
    options = "--time", "1e-9", "--threshold", 50, "--json", "-"
    done = flipdrop("compare", program, program, *workloads, *options)
    rows = json.loads(done.stdout)["benchmarks"]
    assert {row["name"].split("/")[0] for row in rows} == workloads
    assert {row["verdict"] for row in rows} <= {"inconclusive", "unchanged"}


# Each is right at first and goes wrong on its fourth call, after the warm-up.
FAULTS = {
    "wrong": "legal[count - 1] ^= 1; return error;",
    "refusing": "return FLIPDROP_ERROR_ARGUMENT;",
    "idle": "memcpy(legal, before, sizeof before); return error;",
}
FAULTY_MOVES = """
#include <flipdrop.h>
#include <string.h>
__typeof__(flipdrop_othello_moves) __real_flipdrop_othello_moves;
flipdrop_error __wrap_flipdrop_othello_moves(flipdrop_engine *engine, int size,
    const uint64_t *mover, const uint64_t *opponent, uint64_t *legal, size_t count)
{
    static int calls;
    uint64_t before[8];
    memcpy(before, legal, sizeof before);
    int error = __real_flipdrop_othello_moves(engine, size, mover, opponent, legal, count);
    if (++calls < 4)
        return error;
    %s
}
"""


@pytest.fixture(scope="module")
def relink(root, build, tmp_path_factory):
    """Links the bench's objects once more, with a function of ours in the place of one."""

    def link(function, source):
        folder = tmp_path_factory.mktemp("relinked")
        (folder / "fault.c").write_text(source)
        libraries = f"LDLIBS=-Iengine/include {folder}/fault.c -Wl,--wrap={function}"
        variables = [f"BUILD={os.path.relpath(build, root)}", f"HELPERS={folder}", libraries]
        subprocess.run(["make", "-s", *variables, folder / "flipdrop-bench"], cwd=root, check=True)
        return folder / "flipdrop-bench"

    return link


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_backend_posts_no_figure(relink, tmp_path, fault):
    program = relink("flipdrop_othello_moves", FAULTY_MOVES % FAULTS[fault])
    options = ["--backend", "portable", "--backend", "reference", "--json", tmp_path / "r.json"]
    done = subprocess.run([program, "othello8.moves", *BRIEFLY, *options], capture_output=True)
    assert done.returncode == 1 and b"othello8.moves/portable is wrong" in done.stderr
    (row,) = (line for line in done.stdout.splitlines() if b" portable " in line)
    assert b"WRONG" in row and b"/s" not in row
    results = load_results(tmp_path / "r.json")
    assert [benchmark.backend for benchmark in results.benchmarks] == ["reference"]
    assert list(results.wrong) == ["othello8.moves/portable"]


def test_json_is_valid_whatever_a_name_holds(relink):
    name = r"\"\\\n\001\303\251\377\300\200\355\240\200\342\202"
    program = relink(
        "uname",
        "#include <string.h>\n#include <sys/utsname.h>\n"
        f'int __wrap_uname(struct utsname *u) {{ strcpy(u->nodename, "{name}"); return 0; }}',
    )
    greeting = subprocess.run([program, "--worker", "1"], input=b"", capture_output=True).stdout
    assert json.loads(greeting.decode())["context"]["host_name"] == '"\\\n\x01\xe9' + "\ufffd" * 8


def test_a_stopped_run_saves_what_it_has_timed(build, tmp_path):
    command = [build / "flipdrop", "bench", "othello?.moves", "blocks.*", "--time", "6"]
    with subprocess.Popen([*command, "--json", tmp_path / "r.json"], stdout=subprocess.PIPE) as run:
        next(line for line in run.stdout if line.startswith(b"othello6.moves"))
        run.terminate()
        run.stdout.read()
    saved = json.loads((tmp_path / "r.json").read_text())
    assert run.returncode == -signal.SIGTERM and saved["benchmarks"]
    assert saved["skipped"][-1]["reason"] == "the run was stopped before it"
