"""Random games, positions and boards, written by Python's csv and json modules in many shapes
and among decoy fields. They must come back whole, or be refused: never lost, added or changed."""

import csv
import io
import json
import subprocess

import pytest

ROUNDS = 12  # for each shape
SCRAPS = ["#", "% ", "//", ",", ";", '"', "\n", "\t", "|", "{", "[", "]", "é", "Board", "moves"]
COLOURS = [("X", "O"), ("black", "white"), ("B", "W"), ("Black", "White")]


@pytest.fixture(scope="module")
def pool(flipdrop):
    """Games as lists of moves, each with its board and side to move after every move."""
    lines = flipdrop("othello", "gen", "--count", 40, "--seed", 24).stdout.split()
    games = [[line[i : i + 2] for i in range(0, 24, 2)] for line in lines]
    text = "".join("".join(game[:n]) + "\n" for game in games for n in range(1, 13))
    out = flipdrop("othello", "replay", "--output", "jsonl", stdin=text).stdout
    rows = [json.loads(line) for line in out.splitlines()]
    found = [(game, rows[12 * i : 12 * i + 12]) for i, game in enumerate(games)]
    return [(game, after) for game, after in found if all(row["legal"] for row in after)]


def decoys(chance):
    """Makers of fields that look a little like records, and are none."""
    makers = {
        "id": lambda: chance.randrange(100),
        "name": lambda: "".join(chance.choices(SCRAPS, k=chance.randrange(4))),
        "note": lambda: chance.choice(["better was f5d6c3 here", "f5 is where most begin", ""]),
        "winner": lambda: chance.choice(["black", "white", None]),
        "black_player": lambda: chance.choice(["White", "Kim", "B"]),
        "last_player": lambda: chance.choice("XO"),
        "best_move": lambda: chance.choice(["f5", "d3", "a1"]),
        "legal_moves": lambda: ["d3", "c4", "f5", "e6"],
        "rating": lambda: chance.random() * 2000,
        "hash": lambda: f"{chance.getrandbits(64):016x}",
    }
    return {name: makers[name] for name in chance.sample(list(makers), chance.randrange(5))}


def as_csv(chance, rows):
    out = io.StringIO()
    out.write(chance.choice(["", "", "Club games\n", "# exported\n", "Games of March, 2024\n\n"]))
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    writer = csv.DictWriter(out, list(rows[0]), delimiter=chance.choice(",;\t|"), quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def dump(chance, value):
    return json.dumps(value, indent=chance.choice([None, None, 0, 2]))


SHAPES = {
    "csv": as_csv,
    "lines": lambda chance, rows: "\n".join(dump(chance, row) for row in rows),
    "list": dump,
    "nested rows": lambda chance, rows: dump(chance, [{"n": 1, "state": row} for row in rows]),
    "under a key": lambda chance, rows: dump(
        chance, {"about": "Checked against e6f4e3", "data": {"entries": rows}, "version": 1}
    ),
    "keyed": lambda chance, rows: dump(chance, {f"game-{i}": row for i, row in enumerate(rows)}),
    "index": lambda chance, rows: dump(chance, dict(enumerate(rows))),
    "columns": lambda chance, rows: dump(
        chance, {name: {i: row[name] for i, row in enumerate(rows)} for name in rows[0]}
    ),
    "split": lambda chance, rows: dump(
        chance, {"columns": list(rows[0]), "data": [list(row.values()) for row in rows]}
    ),
    "groups": lambda chance, rows: dump(chance, [{"set": rows[:1]}, {"set": rows[1:]}]),
}
# These part a record's fields, or the records, so they may be refused.
DOUBTFUL_SHAPES = {
    "lists by name": lambda chance, rows: dump(
        chance, {name: [row[name] for row in rows] for name in rows[0]}
    ),
    "two lists": lambda chance, rows: dump(chance, {"games": rows[:1], "more": rows[1:]}),
}


def move_writer(chance, is_flat):
    writers = ["".join, " ".join, lambda moves: ",".join(moves).upper(), list]
    objects = [lambda moves: [{"t": 5, "move": move, "best": "f5"} for move in moves]]
    return chance.choice(writers if is_flat else writers + objects)


def side_fields(chance):
    names = chance.choice(COLOURS)
    key = chance.choice(["to_move", "turn", "Side", "current_player", "color", "black_to_move"])
    return lambda side: {key: side == "X" if "black" in key else names["XO".index(side)]}


def games(chance, pool, is_flat):
    name, write = chance.choice(["moves", "Transcript", "line"]), move_writer(chance, is_flat)
    has_end = chance.random() < 0.3
    for index, (game, after) in enumerate(chance.sample(pool, 4)):
        length = chance.randrange(1 if index == 1 else 2, 12)
        end = {"board": after[length - 1]["board"]} if has_end else {}
        yield {name: write(game[:length]), **end}, "".join(game[:length])


def positions(chance, pool, is_flat):
    name, side = chance.choice(["board", "position", "cells"]), side_fields(chance)
    for _, after in chance.sample(pool, 4):
        at = chance.choice(after)
        yield {name: at["board"], **side(at["to_move"])}, f"{at['board']} {at['to_move']};"


def set_ups(chance, pool, is_flat):
    name, side = chance.choice(["board", "start_position"]), side_fields(chance)
    write = move_writer(chance, is_flat)
    for game, after in chance.sample(pool, 4):
        start = chance.randrange(8)
        at, moves = after[start], game[start + 1 : start + 2 + chance.randrange(3)]
        fields = {name: at["board"], "moves": write(moves), **side(at["to_move"])}
        yield fields, f"{at['board']} {at['to_move']};{''.join(moves)}"


def squares(chance, pool, is_flat):
    for game, _ in chance.sample(pool, 4):
        numbers = [8 * int(move[1]) - 8 + "abcdefgh".index(move[0]) for move in game]
        yield {"actions": numbers + [-1] * chance.randrange(3)}, "".join(game)


def boards(chance, pool, is_flat):
    name = chance.choice(["board", "input", "layout"])
    for _ in range(4):
        count = chance.randrange(2)
        board = [[1, 0, 0], [1, 1, 1]] if count else [[1, 1, 1], [1, 0, 0]]
        yield {name: board, "expected": [[0, 0], [0, 0]]}, str(count)


REPLAY = ["othello", "replay", "--output", "transcript"]
KINDS = {
    games: REPLAY,
    positions: REPLAY,
    set_ups: REPLAY,
    squares: [*REPLAY, "--format", "squares"],
    boards: ["blocks", "solve"],
}


@pytest.mark.parametrize("shape", [*SHAPES, *DOUBTFUL_SHAPES])
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_records_come_back_or_are_refused(build, chance, pool, kind, shape):
    for _ in range(ROUNDS):
        others, records = decoys(chance), list(kind(chance, pool, shape == "csv"))
        rows = [{**fields, **{k: make() for k, make in others.items()}} for fields, _ in records]
        order = chance.sample(list(rows[0]), len(rows[0]))
        rows = [{name: row[name] for name in order} for row in rows]
        text = {**SHAPES, **DOUBTFUL_SHAPES}[shape](chance, rows)
        command = [build / "flipdrop", *KINDS[kind]]
        done = subprocess.run(command, input=text.encode(), capture_output=True)
        found = done.returncode, done.stdout.decode().splitlines()
        if done.returncode == 2 and shape in DOUBTFUL_SHAPES:
            assert found == (2, []) and done.stderr, repr(text)
        else:
            assert found == (0, [answer for _, answer in records]), repr((done.stderr, text))
