"""No right solution is accused, however its file is kept."""

import importlib.util

import pytest
from stressing import solution, stress

SAMPLE = "[[0,0,0,0],[0,0,0,0],[1,0,0,0],[1,1,1,0]]"
BRACED = SAMPLE.replace("[", "{").replace("]", "}")
READ_GRID = "board = [list(map(int, input().split())) for _ in range(int(input()))]\n"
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


def habit(title, name, *edits, **options):
    return pytest.param(name, edits, options, id=f"{name}: {title}")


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
    ),
    habit(
        "input.txt, deep recursion and exit()",
        "othello.py",
        ("input = sys", "sys.stdin = open('C:/boj/input.txt')\ninput = sys"),
        after="sys.setrecursionlimit(10**6)\nf = lambda n: n and f(n - 1)\nf(20000)\nexit()\n",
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
    ),
    habit(
        "MSVC",
        "othello.c",
        ("scanf(", "scanf_s("),
        ("int main(void)\n{", 'void main()\n{\nfreopen("input.txt", "r", stdin);'),
        ("return 0;", "return;"),
        before='#pragma warning(disable : 4996)\n#include "stdafx.h"\n// 오델로\nint read, close;\n',
        encoding="cp949",
    ),
    habit(
        "macros, a reference and a leftover main",
        "blocks.cpp",
        ("using namespace std;", "using namespace std;\n#define int long long"),
        ("int>> board)", "int>> &board)"),
        after=f"signed main() {{ vector<vector<int>> b = {BRACED}; return solution(b); }}\n",
    ),
    habit("all commented out", "othello.cpp", ("\n", "\n//"), before="//"),
    habit(
        "a package, a name in Hangul and a leftover main",
        "blocks.java",
        (
            "class Solution {",
            "public class 블록게임 {\npublic static void main(String[] a) { removed = 9; }",
        ),
        before="package 카카오.blind;\n",
        encoding="cp949",
    ),
    habit("a static method", "blocks.java", ("public int", "private static int")),
    habit(
        "any class name and System.exit",
        "othello.java",
        ("class Main", "class Boj15671"),
        ("out.close();", 'out.flush(); System.exit(0); out.write("!"); out.flush();'),
        before="package boj;\n",
    ),
    habit(
        "const, test calls and module.exports",
        "blocks.js",
        ("function solution(board)", "  const solution = (board) =>"),
        after=f"console.log(solution({SAMPLE}));\n[{SAMPLE}].map(solution);\n"
        f"module.exports = solution;\nrequire('assert').equal(solution({SAMPLE}), 3);\n",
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
        ("solution(board) {", "solution(board) {\nremoved = globalThis.removed ?? 0;"),
        after="solution(JSON.parse(require('fs').readFileSync(__dirname + '/input.txt')));\n",
    ),
    habit("readline and process.exit", "othello.js", (JS_MAIN, JS_READLINE)),
    habit("an ES module that awaits input.txt", "othello.js", (JS_MAIN, JS_MODULE)),
]


@pytest.mark.parametrize("name, edits, options", HABITS)
def test_a_right_solution_passes(flipdrop, tmp_path, name, edits, options):
    path = solution(tmp_path, name, *edits, **options)
    kept = path.read_bytes()
    report = stress(flipdrop, path, "passed")
    assert ("under sanitizers" in report) == name.endswith((".c", ".cpp"))
    assert "skipped" not in report and "stopped early" not in report
    assert path.read_bytes() == kept and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(not importlib.util.find_spec("numpy"), reason="python3-numpy is missing")
def test_numpy_numbers_are_answers(flipdrop, tmp_path):
    edit = ("return removed", "return numpy.int64(removed)")
    stress(flipdrop, solution(tmp_path, "blocks.py", edit, before="import numpy\n"), "passed")
