"""Turns what callers pass into what C reads. A value is kept exactly, or refused."""

import operator
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Integer = TypeVar("_Integer", bound="np.integer[Any]")

LARGEST_WORD = 2**64 - 1


def _is_integer(kind: type) -> bool:
    # To Python a bool is an integer, and to numpy a time span is.
    return issubclass(kind, (int, np.integer)) and not issubclass(kind, (bool, np.timedelta64))


def _is_masked(value: object) -> bool:
    """numpy drops the masks of arrays in a list, at any depth."""
    if isinstance(value, (list, tuple)):
        # Most lists hold only numbers, which their types show at once.
        kinds = (np.ma.MaskedArray, list, tuple)
        has_parts = any(issubclass(kind, kinds) for kind in set(map(type, value)))
        return has_parts and any(map(_is_masked, value))
    return isinstance(value, np.ma.MaskedArray) and bool(np.any(value.mask))


def integer(name: str, value: SupportsIndex, highest: int = LARGEST_WORD) -> int:
    if isinstance(value, (bool, np.bool_)) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if _is_masked(value):
        raise ValueError(f"{name} is masked")
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a single integer") from None
    if not 0 <= number <= highest:
        raise ValueError(f"{name} is {number}, but must be from 0 to {highest}")
    return number


def element(name: str, shape: tuple[int, ...], flat_index: SupportsIndex) -> str:
    """As the caller would write it: games[3, 17]."""
    indices = np.unravel_index(operator.index(flat_index), shape)
    return f"{name}[{', '.join(map(str, indices))}]" if shape else name


def _array(name: str, values: ArrayLike, dtype: type | None) -> NDArray[Any]:
    if _is_masked(values):
        raise ValueError(f"{name} has masked values; fill them or leave them out")
    try:
        return np.asarray(values, dtype=dtype)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None


def bits(name: str, values: ArrayLike) -> NDArray[np.bool_]:
    """A contiguous array of bools, from bools or from numbers that are 0 or 1."""
    array = _array(name, values, None)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold bools or numbers, not {array.dtype}")
    truths = np.asarray(array if array.dtype.kind == "b" else array == 1, order="C")
    if array.dtype.kind != "b" and np.count_nonzero(array != 0) != np.count_nonzero(truths):
        index = np.flatnonzero(array != truths)[0]
        place = element(name, array.shape, index)
        raise ValueError(f"{place} is {array.flat[index]}, but must be 0 or 1")
    return truths


def _exact_array(name: str, values: ArrayLike) -> NDArray[Any]:
    # Left to itself, numpy would round [1, 2**63] to floats, and read [True, 2] as [1, 2].
    array = _array(name, values, object if isinstance(values, (list, tuple, range)) else None)
    if array.dtype.kind == "O":
        _check_objects(name, array)
    elif array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    return array


def _check_objects(name: str, array: NDArray[Any]) -> None:
    if all(map(_is_integer, set(map(type, array.flat)))):
        return
    for index, value in enumerate(array.flat):
        if np.ndim(value):
            raise ValueError(f"{name} is not a rectangular array: its rows differ in length")
        kind = value.dtype.type if isinstance(value, np.ndarray) else type(value)
        if not _is_integer(kind):
            place = element(name, array.shape, index)
            raise TypeError(f"{place} must be an integer, not {kind.__name__}")


def integers(
    name: str, values: ArrayLike, dtype: type[_Integer], lowest: int, highest: int
) -> NDArray[_Integer]:
    """A contiguous, aligned array in this machine's byte order. It may be the caller's own."""
    array = _exact_array(name, values)
    if array.size == 0:
        return np.empty(array.shape, dtype)
    if array.dtype.kind == "O":
        # numpy's scalars of mixed sign compare as floats.
        array = np.array(list(map(int, array.flat)), dtype=object).reshape(array.shape)
    is_unsigned = array.dtype.kind == "u"
    if not is_unsigned and int(array.min()) < lowest:
        raise _out_of_range(name, array, array.argmin(), lowest, highest)
    if not (is_unsigned and 256**array.itemsize - 1 <= highest) and int(array.max()) > highest:
        raise _out_of_range(name, array, array.argmax(), lowest, highest)
    if array.dtype.kind == "O" and lowest < 0:
        array = array.astype(np.int64)  # numpy turns -1 into a byte only from its own integers
    converted = array.astype(dtype, order="C", copy=False)
    return converted if converted.flags.aligned else converted.copy()


def _out_of_range(
    name: str, array: NDArray[Any], index: SupportsIndex, lowest: int, highest: int
) -> ValueError:
    value = array.flat[operator.index(index)]
    message = f"{element(name, array.shape, index)} is {value}, but must be from {lowest} to"
    if highest != LARGEST_WORD:
        return ValueError(f"{message} {highest}")
    advice = "; if its sign is square 63, pass .view(numpy.uint64)" if array.dtype == "i8" else ""
    return ValueError(f"{message} 2**64 - 1{advice}")


def same_shape(**arrays: NDArray[Any]) -> list[NDArray[Any]]:
    """Repeats scalars. Full broadcasting would quietly turn [n] and [n, 1] into [n, n]."""
    shapes = {name: array.shape for name, array in arrays.items() if array.ndim}
    if len(set(shapes.values())) > 1:
        listed = ", ".join(f"{name} is {shape}" for name, shape in shapes.items())
        raise ValueError(f"the shapes must be the same, but {listed}")
    shape = next(iter(shapes.values()), ())
    return [array if array.ndim else np.full(shape, array) for array in arrays.values()]
