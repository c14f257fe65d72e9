"""Logs for the Othello problem. Proposals know no rules: `othello replay` weeds them out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from random import Random
from typing import NamedTuple

from harness.stress.game import Puzzle, Game, Rows, Stage, as_text, ask

_SIDE = 6
_SQUARES = list(product(range(1, _SIDE + 1), repeat=2))
_REPLAY = ("othello", "replay", "--size", _SIDE)
_EXHAUSTIVE_MOVES = 5
_LONGEST = _SIDE * _SIDE - 4
_GAMES_A_DRAW = 40
# Few games end before the board is full, so this many are searched for the shortest.
_GAMES_A_SEARCH = 5000
_REMEMBERED_LOGS = 200_000


class _Position(NamedTuple):
    can_go_on: bool  # without a pass
    is_tied: bool


class Othello(Game):
    name = "othello"
    time_limit = 2
    has_function_form = False
    answer_form = r"([.BW]+\n)+(Black|White)"
    noun = "log"
    constraints = "at least one move, no pass and no tie"
    reading = (*_REPLAY, "--output", "transcript")
    time_limits_by_language = {"Python": 3 * time_limit + 2, "Java": 2 * time_limit + 1}
    judge_macros = ("ONLINE_JUDGE", "BOJ")

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._positions: dict[Rows, _Position | None] = {}  # None for an illegal log

    def stages(self) -> list[Stage]:
        logs = self._shortest_logs()
        return [
            Stage(f"every log of up to {_EXHAUSTIVE_MOVES} moves", iter(logs), len(logs), share=4),
            Stage("random, unfinished", self._unfinished(), 600, share=2),
            Stage("random, played to the end", self._finished(), 600, share=3),
            Stage("random, ended early", self._ended_early(), 40, share=1),
        ]

    def probes(self) -> list[Puzzle]:
        return list(islice(self._unfinished(), 1))

    def cases(self, proposals: Sequence[Rows]) -> list[Puzzle]:
        if len(self._positions) > _REMEMBERED_LOGS:
            self._positions.clear()
        proposals = list(filter(None, proposals))
        self._replay(proposals)
        logs = [log for log in proposals if (end := self._positions[log]) and not end.is_tied]
        # Replay infers a pass silently. It shows in a prefix after which there is no move.
        self._replay(prefix for log in logs for prefix in _prefixes(log))
        logs = [log for log in logs if all(map(self._can_go_on, _prefixes(log)))]
        if not logs:
            return []
        boards = ask(*_REPLAY, "--format", "boj", text="".join(map(as_text, logs))).split("\n\n")
        return [Puzzle(log, board.strip()) for log, board in zip(logs, boards, strict=True)]

    def parse(self, line: bytes) -> Rows:
        return _from_transcript(line.decode().strip())

    def size(self, rows: Rows) -> tuple[int, ...]:
        return (len(rows),)

    def reductions(self, rows: Rows) -> Iterator[Rows]:
        yield from _prefixes(rows)
        # Leaving out moves of both colours keeps the turns of the last ones.
        for first, last in combinations(range(len(rows)), 2):
            if (last - first) % 2 == 0:
                yield rows[:first] + rows[last:]
            elif len(rows) > 2:
                yield rows[:first] + rows[first + 1 : last] + rows[last + 1 :]

    def rivals(self, rows: Rows) -> Iterator[Puzzle]:
        random = self.random(f"rivals of {rows}")
        while len(rows) > _EXHAUSTIVE_MOVES + 1:
            games = self._games(random, 5 * _GAMES_A_DRAW)
            yield from self.cases([game[: len(rows) - random.randint(1, 2)] for game in games])

    def answer_in(self, output: str) -> str:
        return "\n".join(line.rstrip() for line in output.rstrip().split("\n"))

    def saved(self, rows: Rows) -> str:
        return as_text(rows)

    def describe(self, rows: Rows) -> str:
        return f"{len(rows)} move{'s' * (len(rows) != 1)}"

    def explain(self, rows: Rows) -> str:
        *plies, result = ask(*_REPLAY, "--trace", text=as_text(rows)).split("\n\n")
        # Shorter logs passed, so the fault lies in the last moves. The others get a line each.
        earlier = [ply.partition("\n")[0] for ply in plies[:-2] if ply.startswith("ply")]
        return "\n\n".join(["\n".join(earlier), *plies[-2:], result])

    def _replay(self, logs: Iterable[Rows]) -> None:
        unknown = [log for log in dict.fromkeys(logs) if log not in self._positions]
        if not unknown:
            return
        text = "".join(map(as_text, unknown))
        lines = ask(*_REPLAY, "--format", "boj", "--output", "jsonl", text=text).splitlines()
        for log, record in zip(unknown, map(json.loads, lines), strict=True):
            self._positions[log] = None
            if record["status"] in ("finished", "unfinished"):
                is_tied = record["black"] == record["white"]
                self._positions[log] = _Position(bool(record["legal"]), is_tied)

    def _can_go_on(self, log: Rows) -> bool:
        position = self._positions[log]
        return position is not None and position.can_go_on

    def _shortest_logs(self) -> list[Puzzle]:
        logs: list[Rows] = []
        longest: list[Rows] = [()]
        for _ in range(_EXHAUSTIVE_MOVES):
            proposals = [(*log, square) for log in longest for square in _SQUARES]
            self._replay(proposals)
            longest = [log for log in proposals if self._positions[log]]
            logs += longest
        return self.cases(logs)

    def _unfinished(self) -> Iterator[Puzzle]:
        random = self.random("unfinished")
        lengths = range(_EXHAUSTIVE_MOVES + 1, _LONGEST)
        while True:
            games = self._games(random, len(lengths))
            yield from self.cases([game[:length] for game, length in zip(games, lengths)])

    def _finished(self) -> Iterator[Puzzle]:
        random = self.random("finished")
        while True:
            yield from self.cases(self._games(random, _GAMES_A_DRAW))

    def _ended_early(self) -> Iterator[Puzzle]:
        random = self.random("ended early")
        while True:
            games = self._games(random, _GAMES_A_SEARCH, shorter_than=_LONGEST)
            yield from self.cases(sorted(games, key=len)[:_GAMES_A_DRAW])

    def _games(self, random: Random, count: int, shorter_than: int = _LONGEST + 1) -> list[Rows]:
        options = ["--size", _SIDE, "--count", count, "--seed", random.getrandbits(64)]
        lines = ask("othello", "gen", "--output", "transcript", *options).split()
        return [_from_transcript(line) for line in lines if len(line) < 2 * shorter_than]


def _prefixes(log: Rows) -> list[Rows]:
    return [log[:length] for length in range(1, len(log))]


def _from_transcript(line: str) -> Rows:
    squares = re.findall(r"([a-z])([0-9])", line)
    return tuple((int(row), ord(column) - ord("a") + 1) for column, row in squares)
