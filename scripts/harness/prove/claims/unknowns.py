"""Unknown positions and moves, and how to draw an example of them.

Each is built from free inputs so that any value of theirs is allowed, and every allowed value
occurs. There are no assumptions, so none can contradict another and prove anything at all.
"""

from collections.abc import Collection, Iterator, Sequence

from harness.prove.claims import rule
from harness.prove.claims.case import Example
from harness.prove.claims.rule import Position
from harness.prove.logic import words
from harness.prove.logic.circuit import FALSE, TRUE, Bit, both, some
from harness.prove.logic.words import Word


class AnyPosition:
    """Whether or not a game can reach it. With all inputs clear, the board is as bare as it
    may be."""

    def __init__(self, size: int, is_promised: bool) -> None:
        """`is_promised` keeps to what <flipdrop/candidate.h> promises."""
        self.size, self.is_promised = size, is_promised
        self._ours, self._theirs, self._move = (words.unknown(width) for width in (64, 64, 8))
        self.inputs = (*self._ours, *self._theirs, *self._move)
        self.move_inputs = self._move[:6] if is_promised else self._move

    def position(self, empty: Sequence[Bit] = (FALSE,) * 64) -> Position:
        filled = rule.centre(self.size) if self.is_promised else []
        mover, opponent = [FALSE] * 64, [FALSE] * 64
        for s in rule.board(self.size):
            mover[s] = both(self._ours[s], empty[s] ^ 1)
            if_not_ours = TRUE if s in filled else both(self._theirs[s], empty[s] ^ 1)
            opponent[s] = both(self._ours[s] ^ 1, if_not_ours)
        return Position(self.size, mover, opponent)

    def with_move(self, move: Word = None) -> tuple[Position, Word]:
        """The move is any byte, or if promised, an empty square of the board."""
        if not self.is_promised:
            return self.position(), self._move
        if move is None:
            move = one_of(playable(self.size), self.move_inputs, 8)
        empty = [FALSE] * 64
        for square in playable(self.size):
            empty[square] = words.equal(move, square, 8)
        return self.position(empty), move


def playable(size: int) -> list[int]:
    return [square for square in rule.board(size) if square not in rule.centre(size)]


def one_of(numbers: Collection[int], inputs: Sequence[Bit], width: int) -> Word:
    """`numbers` includes 0."""
    number = words.resize(tuple(inputs), len(inputs), width)
    return words.choose(some(words.equal(number, n, width) for n in numbers), number, 0, width)


def draw(example: Example, position: Position, move: Word = None) -> Iterator[str]:
    size, on_board = position.size, rule.board(position.size)
    mover, opponent = example.numbers([position.mover, position.opponent], 64)
    cells = "".join("X" if mover >> s & 1 else "O" if opponent >> s & 1 else "-" for s in on_board)
    yield "  " + " ".join("abcdefgh"[:size])
    for row in range(size):
        yield " ".join([str(row + 1), *cells[row * size : (row + 1) * size]])
    yield f"position: {cells} X"
    yield f"mover: {mover:#018x}"
    yield f"opponent: {opponent:#018x}"
    if move is not None:
        number = example.number(move, 8)
        yield f"move: {square_name(number) if number in on_board else f'{number} (no square)'}"


def square_name(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"
