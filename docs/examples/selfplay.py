"""A batch of games that play themselves. Put a network in the place of `policy`.

usage: python3 selfplay.py COUNT

It plays COUNT games, up to 1,000 at a time. When one finishes, another starts in its place.
"""

import sys

import numpy as np
from flipdrop import othello
from numpy.typing import NDArray

random = np.random.default_rng(1)


def policy(boards: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A preference for each of 64 squares, given planes [game, mover or opponent, row, column]."""
    return random.random((len(boards), 64))


def discs(bitboards: NDArray[np.uint64]) -> NDArray[np.int64]:
    return np.asarray(othello.planes(bitboards).sum(axis=(1, 2)))


count = int(sys.argv[1])
width = started = min(count, 1000)
mover, opponent = othello.start(width)
legal = othello.moves(mover, opponent)
black_moves = np.ones(width, dtype=bool)
black_rewards = []

while legal.any():
    preferences = policy(othello.planes(np.stack([mover, opponent], axis=1)))
    squares = np.where(othello.planes(legal).reshape(width, 64), preferences, -np.inf).argmax(1)
    # A finished game that is not restarted has no legal move, so it gets ILLEGAL and stays.
    mover, opponent, legal, outcome = othello.step(mover, opponent, squares)

    # The reward goes to the side that has just moved, which is now the opponent.
    done = np.flatnonzero(outcome == othello.FINISHED)
    rewards = np.sign(discs(opponent[done]) - discs(mover[done]))
    black_rewards += np.where(black_moves[done], rewards, -rewards).tolist()
    black_moves ^= outcome == othello.MOVED

    fresh = done[: count - started]
    started += len(fresh)
    mover[fresh], opponent[fresh] = othello.start(len(fresh))
    legal[fresh] = othello.moves(mover[fresh], opponent[fresh])
    black_moves[fresh] = True

black, white, drawn = (black_rewards.count(reward) for reward in (1, -1, 0))
print(f"Black {black}, White {white}, drawn {drawn}")
