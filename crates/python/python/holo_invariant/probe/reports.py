"""What a probe found, and how several models compare."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TextIO

from .. import _native
from .._arguments import StrPath, absolute
from .._decoding import decode
from .._display import Row, html_table, one_line, text_table
from ..errors import InputError


@dataclass(frozen=True, kw_only=True)
class TransformResult:
    """What one transform did to the model. The metrics are `None` if it changed no input."""

    name: str
    n_trials: int
    n_effective: int
    mean_similarity: float | None
    invariance: float | None
    decision_change: float | None
    in_group: bool | None
    beyond_noise: bool | None
    mean_similarity_ci: dict[str, float] | None
    invariance_ci: dict[str, float] | None
    decision_change_ci: dict[str, float] | None
    worst: list[dict[str, Any]] = field(repr=False)

    def _row(self, name: str, verdict: str | None = None) -> Row:
        interval = self.invariance_ci and "{low:.2f}-{high:.2f}".format(**self.invariance_ci)
        return (
            name,
            f"{self.n_effective}/{self.n_trials}",
            _figure(self.invariance),
            interval or "n/a",
            _figure(self.mean_similarity, places=3),
            _figure(self.decision_change),
            verdict or self._verdict(),
        )

    def _verdict(self) -> str:
        if self.in_group is None:
            return "n/a"
        return "yes" if self.in_group else "no" if self.beyond_noise else "no, within noise"


@dataclass(frozen=True, kw_only=True, repr=False)
class _Result:
    """Can be printed, saved and plotted."""

    _json: str
    _svg: str

    @classmethod
    def _from_documents(cls, text: str, svg: str) -> Self:
        return decode(cls, json.loads(text) | {"_json": text, "_svg": svg})

    def print(self, file: TextIO | None = None) -> None:
        print(self, file=file)

    def save_json(self, path: StrPath) -> Path:
        """Writes what `holo probe` would, so `holo probe compare` reads it."""
        return _write(path, self._json.encode())

    def plot(self, path: StrPath) -> Path:
        """Draws a chart, as PNG or SVG by the name's ending."""
        match Path(path).suffix.lower():
            case ".png":
                return _write(path, _native.chart_png(self._svg))
            case ".svg":
                return _write(path, self._svg.encode())
        raise InputError("unknown_format", f"cannot draw {path}", "end its name in .png or .svg")

    def __repr__(self) -> str:
        headings, rows, title = self._table()
        return f"{one_line(title)}\n{text_table(headings, rows)}"

    def _repr_html_(self) -> str:
        return html_table(*self._table())

    def _table(self) -> tuple[Row, list[Row], str]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, repr=False)
class InvarianceReport(_Result):
    """The attributes are the fields of its JSON."""

    model_name: str
    sim_threshold: float
    signature: list[float]
    """The invariance under each of `transform_names`."""
    transform_names: list[str]
    """The transforms that changed at least one input."""
    results: dict[str, TransformResult]
    baseline: TransformResult | None
    """Each input against itself: the model's own noise."""
    deterministic: bool | None
    comparator: str
    seed: int
    n_inputs: int
    repeats: int
    stopped: dict[str, Any] | None

    def _table(self) -> tuple[Row, list[Row], str]:
        noise = "(steady)" if self.deterministic else "(noisy)"
        rows = [self.baseline._row("(same input)", noise)] if self.baseline else []
        rows += [result._row(name) for name, result in self.results.items()]
        headings = (
            "transform",
            "effective",
            "invariance",
            "95% interval",
            "similarity",
            "decision change",
            "in group",
        )
        method = f"inputs {self.n_inputs}, repeats {self.repeats}, threshold {self.sim_threshold}"
        return headings, rows, f"{self.model_name}: {method}{', unfinished' * bool(self.stopped)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(_Result):
    """How alike some models are, relative to one another."""

    model_names: list[str]
    sim_threshold: float
    transform_names: list[str]
    signatures: list[list[float]]
    similarity: list[list[float | None]]
    """For each pair, the centred cosine. `None` where a model is exactly the average."""

    def _table(self) -> tuple[Row, list[Row], str]:
        pairs = zip(self.model_names, self.similarity, strict=True)
        rows: list[Row] = [(name, *map(_figure, row)) for name, row in pairs]
        caveat = " (two different models alone always give -1)" * (len(rows) == 2)
        return ("", *self.model_names), rows, f"centred similarity{caveat}"


def compare_models(
    reports: Iterable[InvarianceReport] | Mapping[str, InvarianceReport],
) -> Comparison:
    """Compares models by where their signatures differ from the average of them all."""
    each = reports.values() if isinstance(reports, Mapping) else reports
    return Comparison._from_documents(*_native.compare([report._json for report in each]))


def _figure(value: float | None, places: int = 2) -> str:
    return "n/a" if value is None else f"{value:.{places}f}"


def _write(path: StrPath, content: bytes) -> Path:
    """A run may have taken hours, so a missing folder is made rather than refused."""
    file = absolute(path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file
