"""The rule of Othello, ray by ray, as z3 formulas. Square 8 * row + column is on both sizes."""

from functools import cache

from flipdrop.prove.solver import Term, z3

# For each square of the board, whether it is in the set.
Squares = dict[int, Term]

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def _unknown_squares(name: str, size: int) -> Squares:
    board = [8 * row + column for row in range(size) for column in range(size)]
    return {square: z3.Bool(f"{name}{square}") for square in board}


def ray(size: int, square: int, down: int, right: int) -> list[int]:
    """The squares from next to `square` to the edge."""
    row, column = square // 8 + down, square % 8 + right
    if not (0 <= row < size and 0 <= column < size):
        return []
    return [8 * row + column, *ray(size, 8 * row + column, down, right)]


class Position:
    """Any position at all, whether or not a game can reach it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.mover = _unknown_squares("mover", size)
        self.opponent = _unknown_squares("opponent", size)
        self.board = list(self.mover)
        overlaps = [z3.And(self.mover[square], self.opponent[square]) for square in self.board]
        self.is_valid = z3.Not(z3.Or(overlaps))

    @cache
    def flips(self, move: int) -> Squares:
        """A move on an empty square flips each run of the opponent's that a mover's disc closes."""
        flipped = dict.fromkeys(self.board, z3.BoolVal(False))
        if move not in self.board:
            return flipped
        is_empty = z3.Not(z3.Or(self.mover[move], self.opponent[move]))
        for down, right in DIRECTIONS:
            squares = ray(self.size, move, down, right)
            for length in range(1, len(squares)):
                run, end = squares[:length], squares[length]
                closed = z3.And(is_empty, *(self.opponent[s] for s in run), self.mover[end])
                for square in run:
                    flipped[square] = z3.Or(flipped[square], closed)
        return flipped

    @cache
    def legal(self) -> Squares:
        """A move is legal if it flips something."""
        return {move: z3.Or(*self.flips(move).values()) for move in self.board}

    def after(self, placed: Squares) -> tuple[Squares, Squares]:
        """The next mover and opponent, given one legal move or none."""
        mover, opponent = {}, {}
        for square in self.board:
            flipped = z3.Or([z3.And(placed[move], self.flips(move)[square]) for move in self.board])
            mover[square] = z3.And(self.opponent[square], z3.Not(flipped))
            opponent[square] = z3.Or(self.mover[square], flipped, placed[square])
        return mover, opponent
