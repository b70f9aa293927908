"""A store of claims, together with the workspace that they are checked against."""

from __future__ import annotations

import builtins
import os
import string
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self, Unpack, overload

from . import _native
from ._arguments import (
    Evidence,
    Id,
    StrPath,
    absolute,
    evidence_fields,
    existing,
    id_of,
    ids,
    store_name,
    texts,
)
from ._decoding import decode
from ._display import html_text
from .errors import InputError
from .replies import (
    Checked,
    Claim,
    Claims,
    Confirmed,
    Entry,
    HandedOff,
    Handoff,
    Health,
    Hits,
    Lineage,
    Packet,
    Proposal,
    Question,
    Rechecked,
    Remembered,
    Status,
    Verified,
    Written,
)

Shown = Lineage | Question | Handoff | Proposal | Entry

_SHOWN: dict[str, type[Shown]] = {
    "claim": Lineage,
    "question": Question,
    "handoff": Handoff,
    "proposal": Proposal,
    "entry": Entry,
}


class Ledger:
    """The memory of one project. Its methods are named as the `holo` commands are.

    Every write is durable before it returns, and every status is computed when it is asked for.
    Threads and processes may share a ledger freely, with each other and with the command. An `id`
    is an object that has one, or any unique prefix of it.
    """

    def __init__(self, dir: StrPath = ".", *, store: StrPath | None = None) -> None:
        """The same as `Ledger.open`."""
        self._attach(existing(dir), store_name(store), create=False)

    @classmethod
    def open(cls, dir: StrPath = ".", *, store: StrPath | None = None) -> Self:
        """Opens the store of the project that contains `dir`, as `holo -C DIR` would.

        `store`, or else `HOLO_STORE`, names another: a directory or a PostgreSQL URL.
        """
        return cls(dir, store=store)

    @classmethod
    def create(cls, dir: StrPath = ".", *, store: StrPath | None = None) -> Self:
        """The same, creating the directory and the store if they are not there."""
        path, named, ledger = absolute(dir), store_name(store), cls.__new__(cls)
        path.mkdir(parents=True, exist_ok=True)
        ledger._attach(path, named, create=True)
        return ledger

    @property
    def store(self) -> str:
        """The directory that holds `log/`, or the database's URL without its password."""
        return self._native.places()[0]

    @property
    def root(self) -> Path:
        """The top of the workspace."""
        return self._native.places()[1]

    def remember(
        self,
        text: str,
        *,
        scope: str | None = None,
        again: bool = False,
        private: bool = False,
        **evidence: Unpack[Evidence],
    ) -> Remembered:
        """Records a claim, and cites the files, definitions and values that its text names.

        A claim that is already live is not written again. One that was corrected or retracted
        before is refused, unless `again`. A `private` one never leaves this copy of the store.
        """
        reply = self._native.remember(text, scope, again, private, evidence_fields(evidence))
        return decode(Remembered, reply)

    def correct(
        self,
        id: Id,
        text: str,
        reason: str,
        *,
        scope: str | None = None,
        wrong: bool = False,
        also: Id | Iterable[Id] = (),
        **evidence: Unpack[Evidence],
    ) -> Written:
        """Replaces the version `id`, which must still be current. It stays in the history.

        `wrong` says that it was mistaken, not outdated. `also` names a conflict's other sides.
        """
        fields = evidence_fields(evidence)
        reply = self._native.correct(id_of(id), text, reason, scope, wrong, ids(also), fields)
        return decode(Written, reply)

    @overload
    def confirm(self, id: Id, *more: Id, **evidence: Unpack[Evidence]) -> Confirmed: ...
    @overload
    def confirm(self, id: Iterable[Id], **evidence: Unpack[Evidence]) -> Confirmed | None: ...
    def confirm(
        self, id: Id | Iterable[Id], *more: Id, **evidence: Unpack[Evidence]
    ) -> Confirmed | None:
        """Marks claims as still true, and cites their evidence afresh: all of them, or none.

        Given an empty list, as when nothing is stale, it returns `None`.
        """
        written = self._native.confirm(ids(id) + ids(more), evidence_fields(evidence))
        return _several(written) if written else None

    def retract(
        self, id: Id, reason: str, *, wrong: bool = False, also: Id | Iterable[Id] = ()
    ) -> Written:
        """Withdraws a claim, and keeps its text in the history."""
        return decode(Written, self._native.retract(id_of(id), reason, wrong, ids(also)))

    def contradict(self, a: Id, b: Id, reason: str = "they cannot both be true") -> Confirmed:
        """Records that two claims disagree. Both are conflicted until one is settled."""
        return _several(self._native.contradict(id_of(a), id_of(b), reason))

    def pin(self, id: Id, *, remove: bool = False) -> Written:
        """Puts a claim first in every packet, or with `remove` stops doing so."""
        return decode(Written, self._native.pin(id_of(id), not remove))

    @overload
    def erase(self, id: Claim, reason: str) -> Lineage: ...
    @overload
    def erase(self, id: Id, reason: str) -> Any: ...
    def erase(self, id: Id, reason: str) -> Shown:
        """Destroys the text of every version of a claim, for good. Its ids and `reason` remain."""
        return _shown(*self._native.erase(id_of(id), reason))

    def ask(self, text: str, *, scope: str | None = None) -> Question:
        """Records a question, which every packet shows until it is answered."""
        return decode(Question, self._native.ask(text, scope))

    def answer(self, id: Id, text: str) -> Question:
        return decode(Question, self._native.answer(id_of(id), text))

    def questions(self) -> builtins.list[Question]:
        """The open questions, latest first."""
        asked = self._native.questions()
        return [decode(Question, question) for question in asked if question["status"] == "open"]

    @overload
    def show(self, id: Claim) -> Lineage: ...
    @overload
    def show(self, id: Id) -> Any: ...
    def show(self, id: Id) -> Shown:
        """The latest version of the claim that `id` belongs to, with its history.

        For the id of a question, a handoff or a proposal, it is that instead.
        """
        return _shown(*self._native.show(id_of(id)))

    def list(
        self,
        *,
        status: Status | None = None,
        scope: str | None = None,
        file: StrPath | None = None,
        as_of: Id | None = None,
        limit: int | None = None,
    ) -> Claims:
        """The live claims, latest first; or every version that has `status`."""
        cited = None if file is None else os.fspath(file)
        found = self._native.list(status, scope, cited, _optional_id(as_of), limit)
        return Claims(decode(Claim, claim) for claim in found)

    def search(self, query: str, *, scope: str | None = None, limit: int = 20) -> Hits:
        """The claims that match plain words best. Stale ones are among them, and say so."""
        found = self._native.search(query, scope, limit)
        hits = Hits(decode(Claim, hit) for hit in found["hits"])
        hits.partial, hits.semantic = found["partial"], found["semantic"]
        hits.warnings = found["warnings"]
        return hits

    def recheck(self, id: Id | Iterable[Id] = (), *more: Id, record: bool = False) -> Rechecked:
        """Checks these claims, or all, running the commands that a person has allowed."""
        reply = self._native.recheck(ids(id) + ids(more), record)
        claims = Rechecked(decode(Claim, claim) for claim in reply["claims"])
        claims.ran, claims.not_allowed = reply["ran"], reply["not_allowed"]
        claims.warnings = reply["warnings"]
        return claims

    def check(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        since: str | None = None,
        fix: bool = False,
    ) -> Checked:
        """`holo_invariant.check`, on this ledger and its workspace."""
        store = self._native.named_store()
        return check(self._dir, paths=paths, since=since, fix=fix, store=store)

    def resume(
        self,
        handoff: Id | StrPath | None = None,
        *,
        about: str | None = None,
        budget: int | None = None,
        strict: bool = False,
        reopen: bool = False,
        as_of: Id | None = None,
    ) -> Packet:
        """What can be relied on here, and what is out of date. `str()` of it is for a model.

        `about` is the task at hand, and `budget` the most characters to use. With a handoff, by
        its id or its file, the packet's `gate` says whether work may go on from it.
        """
        named = None if handoff is None else _handoff(handoff)
        packet = self._native.resume(named, strict, reopen, about, budget, _optional_id(as_of))
        return decode(Packet, packet)

    def handoff(
        self,
        objective: str,
        *,
        next: str | None = None,
        done: str | Iterable[str] = (),
        constraints: str | Iterable[str] = (),
        questions: str | Iterable[str] = (),
        about: str | None = None,
        budget: int | None = None,
        out: StrPath | None = None,
    ) -> HandedOff:
        """Saves the state of some work, with the claims that it relies on. `out` gets a copy."""
        plan = {
            "objective": objective,
            "next": next,
            "done": texts(done),
            "constraints": texts(constraints),
            "questions": texts(questions),
        }
        file = None if out is None else absolute(out)
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
        reply = self._native.handoff(plan, about, budget)
        if file:
            try:
                file.write_bytes(reply["text"].encode())
            except OSError as error:
                error.add_note(f"the handoff is recorded all the same, as {reply['id'][:8]}")
                raise
        return decode(HandedOff, reply)

    def close_handoff(self, handoff: Id | StrPath) -> Handoff:
        """Says that its work is finished, so that it leads no packet."""
        return decode(Handoff, self._native.close_handoff(_handoff(handoff)))

    def verify(self) -> Verified:
        """Checks every byte and link of the log, and that none of it was cut off."""
        return decode(Verified, self._native.verify())

    def health(self) -> Health:
        """Counts what the ledger holds, and how its claims stand here."""
        return decode(Health, self._native.health())

    def __repr__(self) -> str:
        return f"<Ledger of {str(self.root)!r} in {self.store!r}>"

    def _repr_html_(self) -> str:
        return html_text(repr(self)) + self.list(limit=10)._repr_html_()

    def __getstate__(self) -> tuple[Path, str | None]:
        """Another process opens the same store for itself."""
        return self._dir, self._native.named_store()

    def __setstate__(self, state: tuple[Path, str | None]) -> None:
        self._attach(*state, create=False)

    def _attach(self, dir: Path, store: str | None, *, create: bool) -> None:
        self._dir, self._native = dir, _native.Ledger(dir, store, create)


def check(
    dir: StrPath = ".",
    *,
    paths: StrPath | Iterable[StrPath] = (),
    since: str | None = None,
    fix: bool = False,
    store: StrPath | None = None,
) -> Checked:
    """Finds outdated lines in files such as CLAUDE.md, and stale claims. It needs no store.

    With `paths`, or a file for `dir`, only those Markdown files are checked. `since` keeps to what
    the changes after a git revision broke. `fix` rewrites what has one clear replacement.
    """
    start, named = existing(dir), texts(paths)
    if start.is_file():
        start, named = start.parent, [start.name, *named]
    return decode(Checked, _native.check(start, store_name(store), named, since, fix))


def _shown(kind: str, json: dict[str, Any]) -> Shown:
    return decode(_SHOWN[kind], json)


def _several(written: list[dict[str, Any]]) -> Confirmed:
    return decode(Confirmed, written[0] | {"claims": written})


def _optional_id(id: Id | None) -> str | None:
    return None if id is None else id_of(id)


def _handoff(named: Id | StrPath) -> str | bytes:
    """Its id, or what its file holds."""
    if isinstance(named, os.PathLike) or isinstance(named, str) and named.strip(string.hexdigits):
        if not (file := absolute(named)).is_file():
            hint = "give a handoff's id or file; to say what the task is, use about="
            raise InputError("not_a_handoff", f"there is no file {file}", hint)
        return file.read_bytes()
    return id_of(named)
