"""A batch of games that play themselves. Put a network in the place of `policy`.

usage: python3 selfplay.py COUNT
"""

import sys

import numpy as np
from flipdrop import othello
from numpy.typing import NDArray

random = np.random.default_rng(1)


def policy(boards: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A preference for each of 64 squares, given planes [game, mover or opponent, row, column]."""
    return random.random((len(boards), 64))


count = int(sys.argv[1])
mover, opponent = othello.start(count)
legal = othello.moves(mover, opponent)
black_moves = np.ones(count, dtype=bool)

while legal.any():
    preferences = policy(othello.planes(np.stack([mover, opponent], axis=1)))
    squares = np.where(othello.planes(legal).reshape(count, 64), preferences, -np.inf).argmax(1)
    # A finished game has no legal move, so it gets ILLEGAL and stays as it is.
    mover, opponent, legal, outcome = othello.step(mover, opponent, squares)
    black_moves ^= (outcome == othello.MOVED) | (outcome == othello.FINISHED)

lead = othello.planes(mover).sum(axis=(1, 2)) - othello.planes(opponent).sum(axis=(1, 2))
lead = np.where(black_moves, lead, -lead)
print(f"Black {np.sum(lead > 0)}, White {np.sum(lead < 0)}, drawn {np.sum(lead == 0)}")
