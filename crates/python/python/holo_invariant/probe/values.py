"""Inputs and outputs of any type, NumPy's among them, as the native part needs to see them."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from decimal import Decimal
from numbers import Real
from typing import Any


class Sample:
    """An input. Each model and transform gets a copy, since it may change that in place."""

    def __init__(self, value: object) -> None:
        # A tensor that is part of a computation cannot be copied.
        self._value = value.detach() if hasattr(value, "detach") else value

    def copy(self) -> Any:
        return deepcopy(self._value)

    @property
    def shown(self) -> object:
        """The input as a report quotes it."""
        return plain(self._value, otherwise=repr)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sample) and _are_same(self._value, other._value)


def plain(value: Any, otherwise: Callable[[Any], object] = lambda value: value) -> object:
    """`value` in JSON's types. What has no such form is passed through `otherwise`."""
    if value is None or isinstance(value, str | int | float):
        return value
    # Arrays, tensors and series of every library have this, and NumPy's scalars too.
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item, otherwise) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item, otherwise) for key, item in value.items()}
    if isinstance(value, Real | Decimal) and not isinstance(value, int):
        return float(value)
    return value if isinstance(value, str | int) else otherwise(value)


def _are_same(a: Any, b: Any) -> bool:
    """Unlike `==`, this sees order, labels and precision, and takes NaN for itself."""
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str) and a == b
    if hasattr(a, "equals"):
        return bool(a.equals(b))
    if hasattr(a, "tolist") and hasattr(b, "tolist"):
        is_alike = getattr(a, "dtype", None) == getattr(b, "dtype", None)
        return is_alike and _are_same(a.tolist(), b.tolist())
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return _are_same(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_are_same, a, b))
    return bool(a == b) or (isinstance(a, float) and repr(a) == repr(b))
