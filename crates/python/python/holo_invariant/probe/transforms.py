"""The built-in transforms, and the random generator that a user's own are given."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from math import prod
from typing import Any, TypeAlias

from .. import _native
from ..errors import InputError

Transform: TypeAlias = Callable[[Any, Any], Any]


class Rng(random.Random):
    """A seeded `random.Random` that also answers as a NumPy `Generator`, if NumPy is installed.

    So both `rng.choice(words)` and `rng.normal(0, 0.1, size=x.shape)` work.
    """

    @cached_property
    def numpy(self) -> Any:
        """The `Generator` itself, for functions that insist on one."""
        return import_module("numpy.random").default_rng(self.getrandbits(64))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "numpy":
            raise AttributeError(name)
        return getattr(self.numpy, name)

    # These are in both, and only NumPy's take a size.

    def random(self, *size: Any, **options: Any) -> Any:
        return self.numpy.random(*size, **options) if size or options else super().random()

    def uniform(self, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 2 and not options:
            return super().uniform(*arguments)
        return self.numpy.uniform(*arguments, **options)

    def choice(self, seq: Any, *size: Any, **options: Any) -> Any:
        if size or options or not isinstance(seq, str | list | tuple | range):
            return self.numpy.choice(seq, *size, **options)
        return super().choice(seq)

    def shuffle(self, x: Any, *axis: Any, **options: Any) -> None:
        # Python's would copy one row of an array over another.
        if hasattr(x, "__array__"):
            self.numpy.shuffle(x, *axis, **options)
        else:
            super().shuffle(x)


@dataclass(frozen=True)
class BuiltIn:
    """One of `holo-probe`'s transforms."""

    name: str

    def __call__(self, x: Any, rng: Any) -> Any:
        return self.seeded(x, int(rng.random() * 2**53))

    def seeded(self, x: Any, seed: int) -> Any:
        """The changed input, of the same kind as `x`."""
        try:
            changed = _native.transform(self.name, _flat(x), seed)
        except TypeError:
            changed = None
        if changed is None:
            raise InputError(
                "invalid_inputs",
                f"the transform {self.name} cannot change this {type(x).__name__}",
                "TEXT_TRANSFORMS take strings, and NUMERIC_TRANSFORMS lists or arrays of numbers",
            )
        return changed if isinstance(changed, str) else _like(x, changed)


def _flat(x: Any) -> Any:
    if hasattr(x, "new_tensor"):
        return x.reshape(-1).tolist()
    is_array = hasattr(x, "__array__") and not isinstance(x, str)
    return import_module("numpy").ravel(x).tolist() if is_array else x


def _like(original: Any, values: list[float]) -> Any:
    """Integers cannot hold what scaling or noise makes of them, so they become floats."""
    if hasattr(original, "new_tensor"):
        floats = original if original.is_floating_point() else original.float()
        return floats.new_tensor(values).reshape(_shape(original.shape, len(values)))
    if not hasattr(original, "__array__"):
        return tuple(values) if isinstance(original, tuple) else values
    numpy = import_module("numpy")
    before = numpy.asarray(original)
    array = numpy.array(values, dtype=before.dtype if before.dtype.kind == "f" else float)
    array = array.reshape(_shape(before.shape, len(values)))
    if hasattr(original, "iloc") and array.shape == before.shape:
        return type(original)(array, *original.axes)
    return array


def _shape(original: tuple[int, ...], size: int) -> tuple[int, ...]:
    """What was padded is flat, or still a batch of one."""
    if prod(original) == size:
        return original
    return (1, size) if original[:-1] == (1,) else (size,)


_TEXT, _NUMERIC = _native.transform_names()

TEXT_TRANSFORMS: dict[str, Transform] = {name: BuiltIn(name) for name in _TEXT}
"""Ten changes to an English text, from `case_flip` to `length_double`."""

NUMERIC_TRANSFORMS: dict[str, Transform] = {name: BuiltIn(name) for name in _NUMERIC}
"""Six changes to a vector, from `permute` to `zero_pad`."""
