"""Turns the arguments that Python callers give into the plain values that the native part takes."""

import os
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Literal, Protocol, TypeAlias, TypedDict

from .errors import InputError

# A URL, even after `Path` has folded its slashes, or PostgreSQL's other way to name a server.
_SERVER = re.compile(r"[a-z][a-z+]+:[/\\]|(.*\s)?(host|dbname|password)=")


class Identified(Protocol):
    @property
    def id(self) -> str: ...


StrPath: TypeAlias = str | os.PathLike[str]
Id: TypeAlias = str | Identified
EnvFact: TypeAlias = Literal["os", "arch", "host", "branch"]


class Evidence(TypedDict, total=False):
    """The keyword arguments that give a claim's evidence. Each list may be a single value.

    Paths start from the directory that the ledger was opened in.
    """

    cite: StrPath | Iterable[StrPath]
    """What must stay unchanged: `path`, `path:10-14`, `path::Type.method` or `path#a.b[0]`."""
    quote: str | Iterable[str]
    """Cite only these words of the file in `cite`."""
    signature: bool
    """Cite only the signatures of the definitions in `cite`."""
    exists: StrPath | Iterable[StrPath]
    absent: StrPath | Iterable[StrPath]
    env: EnvFact | Iterable[EnvFact]
    check: str | Iterable[str]
    """Commands that must exit 0. They run only after a person's `holo allow`."""
    watch: str | Iterable[str]
    """Globs of the files that those commands depend on."""
    depends: Id | Iterable[Id]
    expires: date | timedelta | str | None
    """Also text, such as `30d`, `2027-01-31` or `never`."""
    no_cite: bool
    """Cite neither what the text names, nor what an earlier version cited."""


def evidence_fields(given: Evidence) -> dict[str, object]:
    if unknown := given.keys() - Evidence.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {
        "cite": texts(given.get("cite")),
        "quote": texts(given.get("quote")),
        "signature": bool(given.get("signature")),
        "exists": texts(given.get("exists")),
        "absent": texts(given.get("absent")),
        "env": texts(given.get("env")),
        "check": texts(given.get("check")),
        "watch": texts(given.get("watch")),
        "depends": ids(given.get("depends")),
        "expires": _expiry(given.get("expires")),
        "no_cite": bool(given.get("no_cite")),
    }


def texts(given: StrPath | Iterable[StrPath] | None) -> list[str]:
    """A string is one text, although Python would iterate over its characters."""
    if isinstance(given, str | os.PathLike):
        return [os.fspath(given)]
    return [] if given is None else [os.fspath(text) for text in given]


def id_of(given: Id) -> str:
    found = getattr(given, "id", given)
    if not isinstance(found, str):
        raise TypeError(f"expected an id, or something that has one, not {type(given).__name__}")
    return found


def ids(given: Id | Iterable[Id] | None) -> list[str]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [id_of(one) for one in given]
    return [] if given is None else [id_of(given)]


def absolute(path: StrPath) -> Path:
    """No shell has expanded a `~`, and the current directory may change."""
    # It may hold a password, which must become no folder's name and no error's text.
    if _SERVER.match(os.fspath(path)):
        hint = 'to use a database, pass its URL as a string: store="postgres://..."'
        raise InputError("invalid_url", "a server was named where a path is needed", hint)
    return Path(path).expanduser().absolute()


def existing(path: StrPath) -> Path:
    if not (found := absolute(path)).exists():
        raise InputError("no_workspace", f"{found} does not exist", "check the path")
    return found


def store_name(store: StrPath | None) -> str | None:
    if store is None or (isinstance(store, str) and "://" in store):
        return store
    return str(absolute(store))


def _expiry(when: date | timedelta | str | None) -> str | None:
    if isinstance(when, timedelta):
        when = datetime.now(UTC) + when
    if isinstance(when, datetime):
        return when.astimezone(UTC).isoformat()
    return None if when is None else str(when)
