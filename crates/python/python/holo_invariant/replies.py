"""What operations return. The attributes are the fields of the `holo` command's JSON."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeVar, dataclass_transform

from ._display import Row, html_table, html_text, one_line, text_table

T = TypeVar("T")

Status = Literal[
    "holds",
    "anchored",
    "unchecked",
    "unknown",
    "stale",
    "pending",
    "conflicted",
    "unapproved",
    "superseded",
    "retracted",
    "erased",
]

USABLE: frozenset[Status] = frozenset({"holds", "anchored", "unchecked"})

_CLAIM_HEADINGS = ("id", "status", "text", "evidence")


@dataclass_transform(kw_only_default=True, frozen_default=True)
def _entry(cls: type[T]) -> type[T]:
    """A dataclass that is shown and compared as `_Recorded` says."""
    return dataclass(frozen=True, kw_only=True, repr=False, eq=False)(cls)


@_entry
class _Recorded:
    """An entry of the ledger, with who wrote it and where. Two are equal if their ids are."""

    id: str
    time: datetime
    author: str | None
    email: str | None
    client: str | None
    branch: str | None
    commit: str | None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id[:8]} {self._summary()}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Recorded) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    def _summary(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Citation:
    """One piece of a claim's evidence, and what was found of it."""

    cite: str
    kind: str
    path: str | None
    status: Status | None
    was: str | None
    now: str | None
    moved_to: str | None
    why: str | None


@_entry
class Claim(_Recorded):
    """One version of a claim, as it stood in the workspace when it was asked for."""

    claim: str
    """The id of its first version."""
    text: str | None
    """`None` once it is erased."""
    status: Status
    reasons: list[str]
    citations: list[Citation]
    scope: str | None
    depends: list[str]
    expires: datetime | None
    pinned: bool
    private: bool
    confirmed: datetime | None
    reviewer: str | None
    approval_reference: str | None
    origin: dict[str, str] | None
    offered: Claim | None
    """For a pending correction, the earlier version that applies here."""

    @property
    def usable(self) -> bool:
        """Whether `resume` would offer it as something to rely on."""
        return self.status in USABLE

    def _summary(self) -> str:
        return f"{self.status} {self.text!r}"

    def _row(self) -> Row:
        evidence = self.reasons or [citation.cite for citation in self.citations]
        return self.id[:8], self.status, self.text, "; ".join(evidence)

    def _repr_html_(self) -> str:
        return html_table(_CLAIM_HEADINGS, [self._row()])


@_entry
class Written(Claim):
    """A claim after a write."""

    auto_cited: list[str]
    """What was cited because the text names it."""
    warnings: list[str]


@_entry
class Remembered(Written):
    duplicate: bool
    """Whether it was live already, so that nothing was written."""
    similar: list[Claim]
    """Claims that it may repeat or contradict."""


@_entry
class Confirmed(Written):
    """The first of the claims that were written to."""

    claims: list[Written]
    """All of them."""


@_entry
class Entry(_Recorded):
    """One entry of the log."""

    kind: str
    claim: str
    text: str | None
    reason: str | None
    citations: list[str]
    replaces: list[str]
    about: list[str]
    cause: str | None
    verdict: Status | None
    act: Any
    permit: str | None
    reviewer: str | None
    approval_reference: str | None

    def _summary(self) -> str:
        return f"{self.kind} {self.text or self.reason!r}"


@_entry
class Lineage(Claim):
    """A claim's latest version, and how it came about."""

    history: list[Entry]
    """Earliest first."""
    rivals: list[Claim]
    dependents: list[str]
    erasure_waits: bool

    def _repr_html_(self) -> str:
        rows = [
            (entry.id[:8], f"{entry.time:%Y-%m-%d %H:%M}", entry.kind, entry.text, entry.reason)
            for entry in self.history
        ]
        history = html_table(("id", "time", "kind", "text", "reason"), rows, "History")
        return super()._repr_html_() + history


class Claims(list[Claim]):
    """A list of claims that shows as a table."""

    @property
    def claims(self) -> list[Claim]:
        """The list itself, by its name in the command's JSON."""
        return self

    def __str__(self) -> str:
        return text_table(_CLAIM_HEADINGS, (claim._row() for claim in self))

    def _repr_html_(self) -> str:
        return html_table(_CLAIM_HEADINGS, [claim._row() for claim in self])


class Hits(Claims):
    """The claims that a search found, best first."""

    partial: bool
    """Whether there are hits, and none has all the words."""
    semantic: bool
    """Whether claims were compared by meaning too."""
    warnings: list[str]

    @property
    def hits(self) -> list[Claim]:
        """The list itself, by its name in the command's JSON."""
        return self


class Rechecked(Claims):
    """Claims as they stand after their commands were run."""

    ran: list[str]
    not_allowed: list[str]
    """The commands that nobody has allowed with `holo allow`, and that were not run."""
    warnings: list[str]


@_entry
class Question(_Recorded):
    text: str | None
    status: Literal["open", "answered", "erased"]
    answer: str | None
    other_answers: list[str]
    scope: str | None
    warnings: list[str]

    def _summary(self) -> str:
        return f"{self.status} {self.text!r}"


@_entry
class Proposal(_Recorded):
    """A change that waits for a person, or did."""

    status: Literal["open", "outdated", "rejected", "applied", "erased"]
    why: str | None
    change: str | None
    claim: str | None
    targets: list[Entry]
    text: str | None
    reason: str | None
    scope: str | None
    citations: list[str]
    depends: list[str]
    expires: datetime | None
    cause: str | None
    plan: dict[str, Any] | None
    ends: list[Entry]
    also: list[Entry]
    needs_verification: bool
    keep: list[str]
    observations: list[dict[str, Any]]
    action: str | None
    target: str | None
    permit: str | None
    written: str | None
    private: bool
    reviewer: str | None
    approval_reference: str | None

    def _summary(self) -> str:
        return f"{self.status} {self.change} {self.text or self.reason!r}"


@_entry
class Handoff(_Recorded):
    objective: str
    next: str | None
    done: list[str]
    constraints: list[str]
    questions: list[str]
    parent: str | None
    status: Literal["open", "replaced", "closed", "unapproved", "erased"]
    closing: Entry | None

    def _summary(self) -> str:
        return f"{self.status} {self.objective!r}"


@dataclass(frozen=True, kw_only=True)
class HandedOff:
    id: str
    head: list[str]
    carried: int
    """How many claims it carries."""
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Change:
    """How a claim that a handoff carried has changed since."""

    claim: str
    was_version: str
    was: Status
    version: str
    now: Status
    reasons: list[str]


@dataclass(frozen=True, kw_only=True)
class Gate:
    """Whether work may go on from a handoff. It is true only if its status is `current`."""

    status: Literal["current", "stale", "closed", "invalid", "unknown"]
    reasons: list[str]
    changes: list[Change]
    newly_stale: int
    later_entries: int

    def __bool__(self) -> bool:
        return self.status == "current"


@dataclass(frozen=True, kw_only=True)
class Packet:
    """What can be relied on in this workspace, and what is out of date."""

    text: str
    """All of it as text for a model, within the budget. `str(packet)` gives the same."""
    packet_id: str
    head: list[str]
    handoff: Handoff | None
    gate: Gate | None
    reopened: Gate | None
    usable: list[Claim]
    recheck: list[Claim]
    excluded: list[Claim]
    questions: list[Question]
    contradictions: list[dict[str, Any]]
    episodes: list[dict[str, Any]]
    aside: list[dict[str, Any]]
    omitted: int
    omitted_by: dict[str, int]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        counts = f"{len(self.usable)} usable, {len(self.recheck)} to recheck"
        return f"<Packet {self.packet_id[:8]} {counts}, {self.omitted} omitted>"

    def _repr_html_(self) -> str:
        return html_text(self.text)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A line of a Markdown file that no longer matches the repository."""

    file: str
    line: int
    column: int
    term: str
    kind: str
    message: str
    commit: str | None
    change: str | None
    suggestion: str | None
    fixable: bool

    def __repr__(self) -> str:
        return f"<Finding {one_line(self.file)}:{self.line} {self.message!r}>"


@dataclass(frozen=True, kw_only=True)
class Checked:
    """What `check` found. It is true only if no claim and no line is outdated."""

    claims: list[Claim]
    findings: list[Finding]
    doubts: list[Finding]
    """What is missing with no proof that it was ever there. These fail nothing."""
    unknown: list[Claim]
    """The claims that cannot be checked in this checkout. Nor do these."""
    fixed: list[Finding]
    files: list[str]
    partial_history: bool
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return not (self.claims or self.findings)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        counts = f"claims={len(self.claims)} findings={len(self.findings)}"
        return f"<Checked {'ok' if self.ok else 'outdated'} {counts} doubts={len(self.doubts)}>"

    def __str__(self) -> str:
        return "nothing is outdated" if self.ok else text_table(*self._table())

    def _repr_html_(self) -> str:
        return html_text(str(self)) if self.ok else html_table(*self._table())

    def _table(self) -> tuple[Row, list[Row]]:
        lines: list[Row] = [
            (f"{finding.file}:{finding.line}", finding.term, finding.message, finding.change)
            for finding in self.findings
        ]
        claims = [(claim.id[:8], claim.text, "; ".join(claim.reasons), "") for claim in self.claims]
        return ("where", "says", "but", "changed by"), [*lines, *claims]


@dataclass(frozen=True, kw_only=True)
class Problem:
    file: str
    line: int
    code: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Verified:
    """Whether a log is sound. It is true only if it is."""

    status: Literal["ok", "broken"]
    entries: int
    head: list[str]
    problems: list[Problem]
    warnings: list[str]
    seal: dict[str, Any] | None
    """What was signed, if a seal was given and vouches for the log."""
    signer: dict[str, Any] | None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True, kw_only=True)
class Health:
    store: str
    entries: int
    bytes: int
    head: list[str]
    claims: dict[Status, int]
    corrections: int
    open_questions: int
    newer_entries: int
    set_aside: int
    strands: list[dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """A receipt that follows from its own inputs."""

    id: str
    passed: bool
    """False if it records a run that failed."""
    unverified: list[str]
    """What has to be taken on trust from its writer."""
    content: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Permit:
    """What a trusted key signed. Reading it permits nothing: only `holo run` redeems one."""

    action: str
    target: str
    summary: str | None
    redeemer: str
    not_before: datetime
    expires: datetime
    uses: int
    nonce: str
    head: list[str] | None
    given: list[dict[str, Any]]
