"""Runs a probe on a Python callable."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from .. import _native
from .reports import InvarianceReport
from .transforms import TEXT_TRANSFORMS, BuiltIn, Rng, Transform
from .values import Sample, plain

Transforms = Mapping[str, Transform] | Iterable[Transform | tuple[str, Transform]]


class InvarianceProbe:
    """Applies each transform to each input, and compares the model's outputs before and after.

    `model` returns a vector, a number, a string, or a classifier's labels with their scores. A
    transform is any `transform(x, rng)`; they come in a dictionary, or in a list by their own
    names. A trial counts as unchanged if the outputs' similarity reaches `sim_threshold`.
    """

    partial: InvarianceReport | None = None
    """What the last run had measured, if an exception or Ctrl-C cut it short."""

    def __init__(
        self,
        model: Callable[[Any], object],
        transforms: Transforms = TEXT_TRANSFORMS,
        sim_threshold: float = 0.90,
        name: str | None = None,
        *,
        comparator: Literal["cosine", "relative_l1"] = "cosine",
        seed: int = 0,
    ) -> None:
        self.model = model
        self.transforms = _named(transforms)
        self.sim_threshold = sim_threshold
        self.name = _name_of(model) if name is None else name
        self.comparator = comparator
        self.seed = seed

    def run(
        self,
        inputs: Iterable[object],
        n_repeats: int = 3,
        *,
        jobs: int = 1,
        deterministic: bool = False,
    ) -> InvarianceReport:
        """Each input is first sent again, to tell the model's own noise, unless `deterministic`.

        `jobs` calls may be under way at once, on threads. The report does not depend on it.
        """
        if isinstance(inputs, str):
            raise TypeError("inputs is one string; put it in a list")
        if hasattr(inputs, "columns"):
            raise TypeError("inputs is a whole table; give one column, or its rows by .to_numpy()")
        settings = {
            "name": self.name,
            "threshold": self.sim_threshold,
            "comparator": self.comparator,
            "repeats": max(n_repeats, 0),
            "seed": self.seed,
            "jobs": max(jobs, 1),
            "deterministic": deterministic,
        }
        measured, error = _native.run_probe(
            lambda sample: plain(self.model(sample.copy())),
            [(name, _on_samples(name, transform)) for name, transform in self.transforms],
            [Sample(value) for value in inputs],
            settings,
        )
        self.partial = None
        if error is None:
            assert measured
            return InvarianceReport._from_documents(*measured)
        if measured:
            self.partial = InvarianceReport._from_documents(*measured)
            stage = (self.partial.stopped or {}).get("during")
            error.add_note(f"the probe stopped during {stage!r}; its `partial` has the rest")
        raise error


def wrap_llm(
    call: Callable[[Any], str], feature_fn: Callable[[str], object] | None = None
) -> Callable[[Any], object]:
    """A model whose output is the features of `call`'s reply, since few replies repeat exactly.

    `feature_fn` may be an embedding. Without one, replies are compared by the share of each word.
    """

    def model(prompt: object) -> object:
        reply = call(prompt)
        if feature_fn is not None:
            return feature_fn(reply)
        if not isinstance(reply, str):
            raise TypeError(f"the call returned {type(reply).__name__}; return its text")
        return _native.word_distribution(reply)

    model.__name__ = _name_of(call)
    return model


def _named(transforms: Transforms) -> list[tuple[str, Transform]]:
    given = transforms.items() if isinstance(transforms, Mapping) else transforms
    named = [pair if isinstance(pair, tuple) else (_name_of(pair), pair) for pair in given]
    for name, transform in named:
        if not callable(transform):
            raise TypeError(f"the transform {name!r} is {transform!r}, not a function of (x, rng)")
    return named


def _name_of(function: object) -> str:
    if isinstance(function, BuiltIn):
        return function.name
    return getattr(function, "__name__", type(function).__name__)


def _on_samples(name: str, transform: Transform) -> Callable[[Sample, int], Sample]:
    def change(sample: Sample, seed: int) -> Sample:
        # With the seed itself, a report equals that of `holo probe run`.
        if isinstance(transform, BuiltIn):
            return Sample(transform.seeded(sample.copy(), seed))
        changed = transform(sample.copy(), Rng(seed))
        if changed is None:
            raise TypeError(f"the transform {name!r} returned None, not the changed input")
        return Sample(changed)

    return change
