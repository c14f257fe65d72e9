"""The chess example passes, and faults that public engines have had are found in it."""

import shutil

import pytest

# Each is a substitution in engine.c, and a line that its finding must have.
FAULTS = {
    "a pinned pawn cannot take en passant": (
        "takers |= pawn;", "takers |= pawn & ~pinned_pieces(p, king);", "missing move: "),
    "en passant exposes the king": ("^ bit(to) ^ victim;", "^ bit(to);", "extra move: "),
    "castling rights are left out of the hash": (
        "p->hash ^= castling_keys[p->castling] ^ castling_keys[castling];", "",
        '"the running hash is right" does not hold'),
    "undo loses a castling right": (
        "= before->castling;", "= before->castling & ~rights_lost_at[move_to(move)];",
        "once the last move is undone"),
    "a capture promotes only to a queen": (
        "from, targets, kind);", "from, kind == QUEEN ? targets : targets & pushes, kind);",
        "missing move: "),
}


@pytest.fixture
def chess(root, tmp_path_factory):
    """A fresh copy, always at one path, so that only the changed file is compiled again."""
    folder = tmp_path_factory.getbasetemp() / "chess"
    return shutil.copytree(root / "docs/examples/chess", folder, dirs_exist_ok=True)


def test_the_example_is_right(flipdrop, chess):
    assert "stated counts" in flipdrop("check", "--time", 1, cwd=chess).stdout
    assert flipdrop("perft", 4, cwd=chess).stdout == "197281\n"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(flipdrop, reproduce, chess, fault):
    right, wrong, words = FAULTS[fault]
    source = (chess / "engine.c").read_text()
    assert source.count(right) == 1
    (chess / "engine.c").write_text(source.replace(right, wrong))
    report = flipdrop("check", cwd=chess, status=1).stdout
    assert words in report
    assert words in reproduce(report)
