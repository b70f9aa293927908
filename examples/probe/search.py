"""holo's search as a model: a query in, and out a score for each note, 1 / its rank or else 0.

Usage: search.py NOTES. It remembers each line of NOTES in a scratch store.
HOLO names the binary, if that is not `holo` on the PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def holo(scratch: str, *args: str, stdin: str = "") -> str:
    command = [os.environ.get("HOLO", "holo"), "--json", "-C", scratch, "--store", "store", *args]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", check=True
    ).stdout


def scores(scratch: str, notes: list[str], query: str) -> list[float]:
    hits = json.loads(holo(scratch, "search", "--limit=10", "--", query))["hits"]
    by_text = {hit["text"]: 1 / rank for rank, hit in enumerate(hits, 1)}
    return [by_text.get(note, 0) for note in notes]


def main() -> None:
    notes = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        holo(scratch, "init")
        holo(
            scratch,
            "import",
            "-",
            stdin="".join(json.dumps({"text": note}) + "\n" for note in notes),
        )
        for line in sys.stdin:
            print(json.dumps(scores(scratch, notes, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
