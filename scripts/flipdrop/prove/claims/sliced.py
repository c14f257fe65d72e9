"""The bit-sliced circuits of engine/othello/kernels/sliced.h, in every lane of a vector."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flipdrop.prove.claims import rule
from flipdrop.prove.claims.case import Answer, Buffer, Case, Example
from flipdrop.prove.claims.rule import Position
from flipdrop.prove.claims.unknowns import AnyPosition, draw
from flipdrop.prove.ir.machine import Machine
from flipdrop.prove.logic import words
from flipdrop.prove.logic.circuit import FALSE, Bit, both, some
from flipdrop.prove.logic.lanes import Lanes, common_bit, plane
from flipdrop.prove.logic.words import Word

# sliced_play's `runs` is whatever sliced_moves_and_runs left there, so it only needs enough room.
_PLANES_OF_RUNS = 4 * 64


class Kernels(NamedTuple):
    """One backend's, for one size."""

    backend: str
    size: int
    vector_words: int

    def named(self, name: str) -> str:
        return f"@{name}_{self.backend}_{self.size}"


class _Sliced:
    """A case in which each lane has any position, and planes off the board hold anything."""

    def __init__(self, kernels: Kernels, machine: Machine, has_move: bool) -> None:
        unknown = AnyPosition(kernels.size, is_promised=False)
        self.position, move = unknown.with_move()
        self._move = move if has_move else None
        self._kernels, self._board = kernels, rule.board(kernels.size)
        self._spare = words.unknown(3 * 64)  # for the mover, the opponent and the new disc
        self._inputs = unknown.inputs + self._spare
        self._lanes, self._spare_used = Lanes(self._inputs), iter(self._spare)
        self.case = Case(machine, self._show)

    def any_legal_move(self) -> list[Bit]:
        """Or none. Any other move stands for a pass."""
        placed = [*map(both, rule.disc_at(self._move), self.position.legal)]
        self._move = words.choose(some(placed), self._move, rule.PASS, 8)
        return placed

    def input(self, name: str, *sets: Sequence[Bit]) -> Buffer:
        bits = [
            squares[s] if s in self._board else next(self._spare_used)
            for squares in sets for s in range(64)
        ]
        firsts = range(0, 64 * self._kernels.vector_words, 64)
        content = [plane(self._lanes, first, bit, 64) for bit in bits for first in firsts]
        return self.case.input(name, content, alignment=8 * self._kernels.vector_words)

    def output(self, name: str, planes: int) -> Buffer:
        vector_words = self._kernels.vector_words
        return self.case.output(name, planes * vector_words, alignment=8 * vector_words)

    def expect(self, name: str, buffer: Buffer, first_plane: int, expected: Sequence[Bit]) -> None:
        """Lane 0 stands for all if they are known to compute alike."""
        count = self._kernels.vector_words
        planes = [
            [self.case.read(buffer, (first_plane + s) * count + word) for s in self._board]
            for word in range(count)
        ]
        common = [[common_bit(r.word, 64 * i, 64) for r in reads] for i, reads in enumerate(planes)]
        lanes: list[Sequence[Word]] = [common[0]]
        if None in common[0] or common.count(common[0]) < count:
            planes = [[r._replace(word=words.bits(r.word, 64)) for r in reads] for reads in planes]
            lanes = [[read.word[i] for read in reads] for reads in planes for i in range(64)]
        for lane, bits in enumerate(lanes):
            given = dict(zip(self._board, bits))
            squares = tuple(given.get(s, FALSE) for s in range(64))
            right = self._lanes.in_lane(lane, expected)
            self.case.answers.append(Answer(name, squares, right, planes[lane // 64], lane))

    def _show(self, example: Example, wrong: int | None) -> Iterator[str]:
        def seen_from(lane: int, word: Word) -> Word:
            return None if word is None else self._lanes.in_lane(lane, words.bits(word, 8))

        lanes = self._lanes.spelt_out()
        matter = [i for i in lanes if i == wrong or example.sets_any(seen_from(i, self._inputs))]
        for lane in sorted(matter or [0], key=lambda lane: lane == wrong):
            sides = (
                seen_from(lane, side) for side in (self.position.mover, self.position.opponent)
            )
            yield f"lane: {lane} of {64 * self._kernels.vector_words}"
            yield from draw(
                example, Position(self.position.size, *sides), seen_from(lane, self._move)
            )
            if example.sets_any(seen_from(lane, self._spare)):
                yield "with bits set in planes that are off the board"


def moves(kernels: Kernels, machine: Machine) -> Iterator[Case]:
    sliced = _Sliced(kernels, machine, has_move=False)
    position, legal = sliced.position, sliced.output("legal", 64)
    sides = sliced.input("mover", position.mover), sliced.input("opponent", position.opponent)
    sliced.case.call(kernels.named("sliced_moves"), *sides, legal)
    sliced.expect("legal", legal, 0, position.legal)
    yield sliced.case


def play(kernels: Kernels, machine: Machine) -> Iterator[Case]:
    sliced = _Sliced(kernels, machine, has_move=True)
    position, placed = sliced.position, sliced.any_legal_move()
    before = sliced.input("position", position.mover, position.opponent)
    legal, runs = sliced.output("legal", 64), sliced.output("runs", _PLANES_OF_RUNS)
    after = sliced.output("after", 2 * 64)
    sliced.case.call(kernels.named("sliced_moves_and_runs"), before, legal, runs)
    sliced.case.call(
        kernels.named("sliced_play"), before, runs, sliced.input("placed", placed), after
    )

    expected = position.after(placed, position.flips_of(placed))
    sliced.expect("legal", legal, 0, position.legal)
    sliced.expect("next mover", after, 0, expected.mover)
    sliced.expect("next opponent", after, 64, expected.opponent)
    yield sliced.case


def transpose(kernels: Kernels, machine: Machine) -> Iterator[Case]:
    """Each word of the vectors has a matrix of its own."""
    stride = kernels.vector_words
    rows = [words.unknown(64) for _ in range(64 * stride)]

    def show(example: Example, _: int | None) -> Iterator[str]:
        numbers = enumerate(example.numbers(rows, 64))
        yield from (f"input word {i}: {number:#018x}" for i, number in numbers if number)

    case = Case(machine, show)
    matrices = case.in_place("bits", rows, alignment=8 * stride)
    case.call(kernels.named("transpose"), matrices)
    for i in range(64 * stride):
        column = tuple(row[i // stride] for row in rows[i % stride :: stride])
        case.expect(f"word {i}", case.read(matrices, i), column, is_squares=False)
    yield case
