"""CSV and JSON tables of games, positions and boards."""

import json
import textwrap

import pytest

START = "-" * 27 + "OX------XO" + "-" * 27
AFTER_F5 = "-" * 27 + "OX------XXX" + "-" * 26
ONE, NONE = [[1, 0, 0], [1, 1, 1]], [[1, 1, 1], [1, 0, 0]]  # boards, by their answers
TWO_GAMES = {"a": "f5d6", "b": "d3c5"}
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
    ("f1_score,stage2,c4,moves\n0.5,d3,x,f5d6\n0.5,d3,x,", "f5d6/invalid"),
    ("id,moves,transcript\n1,2,f5d6", "f5d6"),
    ("id,opening,moves\n1,f5d6,\n2,f5d6,f5d6c3", "invalid/f5d6c3"),
    ("id,m1,m2,m3\n7,f5,d6,c3\n8,f5,,\n9,,,", "f5d6c3/f5/invalid"),
    ("move1,move2,winner\nf5,d6,b2", "f5d6"),
    ("id,name,moves\n1,Kim, Lee,f5d6\n2,f5f6\n3,x,d3,c3", "f5d6/invalid/d3c3"),
    ("id,opening,game\n1,Kim,f5d6,f5d6c3", "invalid"),
    (f"board,player,best_move\n{AFTER_F5},O,d6", f"{AFTER_F5} O;"),
    (f"id,pos,ply,turn\n1,{AFTER_F5},1,white\n2,{START},0,B", f"{AFTER_F5} O;/{START} X;"),
    (f"moves,final_board\nf5,{AFTER_F5}", "f5"),
    ('{"id": "d3c5-d8f1", "moves": ["f5", "d6"]}\n{"moves": null}\n{}', "f5d6/invalid/invalid"),
    ('{"moves": "f5"}\n{"opening": "f5d6"}', "f5/invalid"),
    ('{"opening": {"moves": "f5"}, "moves": "\\u0066\\u0035\\u00a0d6"}', "f5d6"),
    ('{"game": {"id": 1, "moves": "f5d6"}}', "f5d6"),
    ('{"moves": "f5", "data": [{"time": 1}]}', "f5"),
    ('{"moves": "f5d\n{"moves": "f5"}\n{"moves": ["f5",\n{"moves": "d3"}', "invalid/f5/invalid/d3"),
    ('{"moves": "f5" "x": [1]} {"moves": "d3"}', "invalid/d3"),
    ('[\n "f5d6",\n "f5f6"\n]', "f5d6/f5f6"),
    (f'{{"board": "{AFTER_F5}", "to_move": "O", "legal": ["f4", "d6"]}}', f"{AFTER_F5} O;"),
    ('id,"Moves\n(all)",best\n#1,f5d6,c3\nid,"Moves\n(all)",best\n2,d3,c3', "f5d6/d3"),
    ('"My games\nf5d6\nd3c5', "f5d6/d3c5"),
    ("name,2023,2024,seq,f1,,\n#1,1,2,f5d6,3,,", "f5d6"),
    ("id,moves\n1,f5d6,c3", "invalid"),
    (f"board,color,to_move\n{AFTER_F5},black,white", f"{AFTER_F5} O;"),
    ('{"data": ["f5", "d6"]}', "f5d6"),
    ('["f5d6", "d3c5", "", "c4"]', "f5d6/d3c5/invalid/c4"),
    ('[["f5", "d6"], ["d3"]]', "f5d6/d3"),
    ("id,moves\n1,f5d6\nmoves,id\nf5f6,2", "f5d6/invalid/invalid"),
    ("name,moves\nBoard,forfeit\nAl,transcript\nCy,f5", "invalid/invalid/f5"),
    ("name,seq\nBoard,forfeit\nCy,f5d6", "invalid/f5d6"),
    ("name,moves,best_move\nKim, Lee,f5d6,c3", "invalid"),
    ("id, seq\n#1, f5d6\n2, d3c5", "f5d6/d3c5"),
    ("id,moves,,,winner\n1,f5,d6,c3,b2", "f5d6c3"),
    ("moves\nf5d6\nforfeit\nd3", "f5d6/invalid/d3"),
    ("id moves best_move\n1 f5d6 c3\n2 d3 c5", "f5d6/d3"),
    (f"board player best_move\n{AFTER_F5} O d6", f"{AFTER_F5} O;"),
    ("Opening moves\nf5 d6", "f5d6"),
    ('{"count": 2, "games": [{"moves": "f5d6"}, {"id": 2}], "version": 1}', "f5d6/invalid"),
    ('{"moves": "f5"}\n{"moves": [{"m": "d3"}, {"m": "c5"}]}', "f5/d3c5"),
    ('{"moves": ["f5", "d6", "resign"]}\n{"moves": ["f5", "d6", 34]}', "f5d6/invalid"),
    ('[{"move": "f5"}, {"move": "d6"}]', "f5d6"),
    ('{"games": ["f5", "d3c5"]}', "f5/d3c5"),
    ('{"games": ["f5", "d3"], "tip": "f5 d6 c3 d3 c4 f4 f6 f3 e6 is the Tiger"}', "f5/d3"),
    ('{"meta": {"v": 1}, "a": {"moves": "f5"}, "b": {"moves": "d3"}}', "f5/d3"),
    ('"moves" "best_move"\n"1" "f5d6" "c3"\n"2" "d3" "c5"', "f5d6/d3"),
    ("Details,,Values\nid,moves,score\n1,f5d6,2", "f5d6"),
    ("['f5', 'd6x', 'c3']", "invalid"),
    ("legal;line\n['d3', 'c4'];f5d6", "f5d6"),
    ("Id Game BestMove\n1 f5d6 c3", "f5d6"),
    ("opening moves\nf5d6c3 Tiger", "f5d6c3"),
    (json.dumps({"board": AFTER_F5, "last": {"side": "X"}, "player": "O"}), f"{AFTER_F5} O;"),
    ('{"Tiger": "f5d6c3", "Cow": "f5f6", "Mouse": "f5f4"}', "f5d6c3/f5f6/f5f4"),
    ('{"version": 1, "a": {"moves": "f5"}, "b": {"moves": "d3"}}', "f5/d3"),
    ('{"who": {"g": "Al", "h": "Bo"}, "moves": {"g": "f5d6", "h": "d3c5"}}', "f5d6/d3c5"),
    ('[["Tiger", "f5d6c3"], ["Cow", "f5f6"]]', "f5d6c3/f5f6"),
    ("{'id': 1, 'moves': ['f5', 'd6'], 'rated': True}", "f5d6"),
    (f"board,moves\n{START},f5d6", "f5d6"),
    (f"moves,board\nf5,{AFTER_F5}", "f5"),
    (f"moves,board,side\nd6,{AFTER_F5},O\n,{START},X", f"{AFTER_F5} O;d6/{START} X;"),
    (f'{{"turn": "white", "positions": ["{AFTER_F5}", "{START}"]}}', f"{AFTER_F5} O;/{START} O;"),
    (json.dumps({"board": textwrap.wrap(AFTER_F5, 8, break_on_hyphens=False), "turn": "w"}),
     f"{AFTER_F5} O;"),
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
    (json.dumps({"puzzles": [{"in": NONE, "output": ONE}, {"in": ONE}]}), "0/1"),
    (json.dumps({"boards": [ONE, NONE]}, indent=1), "1/0"),
    (json.dumps({"note": f"try {ONE} first", "cases": [NONE]}), "0"),
    (json.dumps({"a": {"board": ONE}, "b": {"board": NONE}}), "1/0"),
    (f'id,board\n1,"{ONE}, {NONE}"', "invalid"),
    ("{\n{1,0,0},\n{1,1,1}\n}", "1"),
    (f'Report,\n,\nid,layout\n1,"{ONE}"', "1"),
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
    "command, text, rival, field, answers",
    [
        (REPLAY, "id,opening_moves,game\n1,f5d6,f5f6", "game", "Opening Moves", "f5d6"),
        (REPLAY, "a,b\nf5d6,\nd3,d3c5", "b", "b", "invalid/d3c5"),
        (REPLAY, "moves+,moves-\nf5d6c3,d3c5", "moves-", "moves-", "d3c5"),
        (REPLAY, '{"a": {"x": "f5d6"}, "b": "d3c5"}', "a.x", "a.x", "f5d6"),
        (REPLAY, '{"games": ["f5d6"], "best": ["d3c5", "c4"]}', "best.*", "best", "d3c5/c4"),
        (REPLAY, '{"a": [{"moves": "f5"}], "b": [{"moves": "d3"}]}', "b.*.moves", "b.moves", "d3"),
        (REPLAY, json.dumps(dict.fromkeys("gh", TWO_GAMES)), "*.b", "b", "d3c5/d3c5"),
        (SOLVE, json.dumps({"x": {"a": ONE, "b": ONE, "result": NONE}}), "x.b", "a", "1"),
        (REPLAY, '{"moves": "f5", "others": ["d3c5"]}', "others.*", "moves", "f5"),
        (REPLAY, '[["f5d6", "d3c5"], ["c4c3", "e6f6"]]', "*.2", "2", "d3c5/e6f6"),
        (REPLAY, f"board,side,pv\n{AFTER_F5},O,d6c3", "pv", "board", f"{AFTER_F5} O;"),
        (SOLVE, f'{{"a": {ONE}, "b": {NONE}}}\n' * 2, "b", "b", "0/0"),
        (SOLVE, json.dumps({"boards": [ONE], "more": [NONE, ONE]}), "more.*", "more", "0/1"),
    ],
    ids=range(13),
)
def test_two_likely_fields_are_refused(flipdrop, command, text, rival, field, answers):
    done = flipdrop(*command, stdin=text, status=2)
    assert not done.stdout and f"'{rival}'" in done.stderr and "--field" in done.stderr
    expect(flipdrop, [*command, "--field", field], text, answers)


def test_a_rival_is_refused_however_late_it_comes(flipdrop):
    late = {"games": ["f5d6"] * 300000, "more": ["d3c5"]}
    for text in [json.dumps(late), '{"a": "f5d6"}\n' * 100000 + '{"a": "f5d6", "b": "d3c5"}']:
        assert "could each be meant" in flipdrop(*REPLAY, stdin=text, status=2).stderr


@pytest.mark.parametrize(
    "options, text, message",
    [
        (["--field", "game"], "id,moves\n1,f5", "no CSV column or JSON key named 'game'"),
        (["--field", "moves"], "f5", "no CSV column or JSON key is named 'moves'"),
        (["--field", ""], "f5", "--field takes the name"),
        ([], "id,best_move\n1,f5", "no field holds a game"),
        ([], "game,move\n1,f5\n1,d6", "no field holds a game"),
        ([], '{"tip": "f5 is where most people begin"}', "no field holds a game"),
        ([], f'{{"moves": [{{"row": 4, "col": 5}}], "board": "{START}"}}', "'moves' holds lists"),
        ([], '{"black": "0x0000000810000000"}', "bitboards are not read"),
        ([], '{"games": [[37, 43]]}', "use --format squares"),
        ([], '1,f5d6,"see\nd3c5"', "a field can span lines only under a header"),
        ([], f"board,to_move\n{AFTER_F5},-1", "'to_move' leaves the side to move unclear"),
        (["--side", "X"], f"board,turn\n{AFTER_F5},dark", "'turn' leaves the side"),
        (["--side", "X"], f"board,who\n{AFTER_F5},O", "'who' leaves the side"),
        ([], f"board,turn,side\n{AFTER_F5},X,O", "'side' leaves the side"),
        ([], f"board,winner\n{AFTER_F5},O", "use --side"),
    ],
    ids=range(15),
)
def test_a_table_that_could_be_misread_is_refused(flipdrop, options, text, message):
    done = flipdrop(*REPLAY, *options, stdin=text, status=2)
    assert message in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "text, message",
    [
        ('id,moves,note\n1,f5,"a\n2,d3,b', "2:7: a quote is never closed"),
        ('id,moves,note\n1,f5,"a\n2,d3,"b', "2:7: text follows the quote that closes"),
        ('id,moves,note\n1,f5,"' + "a\n" * (1 << 19), "2:7: a quote in this row is not closed"),
        ('{"moves": "f5", "note": "' + "a" * (1 << 20) + '"}', "1:1: the record is longer"),
        ('[{"moves": "f5"},', "the list is cut short"),
        ('{\n"moves": "f5",', "1:1: the object is cut short"),
        ('{"moves": "f5", "note": "\\x"}', "1:26: this string has an escape"),
        ('id,moves\n1,"f5 a1"', "2:7: move 2 (a1) flips nothing"),
        ('{\n "moves": [\n  "f5",\n  "a1"\n ]\n}', "4:4: move 2 (a1) flips nothing"),
    ],
    ids=range(9),
)
def test_damage_is_named_and_placed(flipdrop, text, message):
    assert message in flipdrop(*REPLAY, stdin=text, status=1).stderr


def test_a_column_of_squares_for_each_move(flipdrop):
    text = ",0,1,2,3\n0,37,43,-1,-1\n1,19.0,,,"
    expect(flipdrop, [*REPLAY, "--format", "squares"], text, "f5d6/d3")


def test_a_long_column_may_come_before_the_games(flipdrop):
    count = 120000
    columns = {"id": dict(enumerate(range(count))), "moves": dict(enumerate(["f5d6"] * count))}
    assert flipdrop(*REPLAY, stdin=json.dumps(columns)).stdout == "f5d6\n" * count
    columns = {"board": dict(enumerate([AFTER_F5] * count)), "turn": dict(enumerate("O" * count))}
    done = flipdrop(*REPLAY, "--side", "X", stdin=json.dumps(columns), status=2)
    assert not done.stdout and "cannot be joined" in done.stderr


def test_lists_of_squares_may_share_a_line(flipdrop):
    expect(flipdrop, [*REPLAY, "--format", "squares"], "[[37, 43], [19]]", "f5d6/d3")


def test_early_sgf_spells_its_keys_out(flipdrop):
    expect(flipdrop, REPLAY, "(;GaMe[2]BlackName[x];Black[fe];White[df])", "f5d6")


@pytest.mark.parametrize("form", ["tsv", "jsonl"])
def test_our_own_output_reads_back_as_positions(flipdrop, form):
    games = "z9\n" + flipdrop("othello", "gen", "--count", 3).stdout + "f5\nf5d6\n"
    first = flipdrop("othello", "replay", "--output", form, stdin=games, status=1).stdout
    again = flipdrop("othello", "replay", "--output", form, stdin=first, status=1)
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
