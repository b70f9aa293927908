"""Keeps results on disk as JSON, so that an interrupted run can resume."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


def cached(file: Path, compute: Callable[[], Any]) -> Any:
    if not file.exists():
        partial = file.with_suffix(".partial")
        partial.write_text(json.dumps(compute()))
        partial.replace(file)
    return json.loads(file.read_text())
