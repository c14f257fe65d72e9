"""A data set for next-move prediction: tokens, and the legal moves at each of them.

usage: python3 tokens.py COUNT FILE.npz
"""

import sys

import numpy as np
from flipdrop import othello

count, output = int(sys.argv[1]), sys.argv[2]
games = othello.games(count, seed=1)

# Short games repeat, also as each other's mirror images, and a twin on each side of the split
# would leak. Seen as one value a row, games sort quickly.
turned = othello.canonical(games)
_, firsts = np.unique(turned.view(f"V{games.shape[1]}"), return_index=True)
games = games[np.sort(firsts)]

_, _, legal = othello.positions(games)
masks = othello.planes(legal).reshape(*games.shape, 64)  # masks[g, t, square]: may move t go there?
tokens = games + 1  # 0 is padding, and 1 to 64 are a1 to h8

split = len(games) * 9 // 10
np.savez(
    output,
    train_tokens=tokens[:split], train_masks=masks[:split],
    test_tokens=tokens[split:], test_masks=masks[split:],
)
print(f"{split} training and {len(games) - split} test games; {count - len(games)} duplicates")
