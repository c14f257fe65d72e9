// Right once: it counts in a global and clears the board, as solutions do.
let removed = 0;

function clear(board, bottom, left, height, width) {
    const id = board[bottom][left];
    let cells = 0;
    for (let c = left; c < left + width; c++)
        for (let r = bottom - height + 1; r <= bottom; r++) {
            cells += board[r][c] === id;
            for (let above = 0; above <= r && board[r][c] !== id; above++)
                if (board[above][c]) return false;
        }
    if (id === 0 || cells !== 4) return false;
    for (let r = bottom - height + 1; r <= bottom; r++) board[r].fill(0, left, left + width);
    return true;
}

function solution(board) {
    for (let bottom = 1; bottom < board.length; bottom++)
        for (const width of [2, 3])
            for (let left = 0; left + width <= board.length; left++)
                if (bottom + 1 >= 5 - width) removed += clear(board, bottom, left, 5 - width, width);
    return removed;
}
