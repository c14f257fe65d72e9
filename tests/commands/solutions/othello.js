const board = Array.from({ length: 8 }, () => Array(8).fill("."));
board[3][3] = board[4][4] = "W";
board[3][4] = board[4][3] = "B";

function play(line, turn) {
    const [row, column] = line.split(" ").map(Number);
    const [mine, theirs] = turn % 2 ? "WB" : "BW";
    board[row][column] = mine;
    for (const down of [-1, 0, 1])
        for (const right of [-1, 0, 1]) {
            let run = 1;
            while (run < 6 && board[row + run * down][column + run * right] === theirs) run++;
            if (board[row + run * down][column + run * right] === mine)
                while (--run) board[row + run * down][column + run * right] = mine;
        }
}

function answer(lines) {
    lines.slice(1).forEach(play);
    const text = board.slice(1, 7).map((row) => row.slice(1, 7).join("")).join("\n");
    console.log(text);
    console.log(text.split("B").length > text.split("W").length ? "Black" : "White");
}

answer(require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\n"));
