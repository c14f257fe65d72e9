"""`blocks solve` on boards as people paste them, and its explanations."""

import json
import re

import pytest

BOARD = [[0, 0, 3, 0, 0], [0, 3, 3, 3, 0], [1, 0, 0, 0, 0], [1, 1, 1, 0, 2], [0, 0, 2, 2, 2]]
JSON = json.dumps(BOARD)
BRACES = JSON.replace("[", "{").replace("]", "}")


def rows(form, between=", ", zero="0"):
    return "".join(form % between.join(str(c) if c else zero for c in row) for row in BOARD)


GRID = rows("%s\n", " ")
FORMS = [
    JSON,
    JSON.replace(" ", ""),
    json.dumps(BOARD, indent=2),
    json.dumps({"url": "http://x/#1", "case": [1], "board": BOARD, "answer": 3}),
    json.dumps([[str(cell) for cell in row] for row in BOARD]),
    "board2 = [\n" + rows("    [%s,],  # 1 2\n") + "]",
    f"print(solution({JSON}), 3)  # [[1]]",
    f"cases = [({JSON}, 3)]",
    f"check(f(1, 2), {BRACES.replace('{', '[ ').replace('}', ']')})",
    f"int main() {{\n  int b[5][5] = {BRACES}; /* {{{{4,\n 4}}}} */\n  f(b[0][1], 2);\n}}",
    "new int[][] {" + rows("new int[] {%s},") + "};",
    "vec![" + rows("vec![%s],") + "]",
    "arrayOf(" + rows("intArrayOf(%s),") + ")",
    "[" + rows(" [%s]\n", " ") + "]",
    JSON.replace("], ", "]\n,"),
    rows("[%s]\n"),
    rows("{%s},\n"),
    "# [\n" + rows("#  [%s],\n") + "# ]",
    rows("// %s\n", " "),
    f"/* {JSON} */",
    f"# [[0]]\n{JSON}",
    GRID,
    "My board\n5\n" + GRID,
    "5 5\n" + GRID,
    "1\n5\n\n" + GRID,
    rows("%s,\n").rstrip(",\n"),
    rows("%s\n", "\t", ""),
    ";;;;\n" + rows("%s\n", ";", ""),
    "5,,,,\n" + rows('"%s"\n', '","'),
    rows("%s.0\n", ".0,"),
    "".join(" ".join(f"{cell * 12:.18e}" for cell in row) + "\n" for row in BOARD),
]


@pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))
def test_forms_give_three(flipdrop, text):
    assert flipdrop("blocks", "solve", stdin=text).stdout == "3\n"
    saved = f"{text}\n\n{text}".replace("\n", "\r\n").replace(" ", "\xa0").encode("utf-16")
    assert flipdrop("blocks", "solve", stdin=saved).stdout == b"3\n3\n"


def test_a_size_ends_its_grid(flipdrop):
    assert flipdrop("blocks", "solve", stdin=f"5\n{GRID}" * 3).stdout == "3\n" * 3


@pytest.mark.parametrize("board", [GRID, rows("[%s]\n")], ids=["grid", "bracketed rows"])
def test_a_comment_that_may_part_two_boards_is_refused(flipdrop, board):
    empty = re.sub(r"\d", "0", board)
    done = flipdrop("blocks", "solve", stdin=f"# one\n{empty}# two\n{board}", status=2)
    assert not done.stdout and "<stdin>:7:1: the rows around this comment may be" in done.stderr

    within_a_square = board.replace("\n", "\n# row 2\n", 1)
    after_its_rows = f"{empty}{board}# the end\n"
    done = flipdrop("blocks", "solve", stdin=f"{within_a_square}\n{after_its_rows}\n{empty}{board}")
    assert (done.stdout, done.stderr) == ("3\n" * 3, "")


def test_one_line_may_hold_any_number_of_boards(flipdrop):
    assert flipdrop("blocks", "solve", stdin=json.dumps([BOARD] * 30000)).stdout == "3\n" * 30000


BAD = [
    ("[[5,5],[5,5]]", "1: block 5 is not a J, L or T shape"),
    ("[[1,0,0,1,0,0],[1,1,1,1,1,1]]", "is its id reused?"),
    ("[[0,0],[0]]", "1:8: row 2 has 1 cells, but row 1 has 2"),
    ("[[0,256]]", "1:5: '256' is not an id from 0 to 255"),
    ("[[0,1000]]", "'1000' is not an id"),
    ("[[0,-1]]", "'-1' is not an id"),
    (f"[[{'9' * 99}]]", "...' is not an id"),
    ("[[x,y],[0,0]]", "1:3: 'x' is not a whole number"),
    ("[[0,\0]]", r"1:5: '\x00' is not a whole number"),
    ("[[0,1.5]]", "'1.5' is not a whole number"),
    ("[[0,,0]]", "1:5: ',' follows no cell"),
    ("[]", "row 1 is empty"),
    ("[[]]", "row 1 is empty"),
    ("[[0,0],null,[0,0]]", "1:8: this is in the board, but in none of its rows"),
    ("[[0,0],null\n,[0,0]]", "1:8: this is in the board, but in none of its rows"),
    ("[[0,0],[0,[0]],[0,0]]", "a row holds a bracket"),
    ("[[0,0,[0,0]]", "in none of its rows"),
    ("[[0,0],[0,", "1:1: the board is cut short"),
    ("[[0,0],", "1:1: the board is cut short"),
    ("[[0,0", "1:1: the board is cut short"),
    ("[0,0],[0,0]]", "1:12: this bracket closes nothing"),
    (json.dumps([[0] * 65]), "65 cells; the limit is 64"),
    (json.dumps([[0]] * 65), "more rows than the limit of 64"),
    ("[" * 100000, "1:33: brackets nest deeper than the limit of 32"),
    ("[[0," + " " * (1 << 20) + "0]]", "1 MiB"),
    ("0 0 0\n0 0\n", "2:1: row 2 has 2 cells"),
    ("0 0 0\n0 x y\n", "2:3: 'x' is not a whole number"),
    ("3\n0 0 0\n0 0 0\n", "1:1: the size says 3 rows, but the grid has 2"),
    ("0;0;0\n0;0;#N/A\n", "2:5: '#N/A' is not a whole number"),
    ("0 0 1.25e+01\n", "'1.25e+01' is not a whole number"),
    ("0000\n0000\n", "needs spaces or commas"),
]


@pytest.mark.parametrize("text, message", BAD, ids=range(len(BAD)))
def test_a_bad_board_is_named_and_costs_no_other(flipdrop, text, message):
    done = flipdrop("blocks", "solve", stdin=f"{text}\n{JSON}\n", status=1)
    assert done.stdout == "invalid\n3\n"
    assert message in done.stderr and done.stderr.count("\n") == 1


def test_jsonl_output(flipdrop):
    done = flipdrop("blocks", "solve", "--output", "jsonl", stdin=f'{JSON}\n[["\\""]]', status=1)
    good, bad = map(json.loads, done.stdout.splitlines())
    assert good == dict(board=1, status="valid", count=3, file="-", line=1)
    assert (bad["status"], bad["count"]) == ("invalid", None) and bad["error"] in done.stderr


def cells_of(grid, block):
    return [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell == block]


def box_of(grid, block):
    rows_used, columns = zip(*cells_of(grid, block))
    height, width = (range(min(used), max(used) + 1) for used in (rows_used, columns))
    return [(r, c) for r in height for c in width]


def drop(grid, column):
    """Lets a stone fall, and returns the row in which it rests."""
    row = next(r for r in range(len(grid)) if grid[r][column]) - 1
    assert row >= 0
    grid[row][column] = "stone"
    return row


def remove(grid, block, drops):
    box = box_of(grid, block)
    for column, row in drops:
        assert drop(grid, column - 1) == row - 1
    assert all(grid[r][c] in (block, "stone") for r, c in box)
    for r, c in box:
        grid[r][c] = 0


REMOVAL = r"remove block (\d+): drop into column (\d+) \(to row (\d+)\) and column (\d+) .*?(\d+)"
STAY = r"block (\d+) stays: its gap at row (\d+), column (\d+) is (.*)"


def check_stay(grid, block, row, column, reason):
    assert (row, column) in box_of(grid, block) and grid[row][column] != block
    numbers = [int(number) for number in re.findall(r"\d+", reason)]
    if reason.startswith("taken"):
        assert grid[row][column] == numbers[0]
    else:
        obstacle = block if "its own" in reason else numbers[0]
        assert numbers[-1] - 1 < row and grid[numbers[-1] - 1][column] == obstacle


@pytest.mark.parametrize("style", ["scatter", "stack", "chain"])
def test_explanations_hold_when_the_stones_are_dropped(flipdrop, style):
    boards = flipdrop("blocks", "gen", "--count", 100, "--style", style, "--blocks", 12).stdout
    texts = flipdrop("blocks", "solve", "--explain", stdin=boards).stdout.split("\n\n")
    records = flipdrop("blocks", "solve", "--explain", "--output", "jsonl", stdin=boards).stdout
    for line, text, record in zip(boards.splitlines(), texts, records.splitlines(), strict=True):
        grid = json.loads(line)
        steps = [list(map(int, step)) for step in re.findall(REMOVAL, text)]
        for block, *places in steps:
            remove(grid, block, [places[:2], places[2:]])
        stays = re.findall(STAY, text)
        for block, row, column, reason in stays:
            check_stay(grid, int(block), int(row) - 1, int(column) - 1, reason)
        assert {cell for row in grid for cell in row} - {0} == {int(stay[0]) for stay in stays}
        assert int(text.split()[-1]) == len(steps)
        record = json.loads(record)
        assert record["order"] == [dict(block=s[0], columns=[s[1], s[3]]) for s in steps]
        assert [stay["block"] for stay in record["stays"]] == [int(stay[0]) for stay in stays]
