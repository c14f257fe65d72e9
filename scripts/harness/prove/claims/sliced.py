"""The bit-sliced circuits of engine/othello/kernels/sliced.h, in every lane of a vector."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.prove.claims import rule
from harness.prove.claims.case import Answer, Buffer, Case, Example
from harness.prove.claims.rule import Position
from harness.prove.claims.unknowns import AnyPosition, draw
from harness.prove.ir.machine import Machine
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, Bit, both, some
from harness.prove.logic.lanes import Lanes, common_bit, plane
from harness.prove.logic.words import Word

# The legal moves, and room for whatever else find_mobility leaves for play_legal.
_SETS_IN_MOBILITY = 5


class Kernels(NamedTuple):
    """One backend's, for one size."""

    backend: str
    size: int
    plane_words: int
    planes_in_a_set: int  # with its padding

    def named(self, name: str) -> str:
        return f"@{name}_{self.backend}_{self.size}"


class _Sliced:
    """A case in which each lane has any position, and planes off the board hold anything."""

    def __init__(self, kernels: Kernels, machine: Machine, has_move: bool) -> None:
        unknown = AnyPosition(kernels.size, is_promised=False)
        self.position, move = unknown.with_move()
        self.move = move if has_move else None
        self._kernels, self._board = kernels, rule.board(kernels.size)
        self._spare = words.unknown(2 * 64)  # for the mover and the opponent
        self._inputs = unknown.inputs + self._spare
        self._lanes, self._spare_used = Lanes(self._inputs), iter(self._spare)
        self.case = Case(machine, self._show)

    def as_set(self, squares: Sequence[Bit]) -> list[Bit]:
        bits = [squares[s] if s in self._board else next(self._spare_used) for s in range(64)]
        return bits + [FALSE] * (self._kernels.planes_in_a_set - 64)

    def input(self, name: str, bits: Sequence[Bit]) -> Buffer:
        return self.case.input(name, self._planes(bits), alignment=8 * self._kernels.plane_words)

    def in_place(self, name: str, bits: Sequence[Bit]) -> Buffer:
        return self.case.in_place(name, self._planes(bits), alignment=8 * self._kernels.plane_words)

    def _planes(self, bits: Sequence[Bit]) -> list[Word]:
        firsts = range(0, 64 * self._kernels.plane_words, 64)
        return [plane(self._lanes, first, bit, 64) for bit in bits for first in firsts]

    def output(self, name: str, planes: int) -> Buffer:
        plane_words = self._kernels.plane_words
        return self.case.output(name, planes * plane_words, alignment=8 * plane_words)

    def expect(self, name: str, buffer: Buffer, first_plane: int, expected: Sequence[Bit]) -> None:
        """Of a set of squares, or of one plane. Lane 0 stands for all if they are known to
        compute alike."""
        count, is_set = self._kernels.plane_words, len(expected) == 64
        places = self._board if is_set else [0]
        planes = [
            [self.case.read(buffer, (first_plane + s) * count + word) for s in places]
            for word in range(count)
        ]
        common = [[common_bit(r.word, 64 * i, 64) for r in reads] for i, reads in enumerate(planes)]
        lanes: list[Sequence[Word]] = [common[0]]
        if None in common[0] or common.count(common[0]) < count:
            planes = [[r._replace(word=words.bits(r.word, 64)) for r in reads] for reads in planes]
            lanes = [[read.word[i] for read in reads] for reads in planes for i in range(64)]
        for lane, bits in enumerate(lanes):
            given = dict(zip(places, bits))
            squares = tuple(given.get(s, FALSE) for s in range(64))
            right = self._lanes.in_lane(lane, [*expected, *[FALSE] * (64 - len(expected))])
            sources = planes[lane // 64]
            self.case.answers.append(Answer(name, squares, right, sources, lane, is_squares=is_set))

    def _show(self, example: Example, wrong: int | None) -> Iterator[str]:
        def seen_from(lane: int, word: Word) -> Word:
            return None if word is None else self._lanes.in_lane(lane, words.bits(word, 8))

        lanes = self._lanes.spelt_out()
        matter = [i for i in lanes if i == wrong or example.sets_any(seen_from(i, self._inputs))]
        for lane in sorted(matter or [0], key=lambda lane: lane == wrong):
            sides = (
                seen_from(lane, side) for side in (self.position.mover, self.position.opponent)
            )
            yield f"lane: {lane} of {64 * self._kernels.plane_words}"
            yield from draw(
                example, Position(self.position.size, *sides), seen_from(lane, self.move)
            )
            if example.sets_any(seen_from(lane, self._spare)):
                yield "with bits set in planes that are off the board"


def moves(kernels: Kernels, machine: Machine) -> Iterator[Case]:
    sliced = _Sliced(kernels, machine, has_move=False)
    position, legal = sliced.position, sliced.output("legal", 64)
    mover = sliced.input("mover", sliced.as_set(position.mover))
    opponent = sliced.input("opponent", sliced.as_set(position.opponent))
    sliced.case.call(kernels.named("sliced_moves"), mover, opponent, legal)
    sliced.expect("legal", legal, 0, position.legal)
    yield sliced.case


def play(kernels: Kernels, machine: Machine) -> Iterator[Case]:
    yield _play_any_square(kernels, machine)
    yield _play_legal_square(kernels, machine)


def _play_any_square(kernels: Kernels, machine: Machine) -> Case:
    """A move from 64 up stands for a lane that is not asked to play."""
    sliced = _Sliced(kernels, machine, has_move=True)
    position, move = sliced.position, words.bits(sliced.move, 8)
    sliced.case.selectors = move
    flips = position.flips_of(rule.disc_at(move))
    moved = some(flips)
    expected = position.after([both(moved, bit) for bit in rule.disc_at(move)], flips)

    sides = sliced.as_set(position.mover) + sliced.as_set(position.opponent)
    square = sliced.input("square", move[:6])
    apart = sliced.input("position", sides), sliced.output("after", len(sides))
    same = sliced.in_place("position in place", sides)
    for before, after in apart, (same, same):
        among = sliced.in_place("among", [some(move[6:]) ^ 1])
        sliced.case.call(kernels.named("sliced_play"), before, square, among, after)
        sliced.expect("next mover", after, 0, expected.mover)
        sliced.expect("next opponent", after, kernels.planes_in_a_set, expected.opponent)
        sliced.expect("among", among, 0, [moved])
    return sliced.case


def _play_legal_square(kernels: Kernels, machine: Machine) -> Case:
    """A move that is not legal stands for a lane that is not asked to play."""
    sliced = _Sliced(kernels, machine, has_move=True)
    position, move = sliced.position, words.bits(sliced.move, 8)
    sliced.case.selectors = move
    placed = [*map(both, rule.disc_at(move), position.legal)]
    expected = position.after(placed, position.flips_of(placed))

    sides = sliced.as_set(position.mover) + sliced.as_set(position.opponent)
    square, among = sliced.input("square", move[:6]), sliced.input("among", [some(placed)])
    mobility = sliced.output("mobility", _SETS_IN_MOBILITY * kernels.planes_in_a_set)
    apart = sliced.input("position", sides), sliced.output("after", len(sides))
    same = sliced.in_place("position in place", sides)
    sliced.case.call(kernels.named("find_mobility"), apart[0], mobility)
    sliced.expect("legal", mobility, 0, position.legal)
    for before, after in apart, (same, same):
        sliced.case.call(kernels.named("play_legal"), before, mobility, square, among, after)
        sliced.expect("next mover", after, 0, expected.mover)
        sliced.expect("next opponent", after, kernels.planes_in_a_set, expected.opponent)
    return sliced.case


def transpose(kernels: Kernels, machine: Machine) -> Iterator[Case]:
    """Each word of the vectors has a matrix of its own."""
    stride = kernels.plane_words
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
