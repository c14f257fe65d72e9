"""CSV and JSON tables of games, positions and boards."""

import csv
import io
import json
import random

import pytest

START = "-" * 27 + "OX------XO" + "-" * 27
AFTER_F5 = "-" * 27 + "OX------XXX" + "-" * 26
ONE, NONE = [[1, 0, 0], [1, 1, 1]], [[1, 1, 1], [1, 0, 0]]  # boards, by their answers
REPLAY = ["othello", "replay", "--output", "transcript"]
SOLVE = ["blocks", "solve"]


def expect(flipdrop, command, text, answers, message=""):
    """`answers` are separated by '/'. With no `message`, only invalid records may have one."""
    invalid = answers.count("invalid")
    done = flipdrop(*command, stdin=text, status=int(invalid > 0))
    assert done.stdout.splitlines() == answers.split("/")
    assert message in done.stderr
    assert done.stderr.count("\n") == max(invalid, message != "")


GAMES = [
    ("player,moves\nA,f5d6\n#1,f5f6\n# a comment\n\n,\nplayer,moves\n#N/A,d3", "f5d6/f5f6/d3"),
    ("id,seq\n1,\n#2,f5d6\nid,seq\n3,f5f6", "invalid/f5d6/f5f6"),
    ("id,game\n1,N/A\n2,f5d6", "invalid/f5d6"),
    ("name,game,note\nBob,no game,none\nAl,,good game\nCy,f5d6,", "invalid/invalid/f5d6"),
    ('tags\twon (1=black)\tmoves\n{"a": 1}\t1\tf5d6\n#2\t0\td3', "f5d6/d3"),
    ("#,black,moves\n1,b2,f5d6", "f5d6"),
    ("# id,moves\n1,f5d6\n2,", "f5d6/invalid"),
    ('id,moves,note\n1,f5d6,"good\nbetter was, f5"\n# see, "this\n2,f5f6,ok', "f5d6/f5f6"),
    ("Games of March,,\n,,\nid,won,Move List\n1,1,f5d6,,\n2,0,f5f6", "f5d6/f5f6"),
    ("sep=;\nid;moves\n1,5;f5d6", "f5d6"),
    ("| id | moves |\n|---|---|\n| 1 | f5d6 |\n| 2 | |", "f5d6/invalid"),
    ('moves\n""\nf5d6\n# a comment\n"f5,f6"', "invalid/f5d6/f5f6"),
    ("id,moves\n1,f5d6\nmoves,id\nf5f6,2", "f5d6/f5f6"),
    ("f5d6\nid,moves\n#1,f5f6", "f5d6/f5f6"),
    ("f1_score,stage2,c4,moves\n0.5,d3,x,f5d6\n0.5,d3,x,", "f5d6/invalid"),
    ("id,game\n1,Tiger: f5d6c3", "f5d6c3"),
    ("id,moves,transcript\n1,2,f5d6", "f5d6"),
    ("id,opening,moves\n1,f5d6,\n2,f5d6,f5d6c3", "invalid/f5d6c3"),
    ("id,m1,m2,m3\n7,f5,d6,c3\n8,f5,,\n9,,,", "f5d6c3/f5/invalid"),
    ("move1,move2,winner\nf5,d6,b2", "f5d6"),
    ("id,name,moves\n1,Kim, Lee,f5d6\n2,f5f6\n3,x,d3,c3", "f5d6/invalid/d3c3"),
    ("id,opening,game\n1,Kim,f5d6,f5d6c3", "invalid"),
    (f"board,player,best_move\n{AFTER_F5},O,d6", f"{AFTER_F5} O;"),
    (f"id,pos,ply,turn\n1,{AFTER_F5},1,white\n2,{START},0,B", f"{AFTER_F5} O;/{START} X;"),
    (f"x,y\n{AFTER_F5},O", f"{AFTER_F5} O;"),
    (f"moves,final_board\nf5,{AFTER_F5}", "f5"),
    ('{"id": "d3c5-d8f1", "moves": ["f5", "d6"]}\n{"moves": null}\n{}', "f5d6/invalid/invalid"),
    ('{"moves": "f5d6", "a": 1}\n{"a": 1, "moves": "d3"}\n{"kifu": "c4"}', "f5d6/d3/c4"),
    ('{"moves": "f5"}\n{"opening": "f5d6"}', "f5/invalid"),
    ('{"opening": {"moves": "f5"}, "moves": "\\u0066\\u0035\\u00a0d6"}', "f5d6"),
    ('{"game": {"id": 1, "moves": "f5d6"}}', "f5d6"),
    ('{"count": 2, "games": [{"moves": "f5d6"}, "f5f6"], "version": 1}', "f5d6/f5f6"),
    ('{"moves": "f5", "data": [{"time": 1}]}', "f5"),
    ('{"moves": "f5d\n{"moves": "f5"}\n{"moves": ["f5",\n{"moves": "d3"}', "invalid/f5/invalid/d3"),
    ('{"moves": "f5" "x": [1]} {"moves": "d3"}', "invalid/d3"),
    ('{"moves": "f5"}\n{"moves": [{"m": "d3"}]}', "f5/invalid"),
    ('[\n "f5d6",\n "f5f6"\n]', "f5d6/f5f6"),
    (f'{{"board": "{AFTER_F5}", "to_move": "O", "legal": ["f4", "d6"]}}', f"{AFTER_F5} O;"),
    ('id,"Moves\n(all)",best\n#1,f5d6,c3\nid,"Moves\n(all)",best\n2,d3,c3', "f5d6/d3"),
    ('"My games\nf5d6\nd3c5', "f5d6/d3c5"),
    ("name,2023,2024,seq,f1,,\n#1,1,2,f5d6,3,,", "f5d6"),
    ('"moves" "best_move"\n"1" "f5d6" "c3"', "f5d6"),
    ("name,moves,best_move\nKim, Lee,f5d6,c3\nKim, Lee,,d3\nAl,f5,d6,c3", "f5d6/invalid/invalid"),
    ("id,moves\n1,f5d6,c3", "invalid"),
    (f"board,color,to_move\n{AFTER_F5},black,white", f"{AFTER_F5} O;"),
    ('{"data": ["f5", "d6"]}', "f5d6"),
    ('["f5d6", "d3c5", "", "c4"]', "f5d6/d3c5/invalid/c4"),
    ('[["f5", "d6"], ["d3"]]', "f5d6/d3"),
    ('["Tiger", "f5d6c3"]\n["f5", "f6"]', "f5d6c3/f5f6"),
]


@pytest.mark.parametrize("text, answers", GAMES, ids=range(len(GAMES)))
def test_each_row_gives_its_game(flipdrop, text, answers):
    expect(flipdrop, REPLAY, text, answers)


BOARDS = [
    (f'name,board\nfirst,"{ONE}"\n#2,"{NONE}"\n3,\n4,n/a', "1/0/invalid/invalid"),
    (f',id,input,answer\n0,1,"{ONE}",1\n1,2,"{NONE}",0', "1/0"),
    (f"id,board\n1,{ONE}\n2,{NONE}", "1/0"),
    ('id,board\n1,"[[1 0 0]\n [1 1 1]]"\n2,"1 1 1\n1 0 0"', "1/0"),
    (f'{{"id": 1}}\n{{"board": {ONE}, "moves": {NONE}}}\n{{"board": "{NONE}"}}', "invalid/1/0"),
    (json.dumps([{"board": ONE, "size": [2, 3]}, {"board": []}], indent=2), "1/invalid"),
    (json.dumps({"cases": [{"input": ONE, "expected": 1}, {"input": NONE}]}, indent=1), "1/0"),
    (json.dumps({"data": [{"board": ONE}, {"board": NONE}]}), "1/0"),
    (f'tests = [\n {{"board": np.array({ONE}), "ok": True /* so far */,}},  # first\n]', "1"),
    (f'{{"board": [[1, 0\n{{"board": {ONE}}}', "invalid/1"),
    ("{\n{1,0,0},\n{1,1,1}\n}", "1"),
    (f'Boards,\n,\nname,board\na,"{ONE}"', "1"),
    ("Board,,,,\n,,,,\n,0,1,2,\n0,1,0,0,\n1,1,1,1,\n,,,,", "1"),
    ("Board,,\n1,,\n1,1,1", "1"),
    ("a,b,c\n1,,0\n1,1,1", "1"),
    (",0,1,2\n0,1,,\n1,1,1,1\n\n\t0\t1\t2\n0\t1\t1\t1\n1\t1\t0\t0", "1/0"),
    ('"","V1","V2","V3"\n"1",1,0,0\n"2",1,1,1', "1"),
    ("row,0,1,2\n0,1,0,0\n1,1,1,1\n\nUnnamed: 0,0,1,2\n0,1,1,1\n1,1,0,0", "1/0"),
    ("row,a,b,c\n0,0,0,0\n1,1,0,0\n2,1,1,1", "1"),
    ('"V1" "V2" "V3"\n"1" 0 0 0\n"2" 7 0 0\n"3" 7 7 7', "1"),
    ('"my\nid",board\n#1,"[[1,0,0],[1,1,1]]"', "1"),
    (",0,1,2\n0,1,0,0\n5,1,1,1", "invalid"),
    ("0,1,2\n0,0,0\n1,0,0\n1,1,1", "1"),
    ("1,0,0\r\r\n1,1,1\r\r\n\r\r\n1 1 1\r1 0 0\r\r1 0 0\r1 1 1\r\r", "1/0/1"),
    ("\uff13 \uff13 \uff10\n1 0 0\n1 1 1\n\nO O 3\n1 0 0\n1 1 1", "invalid/invalid"),
]


@pytest.mark.parametrize("text, answers", BOARDS, ids=range(len(BOARDS)))
def test_each_row_gives_its_board(flipdrop, text, answers):
    expect(flipdrop, SOLVE, text, answers)


@pytest.mark.parametrize(
    "command, text, unasked, field, asked",
    [
        (REPLAY, "id,opening_moves,game\n1,f5,f5\n2,d3,d3c5", "f5/d3c5", "Opening Moves", "f5/d3"),
        (REPLAY, "a,b\nf5d6,\nd3,d3c5", "f5d6/d3", "b", "invalid/d3c5"),
        (REPLAY, '{"a": {"x": "f5d6"}, "b": "d3c5"}', "f5d6", "a.x", "f5d6"),
        (REPLAY, f"board,moves\n{START},f5d6", "f5d6", "moves", "f5d6"),
        (REPLAY, f"board,side,moves\n{START},O,e3", f"{START} O;e3", "board", f"{START} O;"),
        (SOLVE, f'{{"a": {ONE}, "b": {NONE}}}\n' * 2, "1/1", "b", "0/0"),
    ],
    ids=range(6),
)
def test_two_likely_fields_get_one_warning(flipdrop, command, text, unasked, field, asked):
    expect(flipdrop, command, text, unasked, "--field")
    expect(flipdrop, [*command, "--field", field], text, asked)


@pytest.mark.parametrize(
    "options, text, message",
    [
        (["--field", "game"], "id,moves\n1,f5", "no CSV column or JSON key is named 'game'"),
        (["--field", "moves"], "f5", "no CSV column or JSON key is named 'moves'"),
        (["--field", "game"], '{"moves": "f5"}', "1:1: this row has no key 'game'"),
        (["--field", ""], "f5", "--field takes the name"),
        ([], "id,best_move\n1,f5", "2:1: no column holds a game"),
        ([], '{"position": {"moves": [{"m": "f5"}]}}', "'position.moves' is a list of objects"),
    ],
)
def test_a_table_without_the_field_is_refused(flipdrop, options, text, message):
    done = flipdrop(*REPLAY, *options, stdin=text, status=2)
    assert message in done.stderr and set(done.stdout.split()) <= {"invalid"}


@pytest.mark.parametrize(
    "text, message",
    [
        ('id,moves,note\n1,f5,"a\n2,d3,b', "2:1: a quote is never closed, so all down to line 3"),
        ('id,moves,note\n1,f5,"a\n2,d3,"b', "3:7: text follows a quote that closes a field"),
        ('id,moves,note\n1,f5,"' + "a\n" * (1 << 19), "2:1: a quote in this row is not closed"),
        ('{"moves": "f5", "note": "' + "a" * (1 << 20) + '"}', "1:1: the record is longer"),
        ('[{"moves": "f5"},', "the file is cut short"),
        ('{\n"moves": "f5",', "1:1: the object is cut short"),
        ('{"moves": "f5", "note": "\\x"}', "1:26: this is not one of JSON's escapes"),
        ('id,moves\n1,"f5 a1"', "2:7: move 2 (a1) flips nothing"),
        ('{\n "moves": [\n  "f5",\n  "a1"\n ]\n}', "2:11: move 2 (a1) flips nothing"),
    ],
    ids=range(9),
)
def test_damage_is_named_and_placed(flipdrop, text, message):
    assert message in flipdrop(*REPLAY, stdin=text, status=1).stderr


def test_a_field_that_spans_lines_needs_a_header(flipdrop):
    expect(flipdrop, REPLAY, '1,f5d6,"see\nd3c5"', "f5d6/d3c5", "1:7: warning: a quote is left")


def test_lists_of_squares_may_share_a_line(flipdrop):
    expect(flipdrop, [*REPLAY, "--format", "squares"], "[[37, 43], [19]]", "f5d6/d3")


def test_early_sgf_spells_its_keys_out(flipdrop):
    expect(flipdrop, REPLAY, "(;GaMe[2]BlackName[x];Black[fe];White[df])", "f5d6")


@pytest.mark.parametrize("form", ["tsv", "jsonl"])
def test_our_own_output_reads_back_as_positions(flipdrop, form):
    games = "z9\n" + flipdrop("othello", "gen", "--count", 3).stdout + "f5\nf5d6\n"
    first = flipdrop("othello", "replay", "--output", form, stdin=games, status=1).stdout
    again = flipdrop("othello", "replay", "--output", form, stdin=first, status=1)
    assert again.stderr.count("X is assumed") == (form == "tsv")
    if form == "tsv":
        assert again.stdout == first
    else:
        before, after = (
            [(row["status"], row["board"], row["to_move"]) for row in map(json.loads, text)]
            for text in (first.splitlines(), again.stdout.splitlines())
        )
        assert before == after


def test_one_line_may_hold_any_number_of_objects(flipdrop):
    rows = [{"note": "a]b}", "moves": "f5d6", "board": ONE}] * 20000
    assert flipdrop(*REPLAY, stdin=json.dumps({"games": rows})).stdout == "f5d6\n" * 20000
    assert flipdrop(*SOLVE, stdin=json.dumps(rows)).stdout == "1\n" * 20000


def as_csv(rows, chance):
    out = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.DictWriter(out, list(rows[0]), delimiter=chance.choice(",;\t|"), quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def as_json(rows, chance):
    if chance.random() < 0.5:
        return json.dumps(rows, indent=chance.choice([None, 0, 2]))
    return "\n".join(json.dumps(row, indent=chance.choice([None, 4])) for row in rows)


@pytest.mark.parametrize("write", [as_csv, as_json])
def test_other_fields_change_nothing(flipdrop, tmp_path, write):
    scraps = ["#", "% ", "//", "f5", "d3c5f6", ",", ";", '"', "\n", "\t", "|", "{", "[", "]", "é"]
    games = {"f5d6": "f5d6", "d3 c5": "d3c5", "": "invalid"}
    chance, paths, expected = random.Random(1), [], {"moves": [], "board": []}
    for number in range(60):
        names = chance.sample(["id", "name", "note", "moves", "board"], 5)
        rows = []
        for _ in range(8):
            row = {name: "".join(chance.choices(scraps, k=chance.randrange(4))) for name in names}
            row.update(moves=chance.choice(list(games)), board=chance.choice([ONE, NONE]))
            expected["moves"].append(games[row["moves"]])
            expected["board"].append("1" if row["board"] == ONE else "0")
            rows.append(row)
        paths.append(tmp_path / str(number))
        paths[-1].write_bytes(write(rows, chance).encode())
    assert flipdrop(*REPLAY, *paths, status=1).stdout.split() == expected["moves"]
    assert flipdrop(*SOLVE, *paths).stdout.split() == expected["board"]
