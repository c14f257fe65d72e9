"""Moves, flips and steps: of one position, and over arrays in which each lane has its own."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from harness.prove.claims import rule
from harness.prove.claims.case import Buffer, Case, Example
from harness.prove.claims.rule import Position
from harness.prove.claims.unknowns import AnyPosition, draw, playable
from harness.prove.ir.machine import Machine
from harness.prove.logic import circuit, words
from harness.prove.logic.shortcuts import Forget, Merge
from harness.prove.logic.words import Bits, Word

# A trial of a long batch that took this many blocks is the last, since the next is longer.
_LONGEST_TRIAL = 100_000


def single_moves(function: str, size: int, machine: Machine) -> Iterator[Case]:
    position = AnyPosition(size, is_promised=True).position()
    case = Case(machine, lambda example, _: draw(example, position))
    legal = case.output("the result", 1)
    case.call(function, position.mover, position.opponent, result=legal)
    case.expect("legal", case.read(legal), position.legal)
    yield case


def single_flips(function: str, size: int, machine: Machine) -> Iterator[Case]:
    """A known square keeps each circuit small, and lets the code index a table with it."""
    unknown = AnyPosition(size, is_promised=True)
    for move in playable(size):
        position, _ = unknown.with_move(move)
        case = Case(machine, lambda example, _: draw(example, position, move))
        flips = case.output("the result", 1)
        case.call(function, position.mover, position.opponent, move, result=flips)
        case.expect("flips", case.read(flips), position.flips(move))
        yield case


class Batches(NamedTuple):
    """How a function over arrays is called."""

    function: str
    size: int
    is_promised: bool
    lengths: Sequence[int]  # that are proved
    trials: Sequence[int] = ()  # longer ones, proved too if they turn out to run other code


class _Lane(NamedTuple):
    inputs: Sequence[circuit.Bit]
    move_inputs: Sequence[circuit.Bit]
    position: Position
    move: Word


class _Lanes:
    """The same unknowns serve batches of every length, so that what is the same in two of them
    is proved only once."""

    def __init__(self, batches: Batches, has_move: bool) -> None:
        self._batches, self._has_move = batches, has_move
        self._lanes: list[_Lane] = []
        self._settled: set[tuple[int, Bits]] = set()  # answers, each with its lane

    def unknown(self, count: int) -> list[_Lane]:
        while len(self._lanes) < count:
            unknown = AnyPosition(self._batches.size, self._batches.is_promised)
            position, move = unknown.with_move() if self._has_move else (unknown.position(), None)
            self._lanes.append(_Lane(unknown.inputs, unknown.move_inputs, position, move))
        return self._lanes[:count]

    def known(self) -> _Lane:
        """The opponent has the centre, and the mover can flip half of it from the left."""
        left, right, *_ = middle = rule.centre(self._batches.size)
        mover, opponent = 1 << right + 1, sum(1 << square for square in middle)
        position = Position(self._batches.size, words.bits(mover, 64), words.bits(opponent, 64))
        return _Lane((), (), position, left - 1 if self._has_move else None)

    def is_new(self, lane: int, answer: Word, width: int = 64) -> bool:
        """Not if an earlier answer is the same circuit, with lane 0's inputs for this lane's."""
        bits = words.bits(answer, width)
        if (lane, bits) in self._settled:
            return False
        first, this = self._lanes[0].inputs, self._lanes[lane].inputs
        swap = {a >> 1: b for a, b in (*zip(first, this), *zip(this, first))}
        as_first = tuple(circuit.substitute(bits, swap))
        is_new = (0, as_first) not in self._settled
        self._settled |= {(0, as_first), (lane, bits)}
        return is_new


def _new_case(machine: Machine, lanes: Sequence[_Lane]) -> Case:
    def show(example: Example, wrong: int | None) -> Iterator[str]:
        matter = [i for i, lane in enumerate(lanes) if i == wrong or example.sets_any(lane.inputs)]
        for i in sorted(matter or [0], key=lambda i: i == wrong):
            yield f"lane: {i} of {len(lanes)}"
            yield from draw(example, lanes[i].position, lanes[i].move)

    return Case(machine, show)


def _inputs(case: Case, positions: Sequence[Position]) -> tuple[Buffer, Buffer]:
    return (
        case.input("mover", [position.mover for position in positions]),
        case.input("opponent", [position.opponent for position in positions]),
    )


def _each_length(
    batches: Batches, machine: Machine, lanes: _Lanes, run: Callable[[Sequence[_Lane]], Case]
) -> Iterator[Case]:
    """No proof here covers every length. But a longer batch is run on one known position, and
    if that reaches new code or a new outcome of a comparison, that length is proved too."""
    for length in batches.lengths:
        yield run(lanes.unknown(length))
    for length in batches.trials:
        seen = len(machine.coverage)
        yield run([lanes.known()] * length)
        blocks = machine.blocks_entered
        if len(machine.coverage) > seen:
            case = run(lanes.unknown(length))
            case.coverage = f" and {length}"
            yield case
        if blocks > _LONGEST_TRIAL:
            return


def batch_moves(batches: Batches, machine: Machine) -> Iterator[Case]:
    all_lanes = _Lanes(batches, has_move=False)

    def run(lanes: Sequence[_Lane]) -> Case:
        case = _new_case(machine, lanes)
        legal = case.output("legal", len(lanes))
        case.call(batches.function, *_inputs(case, [x.position for x in lanes]), legal, len(lanes))
        for i, lane in enumerate(lanes):
            read = case.read(legal, i)
            if not lane.inputs or all_lanes.is_new(i, read.word):
                case.expect("legal", read, lane.position.legal, i)
        return case

    return _each_length(batches, machine, all_lanes, run)


def batch_flips(batches: Batches, machine: Machine) -> Iterator[Case]:
    all_lanes = _Lanes(batches, has_move=True)

    def run(lanes: Sequence[_Lane]) -> Case:
        case = _new_case(machine, lanes)
        case.selectors = [bit for lane in lanes for bit in lane.move_inputs]
        positions = _inputs(case, [lane.position for lane in lanes])
        squares = case.input("squares", [lane.move for lane in lanes], 8)
        flips = case.output("flips", len(lanes))
        case.call(batches.function, *positions, squares, flips, len(lanes))
        for i, lane in enumerate(lanes):
            read = case.read(flips, i)
            if not lane.inputs:
                case.expect("flips", read, lane.position.flips(lane.move), i)
            elif all_lanes.is_new(i, read.word):
                case.expect("flips", read, lane.position.flips_of(rule.disc_at(lane.move)), i)
        return case

    return _each_length(batches, machine, all_lanes, run)


def row_play(rows: Batches, machine: Machine) -> Iterator[Case]:
    """Positions as engine/othello/kernels/rows.h has them: byte i of each row is lane i's."""
    [count] = rows.lengths
    all_lanes = _Lanes(rows, has_move=True)
    lanes = all_lanes.unknown(count)
    case = _new_case(machine, lanes)
    case.selectors = [bit for lane in lanes for bit in lane.move_inputs]

    def as_rows(name: str, sets: Sequence[Bits]) -> Buffer:
        cells = [squares[8 * row : 8 * row + 8] for row in range(8) for squares in sets]
        return case.in_place(name, cells, 8, alignment=count)

    sides = (
        as_rows("mover", [lane.position.mover for lane in lanes]),
        as_rows("opponent", [lane.position.opponent for lane in lanes]),
    )
    moves = case.input("move", [lane.move for lane in lanes], 8, alignment=count)
    is_flipless = case.output("is_flipless", count, 8, alignment=count)
    case.call(rows.function, *sides, moves, is_flipless)

    for i, lane in enumerate(lanes):
        reads = [case.read(side, row * count + i) for side in sides for row in range(8)]
        flag = case.read(is_flipless, i)
        given = tuple(bit for read in (*reads, flag) for bit in words.bits(read.word, 8))
        if not all_lanes.is_new(i, given, len(given)):
            continue
        placed = rule.disc_at(lane.move)
        flips = lane.position.flips_of(placed)
        moved = circuit.some(flips)
        after = lane.position.after([circuit.both(moved, bit) for bit in placed], flips)
        expected = after.mover + after.opponent
        for n, read in enumerate(reads):
            name = f"row {n % 8 + 1} of the next {read.buffer.address.region.name}"
            case.expect(name, read, expected[8 * n : 8 * n + 8], i, is_squares=False)
        case.expect("is_flipless", flag, (moved ^ 1,) * 8, i, is_squares=False)
    yield case


def batch_step(
    batches: Batches, moves: Batches, flips: Batches, machine: Machine
) -> Iterator[Case]:
    """The rule's flips and legal moves are taken from the functions `flips` and `moves`, which
    have claims of their own. A step shares their code, so little is left for the solver."""
    all_lanes = _Lanes(batches, has_move=True)

    def answers(case: Case, kernel: Batches, count: int, *inputs: Buffer) -> list[Bits]:
        output = case.output("the output", count)
        case.call(kernel.function, *inputs, output, count)
        return [words.bits(case.read(output, i).word, 64) for i in range(count)]

    for count in batches.lengths:
        lanes = all_lanes.unknown(count)
        case = _new_case(machine, lanes)
        positions = _inputs(case, [lane.position for lane in lanes])
        squares = case.input("squares", [lane.move for lane in lanes], 8)

        flipped = answers(case, flips, count, *positions, squares)
        tried = [rule.try_move(x.position, x.move, discs) for x, discs in zip(lanes, flipped)]
        legal = answers(case, moves, count, *_inputs(case, tried))
        replies = answers(case, moves, count, *_inputs(case, tried)[::-1])
        moved = [circuit.some(discs) for discs in flipped]
        steps = [*map(rule.finish_step, tried, [x.move for x in lanes], moved, legal, replies)]
        case.shortcuts = [
            *map(_forget_flips, flipped, lanes),
            Merge([bit for each in tried for bit in (*each.mover, *each.opponent)]),
            *map(Forget, legal + replies),
        ]

        apart = case.output("next_mover", count), case.output("next_opponent", count)
        same = [case.in_place(each.address.region.name, each.content) for each in positions]
        for before, after in (positions, apart), (same, same):
            outputs = case.output("legal", count), case.output("outcomes", count, 8)
            case.call(batches.function, *before, squares, *after, *outputs, count)
            for i, step in enumerate(steps):
                case.expect("next mover", case.read(after[0], i), step.position.mover, i)
                case.expect("next opponent", case.read(after[1], i), step.position.opponent, i)
                case.expect("legal", case.read(outputs[0], i), step.legal, i)
                case.expect("outcome", case.read(outputs[1], i), step.outcome, i, is_squares=False)
        yield case


def _forget_flips(flips: Bits, lane: _Lane) -> Forget:
    """Only the opponent's discs flip, and only for a move on the board."""
    squares = rule.board(lane.position.size)
    is_square = circuit.some(words.equal(lane.move, square, 8) for square in squares)
    return Forget(flips, lane.position.opponent, is_square)
