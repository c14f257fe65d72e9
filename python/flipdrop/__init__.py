"""Othello and the block-removal puzzle in bulk, on numpy arrays.

    from flipdrop import othello

    games = othello.games(1_000_000, seed=1)
    black, white, legal = othello.positions(games[:1000])

Calls release the interpreter's lock, share no state, and never change their arguments.
"""

from . import _library, blocks, othello

__all__ = ["blocks", "othello"]
__version__: str = _library.version().decode()
