"""Right once: it counts in a global and clears the board, as solutions do."""

removed = 0


def clear(board, top, left, height, width):
    box = [(r, c) for r in range(top, top + height) for c in range(left, left + width)]
    gaps = [(r, c) for r, c in box if board[r][c] == 0]
    if len(gaps) != 2 or len({board[r][c] for r, c in box}) != 2:
        return False
    if any(board[above][c] for r, c in gaps for above in range(0, r)):
        return False
    for r, c in box:
        board[r][c] = 0
    return True


def solution(board):
    global removed
    side = len(board)
    for bottom in range(side):
        for height, width in (2, 3), (3, 2):
            for left in range(side - width + 1):
                if bottom + 1 >= height and board[bottom][left]:
                    removed += clear(board, bottom + 1 - height, left, height, width)
    return removed
