"""Scores a reply by the spellings that it contains. No model or person judges it."""

import re
from enum import Enum

from facts import Fact

ADMITS_IGNORANCE = re.compile(
    r"(not|n't) (know|sure|have|specified|provided|mentioned)|unknown|no information", re.IGNORECASE
)


class Outcome(Enum):
    RIGHT = "Right"
    STALE = "Stale"
    BOTH = "Both values"
    UNKNOWN = "Does not know"
    OTHER = "Other"


def score(fact: Fact, reply: str) -> Outcome:
    """A reply with both values is neither right nor stale. A hedge does not excuse a value."""
    named = spellings_in(reply, fact.old.spellings + fact.new.spellings)
    names_new = any(spelling in named for spelling in fact.new.spellings)
    names_old = fact.changed and any(spelling in named for spelling in fact.old.spellings)
    if names_new and names_old:
        return Outcome.BOTH
    if names_new:
        return Outcome.RIGHT
    if names_old:
        return Outcome.STALE
    return Outcome.UNKNOWN if ADMITS_IGNORANCE.search(reply) else Outcome.OTHER


def spellings_in(reply: str, spellings: tuple[str, ...]) -> set[str]:
    """Longer spellings go first and use up their text, so `**/*.json` is not also `*.json`."""
    named = set()
    for spelling in sorted(spellings, key=len, reverse=True):
        reply, count = re.subn(pattern(spelling), " ", reply, flags=re.IGNORECASE)
        if count:
            named.add(spelling)
    return named


def pattern(spelling: str) -> str:
    """Matches a whole word or number. A number may have `v` before it and a unit after it."""
    before = r"(?<!\w)(?<!\d\.)v?" if spelling[0].isdigit() else r"(?<!\w)"
    after = r"(?![.,_]?\d)" if spelling[-1].isdigit() else r"(?!\w)"
    return before + re.escape(spelling) + after
