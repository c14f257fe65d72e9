"""--candidate: right code is never accused, and wrong code is caught and never timed."""

import json
import os
import re
import resource
import subprocess
from pathlib import Path

import pytest

from candidates import BLOCKS, EXAMPLE, FLIPS_OF, HEAD, SIX_IN_A_ROW, TESTS, flips, passed

FLIPS_BATCH = """
void candidate_othello8_flips_batch(const uint64_t *mover, const uint64_t *opponent,
                                    const uint8_t *squares, uint64_t *flips, size_t count)
{
    for (size_t i = 0; i < COUNT; i++)
        flips[i] = walk_flips(8, mover[i], opponent[i], squares[i]);
}
"""

# It stops the process if it is asked anything that a candidate is promised not to be.
WARY_BATCHES = """
static void require_centre(uint64_t mover, uint64_t opponent)
{
    if (mover & opponent || (mover | opponent) & ~0x3f3f3f3f3f3f || ~(mover | opponent) & 0xc0c0000)
        abort();
}
void candidate_othello6_moves_batch(const uint64_t *mover, const uint64_t *opponent,
                                    uint64_t *legal, size_t count)
{
    if (count == 0)
        abort();
    for (size_t i = 0; i < count; i++) {
        require_centre(mover[i], opponent[i]);
        legal[i] = walk_moves(6, mover[i], opponent[i]);
    }
}
void candidate_othello6_flips_batch(const uint64_t *mover, const uint64_t *opponent,
                                    const uint8_t *squares, uint64_t *flips, size_t count)
{
    if (count == 0)
        abort();
    for (size_t i = 0; i < count; i++) {
        require_centre(mover[i], opponent[i]);
        if (squares[i] > 63 || !((0x3f3f3f3f3f3f & ~(mover[i] | opponent[i])) >> squares[i] & 1))
            abort();
        flips[i] = walk_flips(6, mover[i], opponent[i], squares[i]) | SPOILT;
    }
}
"""


@pytest.fixture(scope="session")
def flipdrop(flipdrop):
    """The bulk stage has tests of its own, and here gets no time unless a test gives it some."""

    def run(command, *arguments, **options):
        return flipdrop(command, *["--time", 0] * (command == "check"), *arguments, **options)

    return run


def discs(report):
    return sum(len(re.findall("[XO]", row)) for row in re.findall(r"(?m)^[1-8] .*", report))


def operations(size):
    names = ("moves", "flips", "step", "replay", "playout", "rollout_scores", "rollout_games")
    names += ("perft",)
    return [f"othello{size}.{name}" for name in names]


def test_the_example_is_right_in_all_that_is_derived(flipdrop):
    assert passed(flipdrop("check", "--candidate", EXAMPLE, "--time", 0.3).stdout) == operations(8)


def test_batches_are_right_and_get_only_what_was_promised(flipdrop, candidate):
    mine = candidate(HEAD + WARY_BATCHES.replace("SPOILT", "0"))
    assert passed(flipdrop("check", "othello6.*", *mine, "--time", 0.5).stdout) == operations(6)


def test_promises_hold_even_after_wrong_answers(flipdrop, candidate):
    mine = candidate(HEAD + WARY_BATCHES.replace("SPOILT", "~mover[i]"))
    report = flipdrop("check", "othello6.step", "othello6.perft", *mine, status=1).stdout
    assert report.count("divergence on candidate") == 2


def test_cpp20_and_c_in_several_files_with_an_init(flipdrop, candidate, folder):
    cpp = f"""{HEAD}#include <bit>
        #include <iostream>
        #include <vector>
        static std::vector<int> sizes;
        void candidate_init() {{ sizes.push_back(std::popcount(255u)); std::cout << "ready"; }}
        {FLIPS_OF} {{ return walk_flips(sizes.back() * sizes.size(), mover, opponent, square); }}
        int main() {{ return 3; }}"""
    both = *candidate(cpp, "mine.cpp"), *candidate(BLOCKS, "blocks.c")
    before = sorted(folder.parent.rglob("*"))
    report = flipdrop("check", *both, "--time", 0.2).stdout
    assert passed(report) == ["othello8.flips", "blocks.solve"] and "ready" not in report
    assert sorted(folder.parent.rglob("*")) == before


def test_a_shared_library_whatever_its_soname(flipdrop, candidate, folder):
    library = folder / "lib mine.so"
    for fault, status in (("", 0), (SIX_IN_A_ROW, 1)):
        source = candidate(fault + flips())[1]
        options = ["-O2", "-shared", "-fPIC", "-Wl,-soname,libother.so.7"]
        include = f"-I{TESTS.parent / 'engine/include'}"
        subprocess.run(["cc", *options, include, source, "-o", library], check=True)
        flipdrop("check", f"--candidate={library}", status=status)


@pytest.mark.parametrize("compiler, name", [("gcc", "a.c"), ("gcc", "a.cpp"), ("clang", "a.cpp")])
def test_kernels_are_inlined_across_files(flipdrop, candidate, monkeypatch, compiler, name):
    monkeypatch.setenv("CC", compiler)
    inner = HEAD + "uint64_t inner(uint64_t a, uint64_t b, int c) { return walk_flips(8,a,b,c); }"
    outer = HEAD + 'extern "C" ' * name.endswith("cpp") + "uint64_t inner(uint64_t, uint64_t, int);"
    outer += f"{FLIPS_OF} {{ return inner(mover, opponent, square); }}"
    monkeypatch.setenv("LDFLAGS", "-Wl,-Map=map")
    done = flipdrop("check", "--list", *candidate(outer, name), *candidate(inner, "inner.c"))
    linked = Path("map").read_text().partition("memory map")[2]
    functions = set(re.findall(r"\.text\.(\w+)", linked))
    assert "flipdrop_flips_loop8" in " ".join(functions) and not done.stderr
    assert not {"inner", "candidate_othello8_flips"} & functions


def test_compilers_that_cannot_inline_each_other_still_work(flipdrop, candidate, monkeypatch):
    monkeypatch.setenv("CC", "clang")
    monkeypatch.setenv("CXX", "g++")
    vector_call = "int __vectorcall same(int a) { return a; }\n"
    files = *candidate(vector_call + flips("square = same(square)")), *candidate("", "other.cpp")
    done = flipdrop("check", *files)
    assert passed(done.stdout) == ["othello8.flips"] and "not inlined" in done.stderr


@pytest.mark.parametrize(
    "misses, most_discs",
    [("square % 8 == 7 && down == -1 && right == 0", 6), ("__builtin_popcountll(run) == 6", 11)],
    ids=["one direction on one edge", "six in a row"],
)
def test_a_rare_fault_is_shown_once_and_small(flipdrop, candidate, reproduce, misses, most_discs):
    moves = "uint64_t candidate_othello8_moves(uint64_t a, uint64_t b) {return walk_moves(8,a,b);}"
    files = *candidate(f"#define MISSES {misses}\n{flips()}"), *candidate(HEAD + moves, "moves.c")
    report = flipdrop("check", *files, status=1).stdout
    assert re.findall(r"FAIL +(.*)", report) == ["othello8.flips: divergence on candidate"]
    assert 4 < discs(report) <= most_discs
    assert "divergence on candidate" in reproduce(report)


def test_a_block_fault_is_caught_and_flags_are_reproduced(
    flipdrop, candidate, reproduce, monkeypatch
):
    monkeypatch.setenv("CPPFLAGS", "'-DTOP_ROW=(0 + 1)'")
    report = flipdrop("check", *candidate(BLOCKS), status=1).stdout
    assert "blocks.solve: divergence on candidate" in report
    assert re.search(r"(?m)^ +1 2 3 4$", report), "the smallest board has four columns"
    assert "divergence" in reproduce(report)


def test_a_solver_that_keeps_state_is_caught(flipdrop, candidate):
    stateful = BLOCKS.replace("int removed = 0;", "static int removed;")
    assert "case 2 of 2" in flipdrop("check", *candidate(stateful), status=1).stdout


def test_a_batch_that_skips_its_tail_is_caught(flipdrop, candidate):
    mine = candidate(HEAD + FLIPS_BATCH.replace("COUNT", "(count > 8 ? count / 4 * 4 : count)"))
    assert "of 9:" in flipdrop("check", *mine, status=1).stdout


def test_a_right_batch_does_not_hide_a_wrong_single(flipdrop, candidate):
    mine = candidate(flips("if (square == 63) return 0") + FLIPS_BATCH.replace("COUNT", "count"))
    assert "divergence on candidate-single" in flipdrop("check", *mine, status=1).stdout


def test_a_changed_header_is_noticed_and_nothing_else_rebuilds(
    flipdrop, candidate, folder, monkeypatch
):
    log, compiler = folder.parent / "log", folder.parent / "compiler"
    compiler.write_text(f'#!/bin/sh\necho "$*" >>{log}\nexec cc "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))
    mine = candidate(flips())
    flipdrop("check", "--list", *mine)
    log.write_text("")
    flipdrop("check", *mine)
    assert " -o " not in log.read_text()
    header, written = folder / "walk.h", (folder / "walk.h").stat()
    header.write_text(header.read_text().replace("MISSES 0", "MISSES 1"))
    os.utime(header, ns=(written.st_atime_ns, written.st_mtime_ns))
    flipdrop("check", *mine, status=1)
    assert log.read_text().count(" -c ") == 1


def test_linker_variables_and_a_changed_archive(flipdrop, candidate, folder, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-DASKED=size_of_board")
    monkeypatch.setenv("LDFLAGS", "-L.")
    mine = candidate(flips("int ASKED(void); if (ASKED() != 8) return 0"))
    assert "does not link" in flipdrop("check", *mine, status=2).stderr
    monkeypatch.setenv("LDLIBS", "-lsize")
    for size, status in ((8, 0), (7, 1)):
        Path("size.c").write_text(f"int size_of_board(void) {{ return {size}; }}")
        subprocess.run("cc -fPIC -c size.c && ar rcs libsize.a size.o", shell=True, check=True)
        flipdrop("check", *mine, status=status)


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.c", "\nint broken(", r"a\.c does not compile with cc:\n(?s:.*)a\.c:2:"),
        ("a.c", "", "none of a candidate's functions is defined"),
        ("a.c", f"#include <stdint.h>\nstatic {FLIPS_OF} {{ return 0; }}", "neither\nstatic nor"),
        ("a.c", "int candidate_block_solve(void) { return 0; }", "mean candidate_blocks_solve?"),
        ("a.cpp", f"#include <stdint.h>\n{FLIPS_OF} {{ return 0; }}", 'Put extern "C" before'),
        ("a.cpp", flips() + "int candidate_init(int) { return 0; }", r"init has C\+\+ linkage"),
        ("a.h", "", r"a\.h: a candidate is C"),
        ("a.c", flips() + "void candidate_otehllo8_mvoes(void) {}", "mean candidate_othello8_mov"),
        ("a.cpp", flips() + "void Candidate_Init() {}", "mean candidate_init"),
        ("a.c", "void candidate_blocks_solve(void) {}\nstatic void candidate_init(void) {}",
         "candidate_init is static or inline"),
    ],
    ids=["error", "empty", "static", "misspelt", "mangled", "partly mangled", "header",
         "two swaps", "misspelt and mangled", "partly static"],
)
def test_unusable_files_are_explained(flipdrop, candidate, name, text, message):
    done = flipdrop("check", *candidate(text, name), status=2)
    assert re.search(message, done.stderr) and not done.stdout


def test_bad_arguments_are_explained(flipdrop, candidate, monkeypatch):
    mine = candidate(flips())
    assert "gone.c: No such file" in flipdrop("bench", "--candidate", "gone.c", status=2).stderr
    assert "--candidate" in flipdrop("check", "--candidate", status=2).stderr
    assert "lacks blocks" in flipdrop("check", "blocks.solve", *mine, status=2).stderr
    assert "candidate" in flipdrop("bench", "blocks.solve", *mine, status=2).stderr
    assert "repeat it before each" in flipdrop("check", *mine, mine[1], status=2).stderr
    assert "would not be tested" in flipdrop("check", *mine, "--backend=auto", status=2).stderr
    assert "two of one kind" in flipdrop("compare", mine[1], "old.json", status=2).stderr
    monkeypatch.setenv("CC", "no-such-cc")
    assert "no-such-cc is not installed" in flipdrop("check", *mine, status=2).stderr


@pytest.mark.parametrize(
    "text, message",
    [
        (flips("if (square == 63) *(volatile int *)8 = 0"), "crash on candidate\nSegmentation"),
        (flips("if (square == 63) exit(0)"), "crash on candidate\nexited with status 0"),
        (flips("while (*(volatile int *)&square == 63) {}"), "hang on candidate"),
        (flips() + "void candidate_init(void) { abort(); }", "crashed (Aborted) in candidate_init"),
        (flips() + "void candidate_init(void) { while (1) {} }", "hung in candidate_init"),
    ],
    ids=["crash", "exit", "hang", "crash at the start", "hang at the start"],
)
def test_crashes_and_hangs_are_told_apart(flipdrop, candidate, text, message):
    limit = ("--time-limit", 0.5) if "while" in text else ()
    done = flipdrop("check", *candidate(text), *limit, status=1)
    assert message in done.stdout + done.stderr


def test_bench_times_a_right_candidate_beside_the_backends(flipdrop, candidate, backends):
    mine = candidate(flips() + FLIPS_BATCH.replace("COUNT", "count"))
    rows = json.loads(flipdrop("bench", *mine, "--time", 0.1, "--json", "-").stdout)["benchmarks"]
    contenders = ["candidate", "candidate-single", *backends]
    assert [row["name"] for row in rows] == [f"othello8.flips/{name}" for name in contenders]


def test_a_wrong_candidate_gets_no_figure(flipdrop, candidate):
    right, wrong = candidate(flips(), "right.c"), candidate(SIX_IN_A_ROW + flips(), "wrong.c")
    for command in (("bench", *wrong), ("compare", right[1], wrong[1])):
        done = flipdrop(*command, "--json", "saved.json", status=1)
        assert "divergence" in done.stderr and "wrong.c fails its check" in done.stderr
        assert not done.stdout and not Path("saved.json").exists()


def test_a_crash_under_the_benchmark_alone_is_named(flipdrop, candidate):
    under_bench = 'strstr(program_invocation_name, "flipdrop-bench")'
    head = "#define _GNU_SOURCE\n#include <errno.h>\n#include <string.h>\n"
    done = flipdrop("bench", *candidate(head + flips(f"if ({under_bench}) abort()")), status=1)
    assert "othello8.flips/candidate crashed (Aborted) while it was being timed" in done.stderr


@pytest.mark.parametrize("ending", ["_exit(0)", "exit(0)", "quick_exit(0)"])
def test_an_exit_under_the_benchmark_is_no_pass(flipdrop, candidate, ending):
    head = "#define _GNU_SOURCE\n#include <errno.h>\n#include <string.h>\n#include <unistd.h>\n"
    mine = candidate(head + flips(f'if (strstr(program_invocation_name, "-bench")) {ending}'))
    done = flipdrop("bench", *mine, "--json", "saved.json", status=1)
    assert "flips/candidate exited with status 0 while it was being timed" in done.stderr
    assert not Path("saved.json").exists()


def test_compare_times_two_candidates_in_pairs(flipdrop, candidate):
    old, new = candidate(flips(), "old.c")[1], candidate(flips(), "new.cpp")[1]
    options = ("--time", 0.5, "--threshold", 1000, "--json", "-")
    comparison = json.loads(flipdrop("compare", old, new, *options).stdout)
    [row] = comparison["benchmarks"]
    assert row["name"] == "othello8.flips/candidate" and row["pairs"] > 0


def fuzz(flipdrop, *options, fuzzer="libfuzzer", seconds=1, status=0):
    done = flipdrop("fuzz", *options, "--fuzzer", fuzzer, "--time", seconds, status=status)
    return done.stdout, json.loads(Path("campaign/campaign.json").read_text())


@pytest.mark.parametrize("fuzzer", ["libfuzzer", "afl"])
def test_fuzzers_catch_a_rare_fault(flipdrop, candidate, reproduce, fuzzer):
    mine = candidate(SIX_IN_A_ROW + flips())
    report, campaign = fuzz(flipdrop, *mine, "--jobs", 1, fuzzer=fuzzer, seconds=60, status=1)
    [finding] = campaign["findings"]
    assert (finding["kind"], finding["backend"]) == ("divergence", "candidate")
    assert "divergence on candidate" in reproduce(report)


@pytest.mark.parametrize("fuzzer", ["libfuzzer", "afl"])
@pytest.mark.parametrize("ending", ["exit(1)", "_exit(0)"])
def test_an_exit_is_a_crash_under_each_fuzzer(flipdrop, candidate, fuzzer, ending):
    mine = candidate("#include <unistd.h>\n" + flips(f"if (square >= 32) {ending}"))
    _, campaign = fuzz(flipdrop, *mine, "--jobs", 1, fuzzer=fuzzer, seconds=60, status=1)
    assert [finding["kind"] for finding in campaign["findings"]] == ["crash"]


def test_a_crash_that_libfuzzer_does_not_see_is_still_a_finding(flipdrop, candidate):
    unseen = flips("if (square >= 32) syscall(SYS_exit_group, 1)")
    mine = candidate("#include <sys/syscall.h>\n#include <unistd.h>\n" + unseen)
    _, campaign = fuzz(flipdrop, *mine, "--jobs", 1, seconds=60, status=1)
    assert [finding["kind"] for finding in campaign["findings"]] == ["crash"]


@pytest.mark.parametrize("command", [["check", "--sanitize", "address"], ["fuzz"]])
def test_a_sanitizer_that_cannot_start_blames_nobody(flipdrop, candidate, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    done = flipdrop(*command, *candidate(flips()), status=2, preexec_fn=limit)
    assert "the sanitizers cannot start here" in done.stderr


def test_right_cpp_is_not_accused_by_either_fuzzer(flipdrop, candidate):
    unusual = "static Base *kept = new Derived; try { kept->fail(); } catch (int) {}"
    classes = "struct Base { virtual void fail() = 0; };\n"
    classes += "struct Derived : Base { void fail() override { throw 1; } };\n"
    _, campaign = fuzz(flipdrop, *candidate(classes + flips(unusual), "a.cpp"), fuzzer="both")
    assert campaign["backends"] == ["candidate"]
    assert {row["fuzzer"] for row in campaign["targets"] if row["runs"]} == {"libfuzzer", "afl"}


def test_undefined_behaviour_is_told_from_a_wrong_answer(flipdrop, candidate, reproduce):
    mine = candidate(flips("volatile uint64_t unused = mover << (square + 1)"))
    report, _ = fuzz(flipdrop, *mine, "--jobs", 1, seconds=60, status=1)
    assert "shift exponent 64" in report and "undefined behaviour, not a wrong answer" in report
    assert "shift exponent 64" in reproduce(report)
    fuzz(flipdrop, *mine, "--sanitize", "address")


def test_an_instrumented_build_that_cannot_start_is_explained(flipdrop, candidate):
    shifts = "void candidate_init(void) { volatile int by = 32; by = 1 << by; }"
    done = flipdrop("check", *candidate(flips() + shifts), "--sanitize", "all", status=1)
    assert "by a sanitizer (see --sanitize) in candidate_init" in done.stderr
    # Only the build for timing is optimised enough to drop this function.
    unused = "extern int absent; int unused(void) { return absent; } int (*kept)(void) = unused;"
    mine = candidate(flips() + unused)
    done = flipdrop("fuzz", *mine, "--fuzzer", "libfuzzer", status=2)
    assert "cannot be loaded: undefined symbol: absent" in done.stderr


def test_a_read_past_a_batch_needs_a_sanitizer(flipdrop, candidate):
    peek = "((volatile uint8_t)((const volatile uint8_t *)squares)[count] & 0) + count"
    mine = candidate(HEAD + FLIPS_BATCH.replace("COUNT", peek))
    report = flipdrop("check", *mine, "--sanitize", "address", status=1).stdout
    assert "heap-buffer-overflow" in report
    flipdrop("check", *mine, "--sanitize", "none")
