"""Checks ledgers, seals, receipts and permits from their bytes alone.

It needs no git, no index and no configuration, writes nothing, and trusts only the keys that it is
given. A file is named by its path, or given as bytes.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from . import _native
from ._arguments import StrPath, absolute
from ._decoding import decode
from .errors import InputError
from .replies import Permit, Receipt, Verified

File: TypeAlias = StrPath | bytes

# From a project that has a store, and from a store. The project may have a `log/` of its own.
_LOG_PLACES = (".git/holo/log", ".holo/log", "log")
_WHERE = "name the store's directory, which is `Ledger.open().store`"


def verify(
    log: StrPath | Mapping[str, bytes] = ".",
    *,
    seal: File | None = None,
    keys: File | Iterable[File] = (),
) -> Verified:
    """Checks every byte and link of a log: a store's directory, or its `.jsonl` files by name.

    A log that was cut short, or rewritten whole, is still sound. Only a `seal`, with its signer's
    `.pub` file among `keys`, exposes that.
    """
    files = sorted(log.items()) if isinstance(log, Mapping) else _segments(absolute(log))
    if seal is None and keys:
        raise InputError("usage", "keys= checks nothing without a seal", "pass seal= too")
    sealed = None if seal is None else _read(seal)
    verified = decode(Verified, _native.verify_log(files, sealed, _read_all(keys)))
    if verified.ok and not verified.entries:
        raise InputError("no_store", "there is no entry to verify", _WHERE)
    return verified


def verify_receipt(receipt: File) -> Receipt:
    """Recomputes all that a receipt derives, and raises `RefusedError` if anything differs."""
    return decode(Receipt, _native.verify_receipt(_read(receipt)))


def verify_permit(permit: File, *, keys: File | Iterable[File]) -> Permit:
    """What one of `keys` signed, or else `RefusedError`. It may have expired, or been used."""
    return decode(Permit, _native.verify_permit(_read(permit), _read_all(keys)))


def _segments(dir: Path) -> list[tuple[str, bytes]]:
    places = [*(dir / place for place in _LOG_PLACES), *([dir] if dir.name == "log" else [])]
    if not (log := next(filter(Path.is_dir, places), None)):
        raise InputError("no_store", f"there is no store in {dir}", _WHERE)
    return [(path.name, path.read_bytes()) for path in sorted(log.glob("*.jsonl"))]


def _read(file: File) -> bytes:
    return file if isinstance(file, bytes) else absolute(file).read_bytes()


def _read_all(files: File | Iterable[File]) -> list[bytes]:
    if isinstance(files, str | bytes | os.PathLike):
        return [_read(files)]
    return [_read(file) for file in files]
