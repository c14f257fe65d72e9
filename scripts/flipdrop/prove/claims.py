"""What is proved: how each kernel is called, and what it must give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from flipdrop.prove import memory
from flipdrop.prove.integers import Number, as_term
from flipdrop.prove.lanes import Lane
from flipdrop.prove.layout import Type, array, integer
from flipdrop.prove.machine import Machine
from flipdrop.prove.memory import Pointer
from flipdrop.prove.rule import Position, Squares
from flipdrop.prove.solver import Term, z3

BYTE, WORD = integer(8), integer(64)
PLANES = array(64, WORD)


class Answer(NamedTuple):
    """A word that the kernel gives, beside the right one."""

    name: str
    given: Term
    expected: Term


@dataclass
class Case:
    run: Callable[[Machine], list[Answer]]
    assumed: list[Term] = field(default_factory=list)
    # What a counterexample shows.
    position: Position | None = None
    move: Term | None = None
    lane: Term | None = None
    words: Sequence[Term] = ()


class Claim(NamedTuple):
    name: str
    source: str  # in engine/othello/kernels
    cases: Callable[[Position], Iterator[Case]]
    scope: str


def bitboard(squares: Squares) -> Term:
    one, zero = as_term(1, 1), as_term(0, 1)
    bits = [z3.If(squares[s], one, zero) if s in squares else zero for s in range(64)]
    return z3.Concat(bits[::-1])


def _kernel(name: str, position: Position) -> str:
    return f"@{name}_portable_{position.size}"


def _buffer(name: str, type: Type, values: Sequence[Number], writable: bool = False) -> Pointer:
    address = memory.allocate(name, len(values) * type.size)
    memory.store(address, array(len(values), type), values)
    address.region.writable = writable
    return address


def _moves(position: Position) -> Iterator[Case]:
    def run(machine: Machine) -> list[Answer]:
        mover = _buffer("mover", WORD, [bitboard(position.mover)])
        opponent = _buffer("opponent", WORD, [bitboard(position.opponent)])
        legal = memory.allocate("legal", WORD.size)
        machine.call(_kernel("moves", position), mover, opponent, legal, 1)
        return [Answer("legal", as_term(memory.load(legal, WORD), 64), bitboard(position.legal()))]

    yield Case(run, [position.is_valid], position)


def _flips(position: Position) -> Iterator[Case]:
    mover = _buffer("mover", WORD, [bitboard(position.mover)])
    opponent = _buffer("opponent", WORD, [bitboard(position.opponent)])

    def run(move: int, machine: Machine) -> list[Answer]:
        squares, flips = _buffer("squares", BYTE, [move]), memory.allocate("flips", WORD.size)
        machine.call(_kernel("flips", position), mover, opponent, squares, flips, 1)
        expected = bitboard(position.flips(move)) if move in position.board else as_term(0, 64)
        return [Answer("flips", as_term(memory.load(flips, WORD), 64), expected)]

    # A known square keeps each formula small, and lets a kernel index a table with it.
    for move in range(256):
        yield Case(partial(run, move), [position.is_valid], position, as_term(move, 8))


def _planes(name: str, lane: Lane, *sets: Squares) -> Pointer:
    """Planes of squares off the board hold anything."""
    bits = [squares.get(s, z3.FreshBool()) for squares in sets for s in range(64)]
    return _buffer(name, WORD, [lane.plane(bit) for bit in bits])


def _sliced_answer(name: str, planes: Pointer, lane: Lane, expected: Squares) -> Answer:
    given = {s: lane.bit(memory.load(planes.plus(s * WORD.size), WORD)) for s in expected}
    return Answer(name, bitboard(given), bitboard(expected))


def _sliced_moves(position: Position) -> Iterator[Case]:
    lane = Lane()

    def run(machine: Machine) -> list[Answer]:
        mover = _planes("mover", lane, position.mover)
        opponent = _planes("opponent", lane, position.opponent)
        legal = memory.allocate("legal", PLANES.size)
        machine.call(_kernel("sliced_moves", position), mover, opponent, legal)
        return [_sliced_answer("legal", legal, lane, position.legal())]

    yield Case(run, [position.is_valid], position, lane=lane.number)


def _sliced_play(position: Position) -> Iterator[Case]:
    lane = Lane()
    move = z3.BitVec("move", 8)  # any number that is no square stands for a pass
    placed = {square: move == square for square in position.board}
    is_legal = [z3.Implies(placed[square], position.legal()[square]) for square in position.board]
    mover, opponent = position.after(placed)

    def run(machine: Machine) -> list[Answer]:
        before = _planes("position", lane, position.mover, position.opponent)
        legal = memory.allocate("legal", PLANES.size)
        runs = memory.allocate("runs", machine.module.type("%struct.backed_runs").size)
        machine.call(_kernel("sliced_moves_and_runs", position), before, legal, runs)
        discs, after = _planes("placed", lane, placed), memory.allocate("after", 2 * PLANES.size)
        machine.call(_kernel("sliced_play", position), before, runs, discs, after)
        return [
            _sliced_answer("legal", legal, lane, position.legal()),
            _sliced_answer("next mover", after, lane, mover),
            _sliced_answer("next opponent", after.plus(PLANES.size), lane, opponent),
        ]

    yield Case(run, [position.is_valid, *is_legal], position, move, lane.number)


def _transpose(position: Position) -> Iterator[Case]:
    rows = [z3.BitVec(f"row{row}", 64) for row in range(64)]
    columns = [z3.Concat([z3.Extract(i, i, row) for row in reversed(rows)]) for i in range(64)]

    def run(machine: Machine) -> list[Answer]:
        matrix = _buffer("bits", WORD, rows, writable=True)
        machine.call(_kernel("transpose", position), matrix)
        words = memory.load(matrix, PLANES)
        return [Answer(f"word {i}", as_term(words[i], 64), columns[i]) for i in range(64)]

    yield Case(run, words=rows)


CLAIMS = [
    Claim("moves", "positions.c", _moves, "every position"),
    Claim("flips", "positions.c", _flips, "every position and square byte"),
    Claim("sliced_moves", "circuits.c", _sliced_moves, "every position and lane"),
    Claim("sliced_play", "circuits.c", _sliced_play, "every position, lane and legal move or none"),
    Claim("transpose", "transpose.c", _transpose, "every matrix"),
]
