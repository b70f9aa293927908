"""holosim's `HoloChain`, on the same files and under the same lock."""

import json
import warnings
from typing import Any

from . import _native
from ._arguments import StrPath, absolute


class ChainWarning(UserWarning):
    """A chain verifies, yet something in it is suspect."""


class HoloChain:
    """A chain file of holosim's. `holo import` brings one into a `Ledger`."""

    def __init__(self, file_path: StrPath = "holo_memory.jsonl") -> None:
        self.file_path = absolute(file_path)

    def append(self, content: object, compress: bool = False) -> dict[str, Any]:
        """Verifies the chain, adds an entry durably, and returns the entry as it is stored."""
        is_json = isinstance(content, dict | list)
        text = json.dumps(content, ensure_ascii=False) if is_json else str(content)
        return _document(*_native.chain_append(self.file_path, text, compress))

    def health(self) -> dict[str, Any]:
        """Verifies the chain, and gives its size and age."""
        return _document(*_native.chain_health(self.file_path))

    def __repr__(self) -> str:
        return f"HoloChain({str(self.file_path)!r})"


def _document(text: str, suspect: list[str]) -> dict[str, Any]:
    for warning in suspect:
        warnings.warn(warning, ChainWarning, stacklevel=3)
    document: dict[str, Any] = json.loads(text)
    return document
