import sys

input = sys.stdin.readline
board = [["."] * 8 for _ in range(8)]
board[3][3] = board[4][4] = "W"
board[3][4] = board[4][3] = "B"
for turn in range(int(input())):
    row, column = map(int, input().split())
    mine, theirs = ("B", "W") if turn % 2 == 0 else ("W", "B")
    board[row][column] = mine
    for down, right in [(d, r) for d in (-1, 0, 1) for r in (-1, 0, 1)]:
        run = 1
        while run < 6 and board[row + run * down][column + run * right] == theirs:
            run += 1
        if board[row + run * down][column + run * right] == mine:
            for step in range(run):
                board[row + step * down][column + step * right] = mine
text = "\n".join("".join(line[1:7]) for line in board[1:7])
print(text)
print("Black" if text.count("B") > text.count("W") else "White")
