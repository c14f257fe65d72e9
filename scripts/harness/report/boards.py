"""A finding's board, as lines of text and as SVG."""

from collections.abc import Iterator

from harness.records.campaigns import BlocksBoard, Board, OthelloBoard
from harness.records.fields import visible
from harness.report.document import Exhibit

_CELL = 32
_DISCS = {"X": "#1f2328", "O": "#fff"}


def exhibit_lines(exhibit: Exhibit) -> list[str]:
    """The message and the board, safe to print."""
    lines = (exhibit.report or exhibit.message).expandtabs().split("\n")
    if exhibit.board and not exhibit.report:  # a report has its own drawing
        lines += ["", *_text(exhibit.board), caption(exhibit.board)]
    return [visible(line) for line in lines]


def caption(board: Board) -> str:
    if isinstance(board, BlocksBoard):
        return f"{len(board.rows)}x{len(board.rows[0])} board"
    side = "Black (X)" if board.side == "X" else "White (O)"
    return f"{side} plays {board.move}" if board.move else f"{side} to move"


def svg(board: Board) -> str:
    """Nothing of the file's text enters the drawing, only numbers."""
    if isinstance(board, OthelloBoard):
        margin, shapes = _CELL * 3 // 4, _othello_shapes(board)
    else:
        margin, shapes = 1, _blocks_shapes(board)
    width, height = (n * _CELL + margin + 1 for n in (len(board.rows[0]), len(board.rows)))
    return (
        f'<svg role="img" aria-label="board" viewBox="{-margin} {-margin} {width} {height}"'
        f' width="{min(width, 900)}" font-size="13" text-anchor="middle">{"".join(shapes)}</svg>'
    )


def _letter(column: int) -> str:
    return chr(ord("a") + column % 26)


def _is_move(board: OthelloBoard, row: int, column: int) -> bool:
    return board.move == f"{_letter(column)}{row + 1}"


def _text(board: Board) -> Iterator[str]:
    if isinstance(board, BlocksBoard):
        width = len(str(max(max(row) for row in board.rows)))
        yield from (" ".join(f"{cell or '.':>{width}}" for cell in row) for row in board.rows)
        return
    yield "  " + " ".join(map(_letter, range(len(board.rows[0]))))
    for row, discs in enumerate(board.rows):
        marks = ("*" if d == "-" and _is_move(board, row, c) else d for c, d in enumerate(discs))
        yield f"{row + 1} {' '.join(marks)}"


def _othello_shapes(board: OthelloBoard) -> Iterator[str]:
    for column in range(len(board.rows[0])):
        yield _word(-0.85, column, _letter(column))
    for row, discs in enumerate(board.rows):
        yield _word(row, -0.85, row + 1)
        for column, disc in enumerate(discs):
            yield _square(row, column, "#2f8f5b", "#226b44")
            if disc in _DISCS:
                yield _circle(row, column, f'fill="{_DISCS[disc]}"')
            if _is_move(board, row, column):
                yield _circle(row, column, 'fill="none" stroke="#ffd33d" stroke-width="3"')


def _blocks_shapes(board: BlocksBoard) -> Iterator[str]:
    for row, cells in enumerate(board.rows):
        for column, cell in enumerate(cells):
            # Steps of the golden angle keep neighbouring ids apart in hue.
            fill = f"hsl({cell * 137 % 360},65%,76%)" if cell else "#f6f8fa"
            yield _square(row, column, fill, "#d8dee4") + (_word(row, column, cell) if cell else "")


def _square(row: int, column: int, fill: str, stroke: str) -> str:
    place = f'x="{column * _CELL}" y="{row * _CELL}" width="{_CELL}" height="{_CELL}"'
    return f'<rect {place} fill="{fill}" stroke="{stroke}"/>'


def _circle(row: int, column: int, paint: str) -> str:
    return f'<circle cx="{_middle(column)}" cy="{_middle(row)}" r="{_CELL * 0.39:g}" {paint}/>'


def _word(row: float, column: float, word: object) -> str:
    return f'<text x="{_middle(column)}" y="{_middle(row)}" dy=".35em">{word}</text>'


def _middle(index: float) -> int:
    return round((index + 0.5) * _CELL)
