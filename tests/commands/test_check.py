import pytest


def test_every_target_passes_on_every_backend(flipdrop, backends):
    targets = flipdrop("check", "--list").stdout.split()
    heading, *rows, summary = flipdrop("check", "--threads", 3, "--time", 1).stdout.splitlines()
    tested, _, skipped = heading.partition(";")
    assert tested.split()[1:] == [name for name in backends if name != "reference"]
    assert all(name in tested + skipped for name in ("portable", "avx2", "avx512", "neon"))
    assert [row.split()[:2] for row in rows] == [["ok", name] for name in targets]
    assert summary == f"{len(targets)} of {len(targets)} targets passed."


def test_patterns_choose_targets(flipdrop):
    listed = flipdrop("check", "--list", "*.flips", "blocks.solve").stdout.split()
    assert listed == ["othello6.flips", "othello8.flips", "blocks.solve"]


def test_another_corpus_is_replayed(flipdrop, tmp_path):
    def inputs_run():
        done = flipdrop("check", "blocks.generate", "--corpus", tmp_path)
        return int(done.stdout.splitlines()[1].split()[2])

    assert "no target's folder" in flipdrop("check", "--corpus", tmp_path, status=2).stderr
    (tmp_path / "blocks.generate").mkdir()
    before = inputs_run()
    (tmp_path / "blocks.generate" / "mine").write_bytes(b"\x02\x09\x08")
    assert inputs_run() == before + 1
    other = flipdrop("check", "blocks.solve", "--corpus", tmp_path, status=2)
    assert "none of it would be replayed" in other.stderr
    (tmp_path / "ENCODING").write_text("2\n")
    assert "encoding 1 only" in flipdrop("check", "--corpus", tmp_path, status=2).stderr


def test_targets_that_a_backend_lacks_are_named(flipdrop):
    done = flipdrop("check", "--list", "blocks.*", "--backend", "reference")
    assert "Skipping blocks.generate" in done.stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["chess.*"], "no target matches 'chess.*'"),
        (["--backend", "z80"], "z80"),
        (["--corpus", "/no/such"], "/no/such: No such file"),
        (["--time", "-1"], "--time takes a number of seconds from 0 up"),
        (["--json", "/no/such/file"], "/no/such/file: No such file"),
        (["--save", "/no/such/folder"], "/no/such/folder: No such file"),
        (["--sanitize", "all"], "goes with --candidate"),
        (["--bytes", "00"], "runs on one target"),
        (["blocks.solve", "--bytes", "0g"], "hexadecimal"),
        (["blocks.solve", "--input", "/no/such"], "/no/such: No such file"),
    ],
)
def test_bad_arguments(flipdrop, arguments, message):
    assert message in flipdrop("check", *arguments, status=2).stderr


def test_the_corpus_is_small_and_has_seeds_for_every_target(flipdrop, root):
    corpus = root / "corpus"
    assert sum(path.stat().st_size for path in corpus.glob("*/*")) < 1_000_000
    seeded = {path.parent.name for path in corpus.glob("*/*")}
    assert seeded == set(flipdrop("check", "--list").stdout.split())
