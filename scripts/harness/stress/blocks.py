"""Boards for the block problem. Proposals know no shapes: `blocks solve` weeds them out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from random import Random

from harness.stress import grids
from harness.stress.game import Puzzle, Game, Rows, Stage, Twin, ask

# The contest's promises. No other Python file states them.
MIN_SIDE, MAX_SIDE, MAX_ID = 4, 50, 200
_CELLS_A_BLOCK = 4
_STYLES = ("scatter", "stack", "chain")
_SMALL_SIDES = range(MIN_SIDE + 1, 13)
_LARGER_SIDES = range(_SMALL_SIDES.stop, MAX_SIDE + 1)
_BOARDS_A_DRAW = 20
_SMALL_BOARDS_A_STYLE = 2 * _BOARDS_A_DRAW
_LARGEST_BOARDS = 4 * len(_STYLES)


class Blocks(Game):
    name = "blocks"
    time_limit = 10
    has_function_form = True
    answer_form = r"\d+"
    noun = "board"
    constraints = f"a square of side {MIN_SIDE} to {MAX_SIDE}, with ids up to {MAX_ID}"
    reading = ("blocks", "solve", "--explain", "--output", "jsonl")

    def stages(self) -> list[Stage]:
        layouts = self._layouts()
        small = self._sweep("small", _SMALL_SIDES, _SMALL_BOARDS_A_STYLE)
        small_count = len(_SMALL_SIDES) * len(_STYLES) * _SMALL_BOARDS_A_STYLE
        larger = self._sweep("larger", _LARGER_SIDES, 1)
        larger_count = len(_LARGER_SIDES) * len(_STYLES)
        largest = f"random, {MAX_SIDE}x{MAX_SIDE} with {MAX_ID} blocks"
        return [
            Stage(f"every {MIN_SIDE}x{MIN_SIDE} layout", iter(layouts), len(layouts), share=5),
            Stage(_sweep_name(_SMALL_SIDES), small, small_count, share=3),
            Stage(_sweep_name(_LARGER_SIDES), larger, larger_count, share=1),
            Stage(largest, self._largest(), _LARGEST_BOARDS, share=1),
        ]

    def probes(self) -> list[Puzzle]:
        random = self.random("probes")
        return [self._draw(random, "chain", side, side // 2, 1)[0] for side in (4, 6, 7, 10)]

    def twins(self, rows: Rows) -> Iterator[Twin]:
        ids = sorted(downwards := grids.ids(rows))
        if unused := set(range(1, len(ids) + 1)).difference(ids):
            ranks = {block: rank for rank, block in enumerate(ids, 1)}
            lesson = (
                "The ids: it is right when the same blocks are numbered from 1 without gaps.\n"
                f"Here id {min(unused)} is unused, and the highest is {ids[-1]}."
                f" Ids may be any from 1 to {MAX_ID}."
            )
            yield Twin(grids.relabelled(rows, ranks), lesson, is_whole_cause=True)
        for order in downwards, downwards[::-1]:
            lesson = "It is right when the same blocks have their ids in another order."
            yield Twin(grids.relabelled(rows, dict(zip(order, ids))), lesson, is_whole_cause=False)

    def cases(self, proposals: Sequence[Rows]) -> list[Puzzle]:
        boards = list(filter(_is_within_promises, proposals))
        if not boards:
            return []
        answers = ask("blocks", "solve", text="".join(map(self.saved, boards))).split()
        pairs = zip(boards, answers, strict=True)
        return [Puzzle(board, answer) for board, answer in pairs if answer != "invalid"]

    def parse(self, line: bytes) -> Rows:
        return _as_rows(json.loads(line)["cells"])

    def size(self, rows: Rows) -> tuple[int, ...]:
        ids = grids.ids(rows)
        if len(rows) == MIN_SIDE:
            return len(rows), len(ids), sum(ids), *ids
        return len(rows), len(ids), grids.distance_from_corner(rows), sum(ids), *ids

    def reductions(self, rows: Rows) -> Iterator[Rows]:
        yield from grids.cropped(rows, MIN_SIDE)
        yield from grids.thinned(rows)
        yield from grids.squeezed(rows, MIN_SIDE)
        yield from grids.renumbered(rows)
        yield from grids.moved(rows)

    def rivals(self, rows: Rows) -> Iterator[Puzzle]:
        random = self.random(f"rivals of {rows}")
        side, blocks = len(rows), len(grids.ids(rows))
        while side > MIN_SIDE:
            rival_side = random.randint(max(MIN_SIDE, side - 3), side)
            most = blocks + 2 if rival_side < side else blocks - 1
            rival_blocks = min(max(1, most - random.randrange(3)), MAX_ID)
            style = random.choice(_STYLES)
            yield from self._draw(random, style, rival_side, rival_blocks, 1 + 400 // side)

    def answer_in(self, output: str) -> str:
        return output.rstrip().rpartition("\n")[2].strip()

    def saved(self, rows: Rows) -> str:
        return json.dumps(rows, separators=(",", ":")) + "\n"

    def describe(self, rows: Rows) -> str:
        blocks = len(grids.ids(rows))
        return f"{len(rows)}x{len(rows)}, {blocks} block{'s' * (blocks != 1)}"

    def explain(self, rows: Rows) -> str:
        return ask("blocks", "solve", "--explain", text=self.saved(rows))

    def _layouts(self) -> list[Puzzle]:
        """Every set of blocks that do not overlap, the fewest first."""
        squares = list(product(range(MIN_SIDE), range(MIN_SIDE)))
        shapes = {
            grids.drawn(MIN_SIDE, dict.fromkeys(cells, 1)): set(cells)
            for cells in combinations(squares, _CELLS_A_BLOCK)
        }
        blocks = [shapes[case.rows] for case in self.cases(list(shapes))]
        # Each layout is kept with the first block that may still join it.
        layouts: list[tuple[Mapping[grids.Square, int], int]] = [({}, 0)]
        for cells, first in layouts:
            new_id = len(cells) // _CELLS_A_BLOCK + 1
            for index, block in enumerate(blocks[first:], first):
                if block.isdisjoint(cells):
                    layouts.append(({**cells, **dict.fromkeys(block, new_id)}, index + 1))
        random = self.random("layouts")
        boards = (grids.drawn(MIN_SIDE, cells) for cells, _ in layouts)
        return self.cases([_with_random_ids(board, random) for board in boards])

    def _sweep(self, purpose: str, sides: range, boards: int) -> Iterator[Puzzle]:
        """Every style at every side, from small to large, again and again."""
        random = self.random(purpose)
        while True:
            for side, style in product(sides, _STYLES):
                most = min(side * side // _CELLS_A_BLOCK, MAX_ID)
                for first in range(0, boards, _BOARDS_A_DRAW):
                    blocks = random.randint(2, most)
                    count = min(_BOARDS_A_DRAW, boards - first)
                    yield from self._draw(random, style, side, blocks, count)

    def _largest(self) -> Iterator[Puzzle]:
        random = self.random("largest")
        while True:
            for style in reversed(_STYLES):  # chains take most solutions longest
                yield from self._draw(random, style, MAX_SIDE, MAX_ID, 1)

    def _draw(self, random: Random, style: str, side: int, blocks: int, count: int) -> list[Puzzle]:
        options = ["--style", style, "--size", side, "--blocks", blocks, "--count", count]
        lines = ask("blocks", "gen", *options, "--seed", random.getrandbits(64)).splitlines()
        return self.cases([_with_random_ids(_as_rows(json.loads(line)), random) for line in lines])


def _as_rows(lists: Sequence[Sequence[int]]) -> Rows:
    return tuple(map(tuple, lists))


def _sweep_name(sides: range) -> str:
    return f"random, {sides[0]}x{sides[0]} to {sides[-1]}x{sides[-1]}"


def _is_within_promises(rows: Rows) -> bool:
    is_square = all(len(row) == len(rows) for row in rows)
    has_low_ids = all(max(row) <= MAX_ID for row in rows)
    return is_square and has_low_ids and MIN_SIDE <= len(rows) <= MAX_SIDE


def _with_random_ids(rows: Rows, random: Random) -> Rows:
    """Shuffled ids: from 1 up, with gaps, or with gaps and both extremes."""
    old = grids.ids(rows)
    pool = list(range(1, MAX_ID + 1))
    kind = random.randrange(4)
    if kind > 0:
        random.shuffle(pool)
    if kind == 1:
        pool = list(dict.fromkeys([MAX_ID, 1, *pool]))
    return grids.relabelled(rows, dict(zip(old, random.sample(pool[: len(old)], len(old)))))
