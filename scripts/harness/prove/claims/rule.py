"""The rule of Othello, ray by ray, as circuits. Square 8 * row + column is on both sizes."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, Bit, both, choose, either, every, some
from harness.prove.logic.words import Bits, Word

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]

# As in <flipdrop/othello.h>.
PASS = 64
MOVED, PASSED, FINISHED, ILLEGAL = range(4)


def board(size: int) -> list[int]:
    return [8 * row + column for row in range(size) for column in range(size)]


def centre(size: int) -> list[int]:
    return [9 * (size // 2 - 1) + offset for offset in (0, 1, 8, 9)]


def ray(size: int, square: int, down: int, right: int) -> list[int]:
    """The squares from next to `square` to the edge."""
    row, column = square // 8 + down, square % 8 + right
    if not (0 <= row < size and 0 <= column < size):
        return []
    return [8 * row + column, *ray(size, 8 * row + column, down, right)]


def disc_at(move: Word) -> Bits:
    """The set of the one square that a byte names, if any."""
    return tuple(words.equal(move, square, 8) for square in range(64))


class Position:
    """Two sets of squares that lie on the board and do not overlap."""

    def __init__(self, size: int, mover: Sequence[Bit], opponent: Sequence[Bit]) -> None:
        self.size, self.mover, self.opponent = size, tuple(mover), tuple(opponent)

    def flips(self, move: int) -> Bits:
        """A move on an empty square flips each run of the opponent's that a mover's disc closes."""
        flipped = [FALSE] * 64
        is_empty = either(self.mover[move], self.opponent[move]) ^ 1
        for down, right in DIRECTIONS:
            squares = ray(self.size, move, down, right)
            for length in range(1, len(squares)):
                run, end = squares[:length], squares[length]
                closed = every([is_empty, *(self.opponent[s] for s in run), self.mover[end]])
                for square in run:
                    flipped[square] = either(flipped[square], closed)
        return tuple(flipped)

    def flips_of(self, placed: Sequence[Bit]) -> Bits:
        """Of the one square in `placed`. One off the board flips nothing."""
        moves = [(placed[s], self.flips(s)) for s in board(self.size) if placed[s] != FALSE]
        return tuple(some(both(bit, flips[s]) for bit, flips in moves) for s in range(64))

    @cached_property
    def legal(self) -> Bits:
        """A move is legal if it flips something."""
        on_board = board(self.size)
        return tuple(some(self.flips(move)) if move in on_board else FALSE for move in range(64))

    def after(self, placed: Sequence[Bit], flips: Sequence[Bit]) -> "Position":
        """With the sides swapped, given one legal move and its flips, or none for a pass."""
        mover = [both(disc, flipped ^ 1) for disc, flipped in zip(self.opponent, flips)]
        return Position(self.size, mover, [*map(some, zip(self.mover, flips, placed))])

    def swapped(self) -> "Position":
        return Position(self.size, self.opponent, self.mover)

    def unless(self, condition: Bit, other: "Position") -> "Position":
        mover = [choose(condition, a, b) for a, b in zip(other.mover, self.mover)]
        opponent = [choose(condition, a, b) for a, b in zip(other.opponent, self.opponent)]
        return Position(self.size, mover, opponent)


class Stepped(NamedTuple):
    position: Position
    legal: Word
    outcome: Word


def try_move(position: Position, move: Word, flips: Bits) -> Position:
    """The first half of a step: a move that flips nothing leaves the position as it is."""
    on_board = board(position.size)
    placed = [bit if square in on_board else FALSE for square, bit in enumerate(disc_at(move))]
    return position.unless(some(flips), position.after(placed, flips))


def finish_step(tried: Position, move: Word, moved: Bit, legal: Bits, replies: Bits) -> Stepped:
    """The second half, given the legal moves of each side after the first. A side that is stuck
    passes: by force after a move, or else when told to."""
    is_stuck, can_reply = some(legal) ^ 1, some(replies)
    passes = every([is_stuck, can_reply, either(moved, words.equal(move, PASS, 8))])
    after_move = words.choose(is_stuck, words.choose(can_reply, PASSED, FINISHED, 8), MOVED, 8)
    outcome = words.choose(moved, after_move, words.choose(passes, MOVED, ILLEGAL, 8), 8)
    next_legal = words.choose(passes, replies, legal, 64)
    return Stepped(tried.unless(passes, tried.swapped()), next_legal, outcome)
