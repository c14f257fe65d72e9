"""No right solution is accused, however its file is kept."""

import importlib.util

import pytest
from stressing import notes, solution, stress

SAMPLE = "[[0,0,0,0],[0,0,0,0],[1,0,0,0],[1,1,1,0]]"
BRACED = SAMPLE.replace("[", "{").replace("]", "}")
READ_GRID = "board = [list(map(int, input().split())) for _ in range(int(input()))]\n"
AT_HOME = '#ifndef BOJ\nfreopen("input.txt", "r", stdin); puts("debug");\n#endif\n'
JUNIT = """
    @ParameterizedTest @ValueSource(ints = {1, 2}) void sample(int n) { check(n); }
    void check(int n) { assertEquals(n, 1); }
    public static void main(String[] a) { System.out.println(solution(gone)); }
"""
JS_MAIN = 'answer(require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\\n"));'
JS_READLINE = """
const lines = [];
require("readline").createInterface({ input: process.stdin, output: process.stdout })
    .on("line", (line) => lines.push(line))
    .on("close", () => { answer(lines); process.exit(); });
"""
JS_MODULE = """
import * as fs from "fs";
import { createInterface as open } from "node:readline";
const lines = [];
for await (const line of open({ input: fs.createReadStream("./input.txt") })) lines.push(line);
answer(lines);
"""


def habit(title, name, *edits, noted=(), siblings={}, **options):
    """`noted` has a part of each note that the report must end with."""
    return pytest.param(name, edits, noted, siblings, options, id=f"{name}: {title}")


HABITS = [
    habit(
        "CP949, debug prints and test calls",
        "blocks.py",
        ("    return removed", "    print('제거', removed)\n    return removed"),
        before="# -*- coding: cp949 -*-\n# 블록 게임\n",
        after=f"def test():\n    assert solution({SAMPLE}) == 1\ntest()\n"
        f"result = solution({SAMPLE})\nprint(result + 1)\nexit()\n",
        encoding="cp949",
    ),
    habit(
        "a grid on standard input",
        "blocks.py",
        ("side = len(board)", "side = N"),
        after=f"if __name__ == '__main__':\n    {READ_GRID}    N = len(board)\n"
        "    print(solution(board))\n",
    ),
    habit(
        "a leftover that reads another format",
        "blocks.py",
        ("in (2, 3), (3, 2)", "in BOXES"),
        after="board = [i[1] for i in input().split()]\nBOXES = [(i, 5 - i) for i in (2, 3)]\n"
        "print(len(board), solution(board))\n",
        noted=["Only solution(board)"],
    ),
    habit(
        "an alias, attributes and a registry",
        "blocks.py",
        ("    global removed", "    global removed\n    solution.calls += solution.step"),
        before="from __future__ import annotations\n",
        after="first = solution\ndef solution(board: Undefined): return TRIES[0](board)\n"
        "solution.calls = 0\nsetattr(solution, 'step', 1)\nTRIES = []\nTRIES.append(first)\n",
    ),
    habit(
        "tests that call it indirectly, or need pytest",
        "blocks.py",
        after=f"import pytest\ngot = []\ngot += map(solution, [{SAMPLE}])\nprint(got[0])\n"
        f"try: solution({SAMPLE})\nexcept: pass\n"
        "@pytest.mark.parametrize('board', [])\ndef test(board): pass\n",
    ),
    habit(
        "state in a module of its own, beside an exercise named like the library's",
        "blocks.py",
        ("return removed", "tools.seen.append(1)\n    return removed * len(tools.seen)"),
        before="import heapq, tools\nfrom .tools import seen\n",
        siblings={"tools.py": "seen = []\n", "heapq.py": "assert False\n"},
        noted=["your own module tools"],
    ),
    habit(
        "input.txt only if it is there, and a thread",
        "othello.py",
        ("input = sys", "if os.path.exists('input.txt'): print('at home')\ninput = sys"),
        ("print(text)\nprint(", "threading.Timer(0.01, print, [text + '\\n' + ("),
        ('"White")', '"White")]).start()'),
        before="import os, threading\n",
    ),
    habit(
        "input.txt, deep recursion and exit()",
        "othello.py",
        ("input = sys", "sys.stdin = open('C:/boj/input.txt')\ninput = sys"),
        after="sys.setrecursionlimit(10**6)\nf = lambda n: n and f(n - 1)\nf(20000)\nexit()\n",
        noted=["stood in for C:/boj/input.txt"],
    ),
    habit(
        "files beside it for input and output",
        "othello.py",
        before="import os, sys\nsys.stdin = open(os.path.dirname(__file__) + '/input.txt')\n"
        "sys.stdout = open('output.txt', 'w')\n",
        noted=["input stood in", "output stood in"],
    ),
    habit(
        "open(0), a BOM and trailing space",
        "othello.py",
        ("sys.stdin.readline", "open(0).readline"),
        ("print(text)", "print(text.replace('\\n', ' \\r\\n'))"),
        after="print()\n",
        encoding="utf-8-sig",
    ),
    habit(
        "output that only a real exit flushes",
        "othello.py",
        ("print(", "print(file=out, end='\\n', *["),
        ('text)\n', 'text])\n'),
        ('"White")', '"White"])'),
        before="out = open(1, 'w')\n",
    ),
    habit(
        "a leftover main, a leak and a missing header",
        "blocks.c",
        ("#include <stdbool.h>\n", ""),
        ("return removed;", "static void *volatile p; p = malloc(9); p = 0; return removed;"),
        after="int main() { removed = 9; return 1; }\n",
        noted=["gcc -std=gnu11 does: "],
    ),
    habit(
        "a leftover main that does not compile",
        "blocks.c",
        after="#include <unity.h>\nint main() { return solution(gone); }\n",
        noted=["test code"],
    ),
    habit(
        "MSVC",
        "othello.c",
        ("scanf(", "scanf_s("),
        ("int main(void)\n{", 'void main()\n{\nfreopen("input.txt", "r", stdin);'),
        ("return 0;", "return;"),
        before='#pragma warning(disable : 4996)\n#include "stdafx.h"\n// 오델로\nint read, close;\n',
        encoding="cp949",
        noted=["stdafx.h", "void main", "scanf_s", "stood in for input.txt"],
    ),
    habit(
        "macros, a reference, a constructor and a leftover main",
        "blocks.cpp",
        ("using namespace std;", "using namespace std;\n#define int long long"),
        ("int>> board)", "int>> &board)"),
        ("static int removed;", "vector<int> counts(1);\n#define removed counts[0]"),
        after=f"signed main() {{ vector<vector<int>> b = {BRACED}; return solution(b); }}\n",
    ),
    habit(
        "all commented out, code for home, and a conversion that needs -fpermissive",
        "othello.cpp",
        ("    cin >> moves;", f"{AT_HOME}    char *p = (void *)board;\n    cin >> moves;"),
        ("\n", "\n//"),
        before="//",
        noted=["commented out", "[-fpermissive]"],
    ),
    habit(
        "a package, a name in Hangul and a leftover main",
        "blocks.java",
        (
            "class Solution {",
            "public class 블록게임 {\npublic static void main(String[] a) { removed = 9; }",
        ),
        before="package 카카오.blind;\n",
        encoding="cp949",
        noted=["package line", "named Solution"],
    ),
    habit(
        "a static method, JUnit, and a main that does not compile",
        "blocks.java",
        ("public int", "private static int"),
        ("class Solution {", '@DisplayName("blocks") class Solution {' + JUNIT),
        before="import static org.junit.Assert.*;\nimport org.junit.jupiter.api.*;\n",
        noted=["test code"],
    ),
    habit(
        "any class name, System.exit and a class in another file",
        "othello.java",
        ("class Main", "class Boj15671"),
        ("out.close();", 'out.flush(); System.exit(0); out.write("!"); out.flush();'),
        ("int lead = 0;", 'int lead = System.getProperty("BOJ") == null ? -99 : A.zero;'),
        siblings={"A.java": "class A { static int zero; public static void main(String[] a) {} }"},
        noted=["your other files", "named Main"],
    ),
    habit(
        "const, test calls and module.exports",
        "blocks.js",
        ("function solution(board)", "  const solution = (board) =>"),
        before="Object.defineProperty(Array.prototype, 'last', { value: 1 });\n",
        after=f"console.log(solution({SAMPLE}));\n[{SAMPLE}].map(solution);\n"
        f"module.exports = solution;\nrequire('assert').equal(solution({SAMPLE}), 3);\n",
    ),
    habit(
        "an alias, a property, a test library and a module of its own",
        "blocks.js",
        ("return removed", "return removed * solution.scale.pop()"),
        before="const { expect } = require('chai'), scale = require('./tools');\n",
        after="const first = solution;\nsolution = (board) => first(board);\n"
        f"solution.scale = scale;\nexpect(solution({SAMPLE})).to.equal(1);\n",
        siblings={"tools.js": "module.exports = [1];\n"},
        noted=["./tools"],
    ),
    habit(
        "an ES module with a test call",
        "blocks.js",
        ("function solution", "export default function solution"),
        ("let removed = 0;", "import assert from 'assert';\nlet removed = 0;"),
        after=f"assert.ok(solution({SAMPLE}));\n",
    ),
    habit(
        "an implicit global, and a leftover that reads JSON",
        "blocks.js",
        ("let removed = 0;", ""),
        ("function solution(board)", "let n, solution = (board) =>"),
        ("=> {", "=> {\nremoved = globalThis.removed ?? 0;"),
        after="solution(JSON.parse(require('fs').readFileSync(__dirname + '/input.txt')));\n",
        noted=["Only solution(board)"],
    ),
    habit("readline and process.exit", "othello.js", (JS_MAIN, JS_READLINE)),
    habit("an ES module that awaits a file", "othello.js", (JS_MAIN, JS_MODULE), noted=["input"]),
    habit(
        "input.txt on other systems",
        "othello.js",
        ('"/dev/stdin"', 'process.platform === "linux" ? "/dev/stdin" : "./input.txt"'),
    ),
]


@pytest.mark.parametrize("name, edits, noted, siblings, options", HABITS)
def test_a_right_solution_passes(flipdrop, tmp_path, name, edits, noted, siblings, options):
    path = solution(tmp_path, name, *edits, **options)
    for sibling, text in siblings.items():
        (tmp_path / sibling).write_text(text)
    kept = {file: file.read_bytes() for file in tmp_path.iterdir()}
    report = stress(flipdrop, path, "passed")
    assert "right on 4 cases\n" in report
    assert ("under sanitizers, 4 cases" in report) == name.endswith((".c", ".cpp"))
    # A driver that kept state would be caught out by a new process, which adds a note.
    assert len(notes(report)) == len(noted), report
    assert all(part in note for part, note in zip(noted, notes(report))), report
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == kept


@pytest.mark.skipif(not importlib.util.find_spec("numpy"), reason="python3-numpy is missing")
def test_numpy_numbers_are_answers(flipdrop, tmp_path):
    edit = ("return removed", "return numpy.int64(removed)")
    stress(flipdrop, solution(tmp_path, "blocks.py", edit, before="import numpy\n"), "passed")
