"""Looks at one lane of bit-sliced code. Which lane is an unknown too, so a proof covers all."""

from flipdrop.prove.integers import Number, as_term
from flipdrop.prove.solver import Term, z3

_GATES = {z3.Z3_OP_BAND: z3.And, z3.Z3_OP_BOR: z3.Or, z3.Z3_OP_BXOR: z3.Xor}


class Lane:
    def __init__(self) -> None:
        self.number = z3.ZeroExt(58, z3.BitVec("lane", 6))
        self._mask = 1 << self.number
        # By z3's id, which stays the plane's own only while the plane is kept.
        self._seen: dict[int, tuple[Term, Term]] = {}

    def plane(self, bit: Term) -> Term:
        """A plane that has `bit` in this lane, and anything in the others."""
        others = z3.FreshConst(z3.BitVecSort(64))
        plane = z3.If(bit, others | self._mask, others & ~self._mask)
        self._seen[plane.get_id()] = plane, bit
        return plane

    def bit(self, word: Number) -> Term:
        plane = as_term(word, 64)
        key = plane.get_id()
        if key not in self._seen:
            self._seen[key] = plane, self._work_out(plane)
        return self._seen[key][1]

    def _work_out(self, plane: Term) -> Term:
        # Bitwise gates keep lanes apart, so z3 need not see the other 63.
        gate = _GATES.get(plane.decl().kind())
        if gate:
            first, second = plane.children()
            return gate(self.bit(first), self.bit(second))
        if z3.is_bv_value(plane) and plane.as_signed_long() in (0, -1):
            return z3.BoolVal(plane.as_long() != 0)
        return plane & self._mask != 0
