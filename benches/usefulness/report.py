"""Turns scored replies into Markdown tables with 95% intervals."""

import math
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass

from facts import Fact
from scoring import Outcome

NO_MEMORY, NOTES, HOLO = "No memory", "Notes file", "holo"
Z_95 = statistics.NormalDist().inv_cdf(0.975)
RESAMPLES = 10_000
SEED = 1


@dataclass(frozen=True)
class Result:
    repository: str
    fact: Fact
    outcome: Outcome
    prompt_tokens: int


# Every condition lists the same questions in the same order.
Results = dict[str, list[Result]]


def markdown(results: Results) -> str:
    changed, controls = select(results, changed=True), select(results, changed=False)
    control_outcomes = [Outcome.RIGHT, Outcome.UNKNOWN, Outcome.OTHER]
    sections = [
        f"Facts that changed ({len(changed[NOTES])}):",
        outcome_table(changed, list(Outcome)),
        f"Facts that did not change ({len(controls[NOTES])}):",
        outcome_table(controls, control_outcomes),
        "Right / stale answers, by kind of changed fact:",
        kind_table(changed),
    ]
    if HOLO in results:
        sections += ["holo minus the notes file:", difference_table(results)]
    return "\n\n".join(sections)


def wilson(count: int, total: int) -> tuple[float, float]:
    square = Z_95**2
    centre = (count + square / 2) / (total + square)
    radius = Z_95 * math.sqrt(count * (total - count) / total + square / 4) / (total + square)
    return max(0.0, centre - radius), min(1.0, centre + radius)


def bootstrap(groups: list[list[float]]) -> tuple[float, float]:
    """An interval for the mean. It resamples whole groups, as their members are not independent."""
    generator = random.Random(SEED)
    means = []
    for _ in range(RESAMPLES):
        sample = generator.choices(groups, k=len(groups))
        means.append(sum(map(sum, sample)) / sum(map(len, sample)))
    cuts = statistics.quantiles(means, n=40)
    return cuts[0], cuts[-1]


def select(results: Results, changed: bool) -> Results:
    return {
        condition: [result for result in scored if result.fact.changed == changed]
        for condition, scored in results.items()
    }


def outcome_table(results: Results, outcomes: list[Outcome]) -> str:
    rows = []
    for condition, scored in results.items():
        shares = [share(count(scored, outcome), len(scored)) for outcome in outcomes]
        tokens = mean(scored, [result.prompt_tokens for result in scored], ".0f")
        rows.append([condition, *shares, tokens])
    return table(["Condition", *(outcome.value for outcome in outcomes), "Prompt tokens"], rows)


def kind_table(results: Results) -> str:
    rows = []
    for kind in sorted({result.fact.kind for result in results[NOTES]}):
        columns = [
            [result for result in scored if result.fact.kind == kind] for scored in results.values()
        ]
        cells = [f"{count(each, Outcome.RIGHT)} / {count(each, Outcome.STALE)}" for each in columns]
        rows.append([kind, str(len(columns[0])), *cells])
    return table(["Kind", "Facts", *results], rows)


def difference_table(results: Results) -> str:
    changed, controls = select(results, changed=True), select(results, changed=False)
    rows = [
        ["Right, of changed facts (points)", difference(changed, points(Outcome.RIGHT))],
        ["Stale, of changed facts (points)", difference(changed, points(Outcome.STALE))],
        ["Right, of unchanged facts (points)", difference(controls, points(Outcome.RIGHT))],
        ["Prompt tokens", difference(results, lambda result: result.prompt_tokens)],
    ]
    return table(["Measure", "Difference"], rows)


def points(outcome: Outcome) -> Callable[[Result], float]:
    return lambda result: 100 if result.outcome is outcome else 0


def difference(results: Results, measure: Callable[[Result], float]) -> str:
    pairs = zip(results[HOLO], results[NOTES], strict=True)
    return mean(results[HOLO], [measure(holo) - measure(notes) for holo, notes in pairs], "+.0f")


def mean(scored: list[Result], values: list[float], style: str) -> str:
    by_repository: dict[str, list[float]] = {}
    for result, value in zip(scored, values, strict=True):
        by_repository.setdefault(result.repository, []).append(value)
    low, high = bootstrap(list(by_repository.values()))
    return f"{statistics.fmean(values):{style}} ({low:{style}} to {high:{style}})"


def count(scored: list[Result], outcome: Outcome) -> int:
    return sum(result.outcome is outcome for result in scored)


def share(part: int, total: int) -> str:
    low, high = wilson(part, total)
    return f"{part}: {part / total:.0%} ({low * 100:.0f} to {high * 100:.0f})"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    lines.insert(1, "|---|" + "--:|" * (len(header) - 1))
    return "\n".join(lines)
