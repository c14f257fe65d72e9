"""What the functions do that have no body in the IR: intrinsics, and a little of libc."""

import re
from collections.abc import Sequence

from harness.prove.ir.faults import Unmodelled
from harness.prove.ir.memory import Value
from harness.prove.ir.models import libc, llvm, neon, x86  # noqa: F401 (they fill MODELS)
from harness.prove.ir.models.registry import MODELS, Call
from harness.prove.ir.operations import Meaning
from harness.prove.ir.path import Path
from harness.prove.ir.types import Type


def is_replaced(name: str) -> bool:
    """Whether the model counts even where the IR has a body."""
    return re.fullmatch(x86.UNDEFINED_VECTOR, name) is not None


def is_built_in(name: str) -> bool:
    """Whether a compiler knows what the C library's function of that name does."""
    return not name.startswith("_") and any(pattern.fullmatch(name) for pattern in MODELS)


def find_model(name: str, result: Type, parameters: Sequence[Type]) -> Meaning:
    for pattern, model in MODELS.items():
        if match := pattern.fullmatch(name):
            break
    else:
        if name.startswith("llvm."):
            raise Unmodelled(f"the intrinsic {name} is not modelled")
        raise Unmodelled(f"the function {name} is not defined in the files given")
    parts = match.groups("")

    def meaning(path: Path, *arguments: Value) -> Value:
        return model(Call(path, parts, result, parameters), *arguments)

    return meaning
