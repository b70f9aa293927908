"""A LangGraph store whose items are claims: they keep their history, and can go stale.

>>> graph = builder.compile(store=HoloStore(Ledger.create(".")))
"""

import asyncio
import json
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from ._arguments import StrPath
from .ledger import Ledger
from .replies import USABLE, Lineage

__all__ = ["HoloStore"]

Namespace = tuple[str, ...]

# An item's scope is its namespace and then its key, as in `users/7/#theme`.
_KEY_MARK = "#"
# What a scope's label cannot hold, or would lose, and the two marks that are used here.
_UNSAFE = re.compile(r"[/%\x00-\x1f\x7f-\x9f]|^[#\s]|\s\Z")


class _Stored(NamedTuple):
    item: Item
    claim: str
    status: str


class HoloStore(BaseStore):
    """Keeps each item as a claim, which cites what the strings in its value name.

    `put` on an existing key is a correction, and `delete` a retraction. `search` leaves out what
    can no longer be relied on. `get` still returns it, so that an update loses nothing.
    """

    def __init__(self, ledger: Ledger | StrPath = ".", *, no_cite: bool = False) -> None:
        """Takes a ledger, or the directory to create one for. With `no_cite`, nothing goes stale."""
        self.ledger = ledger if isinstance(ledger, Ledger) else Ledger.create(ledger)
        self.no_cite = no_cite

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads come first, and a key's last write wins."""
        ops = list(ops)
        writes = {
            _scope(op.namespace, op.key): None if op.value is None else _text(op.value)
            for op in ops
            if isinstance(op, PutOp)
        }
        results = [self._read(op) for op in ops]
        for scope, text in writes.items():
            if text is None:
                self.ledger._native.delete(scope)
            else:
                self.ledger._native.put(scope, text, self.no_cite)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def show(self, namespace: Namespace, key: str) -> Lineage | None:
        """The claim behind an item, with its status, its evidence and its earlier values."""
        found = self._stored(_scope(namespace, key))
        return self.ledger.show(found[0].claim) if found else None

    def erase(self, namespace: Namespace, key: str, reason: str) -> None:
        """Destroys every value that the key has ever had, even a deleted one."""
        scope = _scope(namespace, key)
        versions = self.ledger.list(scope=scope) + self.ledger.list(scope=scope, status="retracted")
        for claim in {version.claim for version in versions}:
            self.ledger.erase(claim, reason)

    def __repr__(self) -> str:
        return f"HoloStore({self.ledger!r})"

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            found = self._stored(_scope(op.namespace, op.key))
            return found[0].item if found and found[0].status != "unapproved" else None
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            return _in_memory(self._stored(None)).batch([op])[0]
        if isinstance(op, PutOp):
            return None
        raise TypeError(f"{type(op).__name__} is not an operation of a store")

    def _search(self, op: SearchOp) -> list[SearchItem]:
        """The matches of the query, best first, and then the rest in the order they were put."""
        scope = "/".join(map(_label, op.namespace_prefix)) or None
        found = [stored for stored in self._stored(scope) if stored.status in USABLE]
        if op.filter:
            passing = _in_memory(found).search((), filter=op.filter, limit=len(found))
            keys = {(item.namespace, item.key) for item in passing}
            found = [stored for stored in found if (stored.item.namespace, stored.item.key) in keys]
        if not found:
            return []
        scores = self._scores(op.query, scope, found, op.offset + op.limit) if op.query else {}
        found.sort(key=lambda stored: -scores.get(stored.claim, 0))
        return [
            SearchItem(
                item.namespace,
                item.key,
                item.value,
                item.created_at,
                item.updated_at,
                scores.get(claim),
            )
            for item, claim, _ in found[op.offset : op.offset + op.limit]
        ]

    def _scores(
        self, query: str, scope: str | None, among: list[_Stored], wanted: int
    ) -> dict[str, float]:
        """1 / rank, for at least the `wanted` best matches `among` these, if there are so many."""
        claims, limit = {stored.claim for stored in among}, max(wanted, 1)
        while True:
            hits = self.ledger._native.search(query, scope, limit)["hits"]
            ranked = [hit["claim"] for hit in hits if hit["claim"] in claims]
            if len(ranked) >= min(wanted, len(claims)) or len(hits) < limit:
                return {claim: 1 / rank for rank, claim in enumerate(ranked, 1)}
            limit *= 4

    def _stored(self, scope: str | None) -> list[_Stored]:
        """The items within `scope`. Where copies of the ledger each made a key, the later counts."""
        claims = {claim["scope"]: claim for claim in self.ledger._native.items(scope)}
        return [stored for claim in claims.values() if (stored := _as_item(claim))]


def _in_memory(found: list[_Stored]) -> InMemoryStore:
    """LangGraph's own store then applies filters and lists namespaces, by its own rules."""
    store = InMemoryStore()
    store.batch(PutOp(item.namespace, item.key, item.value) for item, _, _ in found)
    return store


def _as_item(claim: dict[str, Any]) -> _Stored | None:
    *labels, last = claim["scope"].split("/")
    if not last.startswith(_KEY_MARK):
        return None
    item = Item(
        namespace=tuple(map(unquote, labels)),
        key=unquote(last.removeprefix(_KEY_MARK)),
        value=_value(claim["text"]),
        created_at=datetime.fromisoformat(claim["created"]),
        updated_at=datetime.fromisoformat(claim["updated"]),
    )
    return _Stored(item, claim["claim"], claim["status"])


def _scope(namespace: Namespace, key: str) -> str:
    return "/".join([*map(_label, namespace), _KEY_MARK + _label(key)])


def _label(text: str) -> str:
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0], safe=""), text)


def _text(value: Mapping[str, Any]) -> str:
    return json.dumps(dict(value), ensure_ascii=False, allow_nan=False)


def _value(text: str) -> dict[str, Any]:
    """A person may have corrected an item into plain words."""
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    return value if isinstance(value, dict) else {"text": text}
