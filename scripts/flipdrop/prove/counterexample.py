"""Shrinks and prints the input on which a kernel is wrong."""

from collections.abc import Iterator, Sequence

from flipdrop.prove.claims import Answer, Case
from flipdrop.prove.rule import Position
from flipdrop.prove.solver import Model, Term, z3


class Counterexample:
    def __init__(self, case: Case, answer: Answer, failure: Sequence[Term], model: Model) -> None:
        """`model` meets all the conditions of `failure`."""
        self._case, self._answer, self._model = case, answer, model
        self._removed: list[Term] = []
        if case.position:
            self._remove_needless_discs(case.position, z3.And(*failure))

    def lines(self) -> Iterator[str]:
        case, answer = self._case, self._answer
        if case.position:
            yield from self._board(case.position)
        if case.position and case.move is not None:
            move = self._number(case.move)
            yield f"move: {_name(move) if move in case.position.board else f'{move} (no square)'}"
        if case.lane is not None:
            yield f"lane: {self._number(case.lane)}"
        for index, word in enumerate(case.words):
            if self._number(word):
                yield f"input word {index}: {self._number(word):#018x}"
        for whose, word in ("kernel", answer.given), ("rule", answer.expected):
            bits = self._number(word)
            squares = [_name(s) for s in range(64) if case.position and bits >> s & 1]
            yield " ".join([f"{answer.name} by the {whose}: {bits:#018x}", *squares])

    def _board(self, position: Position) -> Iterator[str]:
        size = position.size
        cells = "".join(
            "X" if self._holds(position.mover[s]) else "-O"[self._holds(position.opponent[s])]
            for s in position.board
        )
        yield "  " + " ".join("abcdefgh"[:size])
        for row in range(size):
            yield " ".join([str(row + 1), *cells[row * size : (row + 1) * size]])
        yield f"position: {cells} X"

    def _remove_needless_discs(self, position: Position, failure: Term) -> None:
        for disc in *position.mover.values(), *position.opponent.values():
            if self._holds(disc):
                self._removed.append(disc)
                if not self._holds(failure):
                    self._removed.pop()

    def _value(self, term: Term) -> Term:
        without_discs = z3.substitute(term, *((disc, z3.BoolVal(False)) for disc in self._removed))
        return self._model.eval(without_discs, model_completion=True)

    def _holds(self, condition: Term) -> bool:
        return bool(z3.is_true(self._value(condition)))

    def _number(self, term: Term) -> int:
        return int(self._value(term).as_long())


def _name(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"
