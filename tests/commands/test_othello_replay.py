"""`othello replay` on every format, as producers write it and as people damage it."""

import json
import struct

import pytest

OPENING = "f5d6c3"
WIPEOUT = "e6f4e3f6g5d6e7f5c5"  # Black wins 13-0
WITH_PASS = "d3c3b3b2f5a3a1c1e3"  # Black passes before e3
START = "-" * 27 + "OX------XO" + "-" * 27
START6 = "-" * 14 + "OX----XO" + "-" * 14
AFTER_F5 = "-" * 27 + "OX------XXX" + "-" * 26
BO = f"BO[8 {START.replace('X', '*')} *]"
LOG = "6\n3 2\n4 2\n5 3\n2 2\n2 1\n3 5\n"
LOG_MOVES = "b3b4c5b2a2e3"


def ggf(moves, extra=""):
    return f"(;GM[Othello]PB[a1]RB[2000]{extra}{BO}{moves};)\n"


def wthor_header(count, names=0, size=8, puzzles=0):
    return struct.pack("<4BIHH4B", 20, 24, 1, 2, count, names, 2024, size, puzzles, 22, 0)


def wthor_game(moves, score=32):
    codes = bytes(10 * int(row) + ord(column) - 96 for column, row in zip(moves[::2], moves[1::2]))
    return struct.pack("<3H2B", 1, 2, 3, score, score) + codes.ljust(60, b"\0")


@pytest.fixture
def replay(flipdrop):
    def run(data, *options, status=0):
        data = data if isinstance(data, bytes) else data.encode()
        done = flipdrop("othello", "replay", *options, stdin=data, status=status)
        return done.stdout.decode(), done.stderr.decode("ascii")

    return run


SIDES = ["O", ";O", "|w", ":O", "\tO", ",O,-4", " (White to move)", "\nO", "\n\nSide: white"]
CLEAN = [
    ("F5 d6\tC3", OPENING),
    ("1.f5 d6 2.c3 33-31", OPENING),
    ("1: f5 2: d6 3: c3 Tiger", OPENING),
    ("1) f5 d6 2) c3", OPENING),
    ("f5-d6-c3 Parallel", OPENING),
    ("f5,d6,c3", OPENING),
    ("['f5', 'd6', 'c3']", OPENING),
    ("f5d6c3 -1", OPENING),
    ("Game 12: f5 d6 c3", OPENING),
    ("17,Kim,f5d6c3,1", OPENING),
    ("My games\n# f5f5\n-----\nf5d6c3(Tiger)", OPENING),
    ("+f5-d6+c3: -04 10", OPENING),
    ("id,opening,moves\n9a1f4c2b3d,f5d6,f5d6c3", OPENING),
    ('Title;;\nname;moves;won\n"Kim; a1";"f5 d6 c3";1\n;;', OPENING),
    ("Games, March\nf5 d6, c3", OPENING),
    ("first,second,third\nf5,d6,c3", OPENING),
    *[(WITH_PASS[:-2] + word + "e3", WITH_PASS) for word in ["--", "PA", "ps", " pass ", "@@"]],
    ("+d3-c3+b3-b2+f5-a3+a1-c1 -- -e3", WITH_PASS),
    (f"{AFTER_F5} O;d6c3", f"{AFTER_F5} O;d6c3"),
    (f"{AFTER_F5} O; D6:+2; F4:-4;", f"{AFTER_F5} O;"),
    (f"% set 1\n{START.replace('X', 'b').replace('-', '.')} white % d3", f"{START} O;"),
    (f"O,{AFTER_F5}", f"{AFTER_F5} O;"),
    (f"#{AFTER_F5[1:].replace('X', '#')} white", f"X{AFTER_F5[1:]} O;"),
    (f"f5 {AFTER_F5}", "f5"),
    *[(WIPEOUT + passes, WIPEOUT) for passes in [" pass", "papa", " -- --", " 13 0"]],
    (f"{START6} X", f"{START6} X;"),
    ('[Event "x"]\n[Black "a "b1""]\n\n1. f5 {d3\n c4} d6!? $1 (1... f4)\n2. c3 ; d3\n*', OPENING),
    ('[Event "x"]\n[Date "1"]\n[Date "2"]\n1. f5 d6 2. c3\n{a wins 40-24} 1/2-1/2', OPENING),
    ('[FEN "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1"]\nd6 c3 0-1', f"{AFTER_F5} O;d6c3"),
    ('[Event "x"]\n1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5.\n--\ne3', WITH_PASS),
    ("1 " + ggf("B[f5//1]W[D6/2.5/0]B[c3]", "KB[d3]C[a;) \\] b]"), OPENING),
    (ggf("\nB[f5]\nW[d6]\nB[c3]\n").replace("---O", "\n ---O"), OPENING),
    (f"(;GM[Othello]BO[8 {AFTER_F5} O]W[d6];)", f"{AFTER_F5} O;d6"),
    (LOG, LOG_MOVES),
    *[(name + "f5 d6 c3", OPENING) for name in ["f5-d6: ", "a1 study | ", "虎=", "虎："]],
    ("b2: 1. f5 d6 2. c3 33-31", OPENING),
    ("b2: +f5-d6+c3: -04", OPENING),
    ("f5d6: c3", OPENING),
    ("1: f5 2: f6 3: e6", "f5f6e6"),
    ("Note: f5 is best\nf5|d6|c3", OPENING),
    *[(f"{name}{AFTER_F5} O", f"{AFTER_F5} O;") for name in ["41 ", "0 ", "a1,", "No. 3: ", "8 "]],
    *[(AFTER_F5 + side, f"{AFTER_F5} O;") for side in SIDES],
    (f"BO[8 {' '.join(AFTER_F5[i : i + 8] for i in range(0, 64, 8))} O]", f"{AFTER_F5} O;"),
    (",".join(AFTER_F5 + "O"), f"{AFTER_F5} O;"),
    (" ".join(START6 + "X"), f"{START6} X;"),
    ("(;GM[2]FF[4]\nSZ[8]AB[e4][d5]AW[d4]\n[e5]PL[B];B[f5];W[d6];B[c3])", OPENING),
    ("(;FF[4]C[a \\] (;b)]GM[2];B[fe](;W[df];B[cc])(;W[ff]))", OPENING),
    ("(\n;GM[2]SZ[6]\n;B[c2]\n)", "c2"),
    ("(;GM[2]AB[de:fe];W[d6])", f"{AFTER_F5} O;d6"),
    ("(;B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];B[];W[e3])", WITH_PASS),
    ("2\n" + LOG.replace(" ", ","), LOG_MOVES),
    (LOG.replace("\n", " "), LOG_MOVES),
    (LOG.replace("\n", "\n\t"), LOG_MOVES),
]


@pytest.mark.parametrize("text, moves", CLEAN)
def test_forms_give_their_moves(replay, text, moves):
    assert replay(text, "--output", "transcript") == (moves + "\n", "")


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "double-spaced": lambda text: text.replace("\n", "\r\r\n").encode(),
    "no-break": lambda text: text.replace(" ", "\xa0").encode(),
    "latin-1": lambda text: ("Été\n" + text.replace(" ", "\xa0")).encode("latin-1"),
    "cp949": lambda text: ("오델로 기보\n" + text).encode("cp949"),
    "padded": lambda text: (" " + text.replace("\n", " \n  ").rstrip()).encode(),
    "upper": lambda text: text.upper().encode(),
}


@pytest.mark.parametrize("save", SAVED)
def test_ways_of_saving_change_nothing(replay, save):
    pgn = '[Event "x"]\n1. f5 d6\n2. c3\n'
    for text in [LOG, "f5 d6 c3\n", pgn, ggf("B[f5]"), f"{START} X; D3:+0;\n"]:
        assert replay(SAVED[save](text * 2)) == replay(text * 2)


GOOD_PGN = '[Event "y"]\n1. f5 *\n'
GOOD_SGF = "(;GM[2];B[f5])"
BAD = [
    ("f5d6a7\nf5", "illegal", "1:5: move 3 (a7) flips nothing"),
    ("1. f5  f5\nf5", "illegal", "1:8: move 2 (f5) is on an occupied square"),
    ("f5 pass\nf5", "illegal", "1:4: move 2 (pass) is not allowed"),
    (WIPEOUT + "a1\nf5", "illegal", "1:19: move 10 (a1) comes after the end"),
    ("+f5+d6\nf5", "illegal", "1:4: move 2 (d6) is marked as Black's"),
    ("f5f5??c3\nf5", "illegal", "1:3: move 2"),
    ("f5d6" * 100 + "\nf5", "illegal", "1:5: move 3"),
    ("f5d6??c3\nf5", "invalid", "1:5: move 3 (??c3) is not a move"),
    ("f5 d6 c9 d3\nf5", "invalid", "1:7: move 3 (c9) is off the board"),
    ("f5d6c30\nf5", "invalid", "1:5: move 3 (c30) is off the board"),
    ("f5 d6 then c3\nf5", "invalid", "1:7: move 3 (then)"),
    ("f5d6,c3\nf5", "invalid", "1:6: move 3 (c3) is in another column"),
    ("f5d6c3\td3\nf5", "invalid", "1:8: move 4 (d3) is in another column"),
    ("f5d6\tc3d3\nf5", "invalid", "1:6: move 3 (c3d3) is in another column"),
    ("xx d6 c3\nf5", "invalid", "1:1: move 1 (xx)"),
    ("+f5d6\nf5", "invalid", "1:4: move 2 (d6) breaks the use of + and -"),
    ("f5\x1b\xe9d6\nf5", "invalid", r"1:3: move 2 (\x1b\xc3\xa9d6)"),
    ("f5\0\1d6\nf5", "invalid", r"1:3: move 2 (\x00\x01d6)"),
    ("2. c3 d3\nf5", "invalid", "use --format pgn"),
    ("invalid\nf5", "invalid", "1:1: the record is marked as invalid"),
    ("id,moves\n1,\n2,f5", "invalid", "2:3: the record has no moves"),
    (f"{START.replace('O', '0')} X\nf5", "invalid", "0 is black to some programs"),
    (f"{START[1:]} X\nf5", "invalid", "36 or 64 squares, not 63"),
    (f"{START} -\nf5", "invalid", "neither X nor O"),
    (f"{START[9:]} X\nf5", "invalid", "36 or 64 squares, not 56"),
    (f"?{START[1:]} X\nf5", "invalid", "1:1:"),
    ("f5 d6 c3 34 26 53\nf5", "invalid", "1:10: move 4 (34) is a number"),
    ("f5,d6,34,26\nf5", "invalid", "1:7: move 3 (34) is a number"),
    (f"d3 {AFTER_F5}\nf5", "invalid", "1:4: the moves do not lead here"),
    (WIPEOUT + " pass" * 3 + "\nf5", "illegal", "move 10 (pass) comes after the end"),
    ('[Event "x"]\n1. f5 d6\n2. a1\n' + GOOD_PGN, "illegal", "3:4: move 3 (a1) flips nothing"),
    ('[Event "x"]\n1. f5 xx\n2. c3\n' + GOOD_PGN, "invalid", "2:7: move 2 (xx) is not a move"),
    ('[Event "x"]\n1. f5 d6 2. xx\n' + GOOD_PGN, "invalid", "2:13: move 3 (xx)"),
    ('[Event "x"]\n1. f5 {d6\n' + GOOD_PGN, "invalid", "2:7: this comment is never closed"),
    ('[FEN "8/8/8/3pP3/3Pp3/8/8/7 b"]\nf5\n' + GOOD_PGN, "invalid", "1:7: a FEN is"),
    (ggf("B[f5]B[d6]") + ggf(""), "illegal", "move 2 (d6) is marked as Black's"),
    (ggf("B[f5]W[j9]") + ggf(""), "invalid", "move 2 (j9) is off the board"),
    (ggf("B[f5]Wd6]") + ggf(""), "invalid", "'Wd6' is not a KEY[value]"),
    (ggf("B[f5]")[:-3] + "\n1 " + ggf(""), "invalid", "1:1: the game is cut short"),
    (ggf("B[f5]")[:-5] + "\n1 " + ggf(""), "invalid", "1:1: the game is cut short"),
    ("(;GM[Othello]B[a1];)" + ggf(""), "invalid", "has no BO"),
    (f"(;BO[10 {'-' * 100} *]B[a1];)" + ggf(""), "invalid", "size is '10'"),
    (f"(;BO[6 {START} *];)" + ggf(""), "invalid", "does not hold 36 squares"),
    ("1: f5 2: f5\nf5", "illegal", "1:10: move 2 (f5) is on an occupied square"),
    ("f5|d6|d6|c4\nf5", "illegal", "1:7: move 3 (d6) is on an occupied square"),
    ("b2: f5 a1\nf5", "illegal", "1:8: move 2 (a1) flips nothing"),
    ("\uff46\uff15\nf5", "invalid", "1:1: move 1"),
    ("f5 d6 \u04413\nf5", "invalid", "1:7: move 3"),
    (f"{START} X {START} O\nf5", "invalid", "1:68: a second position follows"),
    ("(;GM[1];B[dd])" + GOOD_SGF, "invalid", "1:6: GM[1] is another game"),
    ("(;GM[2]SZ[10];B[f5])" + GOOD_SGF, "invalid", "size is '10'"),
    ("(;GM[2];B[f5];B[d6])" + GOOD_SGF, "illegal", "1:17: move 2 (d6) is marked as Black's"),
    ("(;GM[2];B[f5];AB[a1])" + GOOD_SGF, "invalid", "set up after a move"),
    ("(;GM[2]AB[zz])" + GOOD_SGF, "invalid", "'zz' is not a square"),
    ("(;GM[2];B[f5]\n" + GOOD_SGF, "invalid", "1:1: the game is cut short: it has no ')'"),
    ("2\n3 2\n1 1\n" + LOG, "illegal", "3:1: move 2 (1 1) flips nothing"),
    ("2\n3 2\n7 1\n" + LOG, "invalid", "3:1: move 2 (7 1) is off the board"),
    ("2\n3 2\n4 x\n" + LOG, "invalid", "3:1: move 2 (4 x) is not a row and a column"),
    ("3\n3 2\n4 2\n" + LOG, "invalid", "1:1: the count says 3 moves, but the log has 2"),
    ("9" * 40 + "\n3 2\n" + LOG, "invalid", "1:1: the count of moves is too large"),
    ("3 2\n4 2\n" + LOG, "invalid", "1:1: a log must begin with the number"),
    (wthor_header(2) + wthor_game("f5a1") + wthor_game("f5"), "illegal", " game 1: move 2 (a1)"),
    (wthor_header(2) + wthor_game("f5i1") + wthor_game("f5"), "invalid", "move 2 (code 19)"),
    (wthor_header(2) + wthor_game("f5`0d6") + wthor_game("f5"), "invalid", "yet others follow"),
]


@pytest.mark.parametrize("text, status, message", BAD, ids=range(len(BAD)))
def test_a_bad_record_is_named_and_costs_no_other(replay, text, status, message):
    out, errors = replay(text, "--output", "jsonl", status=1)
    bad, good = map(json.loads, out.splitlines())
    assert (bad["status"], good["status"]) == (status, "unfinished")
    assert errors.startswith("<stdin>:") and message in errors and bad["error"] in errors
    assert "error" not in good


def test_records_above_the_limit_are_refused_alone(replay):
    filler = "x" * (1 << 20)
    for text in [
        f"f5\nf5 {filler * 3}\nf5",
        GOOD_PGN + f'[Event "{filler}"]\nf5\n' + GOOD_PGN,
        ggf("") + ggf("", f"C[{filler}]") + ggf(""),
    ]:
        out, errors = replay(text, "--output", "tsv", status=1)
        statuses = [row.split("\t")[1] for row in out.splitlines()[1:]]
        assert statuses == ["unfinished", "invalid", "unfinished"] and "1 MiB" in errors


@pytest.mark.parametrize(
    "tags",
    [
        '[Event "x"]\n',
        '[Site "x"]\n[Event "x"]\n',
        '[Date "1"]\n[FEN "8/8/8/3pP3/3Pp3/8/8/8 b"]\n[Event "x"]\n',
    ],
)
def test_a_pgn_game_with_no_moves_is_a_game_of_its_own(replay, tags):
    out, _ = replay(tags + GOOD_PGN, "--output", "transcript")
    assert out.splitlines()[1:] == ["f5"]


def test_one_line_may_hold_any_number_of_ggf_games(replay):
    out, _ = replay(ggf("B[f5]W[d6]").strip() * 25000, "--output", "summary")
    assert "games: 25000\n" in out and "unfinished: 25000\n" in out


def test_a_log_with_more_moves_than_its_count(replay):
    _, errors = replay("1\n3 2\n4 2\n", status=1)
    assert "3:1: the log above has more moves than its count" in errors


def test_a_skipped_line_gets_a_warning(replay):
    out, errors = replay("f5\nround two\nd3\n", "--output", "transcript")
    assert out == "f5\nd3\n" and "<stdin>:2:1: warning: skipped 'round two'" in errors


@pytest.mark.parametrize("text", ["f5d6...", "f5 d6 c"])
def test_a_record_that_looks_cut_short_gets_a_warning(replay, text):
    out, errors = replay(text, "--output", "transcript")
    assert out == "f5d6\n" and "warning: the record looks cut short" in errors


@pytest.mark.parametrize("line", ["37 43 18", "White to move", "0x0000000810000000 0x1008000000"])
def test_a_skipped_line_that_may_be_a_record_is_a_finding(replay, line):
    assert f"2:1: skipped '{line}'" in replay(f"f5\n{line}\nd3", status=1)[1]


@pytest.mark.parametrize(
    "text, option, out",
    [
        ("1. f5 f6\n2. e6 f4", "--format pgn", "f5f6e6f4"),
        ("1. f5 f6\n2. e6 f4", "--format transcript", "f5f6\ne6f4"),
        (f"{START},X,f5", "--format obf", f"{START} X;"),
        (f"{START} X; d3; c3;", "--format transcript", "d3c3"),
        (f"{START} 0\n{AFTER_F5} X", "--side O", f"{START} O;\n{AFTER_F5} X;"),
        (f"board,winner\n{AFTER_F5},X", "--side O", f"{AFTER_F5} O;"),
        (f"{AFTER_F5};d6c3", "--side O", f"{AFTER_F5} O;d6c3"),
    ],
    ids=range(7),
)
def test_a_doubt_is_refused_until_a_flag_settles_it(replay, text, option, out):
    assert option in replay(text, "--output", "transcript", status=2)[1]
    assert replay(text, "--output", "transcript", *option.split()) == (out + "\n", "")


@pytest.mark.parametrize("output", ["board", "tsv", "summary"])
def test_the_side_is_needed_only_where_it_shows(replay, output):
    assert replay(AFTER_F5, "--output", output) == replay(AFTER_F5 + " O", "--output", output)
    assert "--side" in replay(AFTER_F5 + ";d6c3", "--output", output, status=2)[1]


@pytest.mark.parametrize("command", [["perft", 3], ["gen", "--count", 1]], ids=["perft", "gen"])
def test_a_position_to_start_from_needs_its_side(flipdrop, command):
    def run(*options, status=0):
        return flipdrop("othello", *command, "--position", *options, status=status)

    assert "--side" in run(AFTER_F5, status=2).stderr
    assert run(AFTER_F5, "--side", "O").stdout == run(f"{AFTER_F5} O", "--side", "X").stdout
    assert run(AFTER_F5, "--side", "X").stdout != run(f"{AFTER_F5} O").stdout


@pytest.mark.parametrize(
    "text, message",
    [
        ("f5f6: f5d6\n", "'f5f6' may be a name or a game"),
        ("44 45 46\n", "use --format squares"),
        ("B.W.....\n.BBB.B..\nside=W\n", "a line of 64 or 36 squares"),
        ("0x0000000800182000 0x000000101c000000\n" * 2, "a line of moves"),
        ("   A  B  C\n1 |59|60|39|\n", "a line of moves"),
    ],
)
def test_other_notations_are_refused(replay, text, message):
    out, errors = replay(text, status=2)
    assert out == "" and message in errors


def test_squares_as_numbers(replay):
    def convert(text, *options, status=0):
        options += ("--format", "squares", "--output", "transcript")
        return replay(text, *options, status=status)[0].split()

    with_pass = "19,18,17,9,37,16,0,2,64,20"
    assert convert(f"37 43\n[37, 45, -1, -1]\n{with_pass}") == ["f5d6", "f5f6", WITH_PASS]
    assert convert("37 64\n37 -1 43\n37 x\n[]", status=1) == ["invalid"] * 4
    assert convert('id,moves\n1,"[37, 43]"\n2,19') == ["f5d6", "d3"]
    assert convert("44 29 20 45 38 43 52 37 34 64 64") == [WIPEOUT]
    assert convert("3.700000000000000000e+01 -1.000000000000000000e+00") == ["f5"]
    assert convert("8 7", "--size", 6) == ["c2b2"]


def test_bare_counts_agree_and_a_wrong_score_names_its_game(replay):
    text = "".join(f'[Result "{score}"]\n{WIPEOUT}\n' for score in ["13-0", "64-0", "14-0"])
    out, errors = replay(text, "--output", "summary")
    assert out.endswith("scores checked: 3\nscores that disagree: 1\n")
    assert errors == (
        "<stdin>:5:1: warning: the score of game 3 is recorded as 14-0, but its board has 13-0\n"
    )
    for output in ["board", "tsv", "jsonl", "transcript"]:
        assert replay(text, "--output", output)[1] == errors
    out, _ = replay(ggf(WIPEOUT_GGF, "TY[8a]RE[-64]"), "--output", "summary")
    assert out.endswith("scores checked: 1\nscores that disagree: 0\n")


def test_damaged_utf_16_spoils_one_record(replay):
    text = "\ufeff😀: f5\nf5\ud800d6\nd3\n".encode("utf-16-le", "surrogatepass")
    assert replay(text, "--output", "transcript", status=1)[0] == "f5\ninvalid\nd3\n"


def test_wthor_files_may_be_joined(replay):
    data = wthor_header(2) + wthor_game(WIPEOUT, 64) + wthor_game(WITH_PASS)
    assert replay(data * 2, "--output", "transcript") == (f"{WIPEOUT}\n{WITH_PASS}\n" * 2, "")


def test_wthor_damage_is_reported_after_the_whole_games(replay):
    whole = wthor_header(2) + wthor_game(OPENING)
    out, errors = replay(whole + wthor_game(OPENING)[:30], "--output", "transcript", status=1)
    assert out == f"{OPENING}\ninvalid\n" and "game 2: the file is truncated" in errors
    out, errors = replay(whole, "--output", "transcript", status=1)
    assert out == f"{OPENING}\n" and "counts 2 games, but the file holds 1" in errors


@pytest.mark.parametrize(
    "header, reason",
    [
        (wthor_header(1, size=10), "10x10"),
        (wthor_header(1, puzzles=1), "puzzle"),
        (wthor_header(0, names=3), "names, not games"),
    ],
    ids=["10x10", "puzzles", "names"],
)
def test_other_wthor_files_are_refused_by_name(replay, header, reason):
    assert reason in replay(header + bytes(68), status=2)[1]


WIPEOUT_GGF = "".join(f"{'BW'[i % 2]}[{WIPEOUT[2 * i : 2 * i + 2]}]" for i in range(9))
WIPEOUT_SIGNED = "".join("+-"[i % 2] + WIPEOUT[2 * i : 2 * i + 2] for i in range(9))


@pytest.mark.parametrize(
    "text",
    [
        wthor_header(3) + wthor_game(WIPEOUT, 64) + wthor_game(WIPEOUT, 13) + wthor_game("f5"),
        f'[Result "64-0"]\n{WIPEOUT}\n[Result "*"]\n{WIPEOUT} 60-4\n[Result "1-0"]\n{WIPEOUT}',
        "".join(
            ggf(WIPEOUT_GGF, extra)
            for extra in ["RE[+64.000]", "RE[-64]", "RE[+2.000:r]", "KM[2.5]RE[61]"]
        ),
        f"{WIPEOUT_SIGNED}: +64 10\n{WIPEOUT_SIGNED}: -04 10\n{WIPEOUT} 1",
    ],
    ids=["wthor", "pgn", "ggf", "logistello"],
)
def test_only_disc_scores_are_compared(replay, text):
    out, _ = replay(text, "--output", "summary")
    assert out.endswith("scores checked: 2\nscores that disagree: 1\n")


def test_summary_counts_wins_of_finished_games(replay):
    out, _ = replay(f"{WIPEOUT}\n{WITH_PASS}\nf5f5\nz9\n", "--output", "summary", status=1)
    assert out == (
        "games: 4\nfinished: 1\nunfinished: 1\nillegal: 1\ninvalid: 1\n"
        "black wins: 1\nwhite wins: 0\ndraws: 0\npasses: 1\ngames with a pass: 1\n"
    )


def test_board_output_answers_the_contest(replay, backends):
    answer = "......\nBW....\n.BWWW.\n.WBW..\n..B...\n......\nWhite\n"
    draw = "......\n.WB...\n..WB..\n..BW..\n......\n......\nDraw\n"
    for backend in backends:
        out, _ = replay(LOG + "1\n1 1\n2\n2 3\n2 2\n", "--backend", backend, status=1)
        assert out == f"{answer}\nillegal\n\n{draw}"


def test_tsv_and_jsonl_columns(replay):
    out, _ = replay("f5c5\nz9\n", "--output", "tsv", status=1)
    assert out == (
        f"game\tstatus\tblack\twhite\tboard\n1\tillegal\t4\t1\t{AFTER_F5}\n2\tinvalid\t\t\t\n"
    )
    out, _ = replay(f"f5\n{WITH_PASS[:-2]}\n", "--output", "jsonl")
    first, must_pass = map(json.loads, out.splitlines())
    assert first == dict(
        game=1, status="unfinished", black=4, white=1, board=AFTER_F5, to_move="O",
        legal=["f4", "d6", "f6"], file="-", line=1,
    )  # fmt: skip
    assert (must_pass["to_move"], must_pass["legal"]) == ("X", [])


def test_transcripts_keep_every_row_and_status(replay):
    text = f"{WITH_PASS}\nf5 pass d6\n+f5+d6\nz9\n{START} X\n{START6} X;c2\n"
    converted, _ = replay(text, "--output", "transcript", status=1)
    before, after = (replay(t, "--output", "tsv", status=1)[0] for t in [text, converted])
    assert before.splitlines()[:6] == after.splitlines()[:6]
    assert converted.splitlines()[5] == "c2"


def test_plies_hold_forced_passes_and_skip_invalid_games(flipdrop):
    text = f"f5d6z9\n{WITH_PASS}\n".encode()
    data = flipdrop("othello", "replay", "--output", "plies", stdin=text, status=1).stdout
    rows = list(struct.iter_unpack("<3QI3Bb", data))
    assert [row[3:6] for row in rows] == [(2, ply, ply % 2) for ply in range(10)]
    assert rows[0] == (0x810000000, 0x1008000000, 0x102004080000, 2, 0, 0, 19, -1)
    assert (rows[8][2], rows[8][6]) == (0, 64)


def test_trace_marks_the_move_and_its_flips(replay):
    out, _ = replay(WITH_PASS, "--trace")
    assert "ply 1: Black plays d3 and flips d4\n" in out and "ply 9: Black must pass\n" in out
    assert "3  -  -  - [X] -  -  -  -\n4  -  -  - (X) X  -  -  -\n" in out
    assert out.endswith("unfinished: Black 6, White 7\n")


def test_both_ways_of_writing_6x6_games(flipdrop, replay):
    game = flipdrop("othello", "gen", "--count", 1, "--size", 6).stdout
    shifted = "".join(chr(ord(c) + 1) for c in game.strip())
    assert replay(shifted, "--size", 6, "--output", "transcript") == (game, "")
    assert "move 2 (a4) is off the board" in replay("d3a4", "--size", 6, status=1)[1]
    assert replay(game * 2, status=1)[1].count("use --size 6") == 1
    assert "use --size 8" in replay("1\n3 4\n", status=1)[1]


def test_a_finished_6x6_game_on_b2_to_g7_gets_advice(flipdrop, replay):
    log = flipdrop("othello", "gen", "--count", 1, "--output", "boj").stdout
    game = replay(log, "--output", "transcript")[0].strip()
    shifted = "".join(chr(ord(c) + 1) for c in game)
    assert "use --size 6" in replay(shifted)[1]
    assert replay(shifted, "--size", 8)[1] == replay(shifted[:-2])[1] == ""


def test_format_overrides_the_content(replay):
    def convert(text, name):
        return replay(text, "--format", name, "--output", "transcript")[0]

    assert convert("1. f5 d6\n2. c3\n", "pgn") == OPENING + "\n"
    assert convert(WITH_PASS[:-2] + "\n5. - e3\n", "pgn") == WITH_PASS + "\n"
    assert convert("(;B[fe])", "sgf") == "f5\n"
    assert convert(f"{START} X; d3;", "obf") == f"{START} X;\n"
    assert convert(f"{START} X; d3;", "transcript") == "d3\n"
