"""Measures which changes to its input a model ignores.

>>> probe = InvarianceProbe(lambda text: len(text.split()), TEXT_TRANSFORMS)
>>> probe.run(["The build is slow", "Restart the server"]).print()
"""

from .reports import Comparison, InvarianceReport, TransformResult, compare_models
from .runner import InvarianceProbe, wrap_llm
from .transforms import NUMERIC_TRANSFORMS, TEXT_TRANSFORMS, Rng

__all__ = [
    "NUMERIC_TRANSFORMS",
    "TEXT_TRANSFORMS",
    "Comparison",
    "InvarianceProbe",
    "InvarianceReport",
    "Rng",
    "TransformResult",
    "compare_models",
    "wrap_llm",
]
