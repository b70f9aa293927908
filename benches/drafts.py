"""Prints what `holo review` advises about the notes that real commits made stale.

Each repository's history is cut into equal spans. Its Markdown is imported at the start of a span,
and reviewed at the end. One line of JSON is printed for each stale note, to be labelled.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

# Instruction files anywhere, and the manual. A change log is about the past.
NOTES = re.compile(
    r"(.*/)?(AGENTS|CLAUDE)\.md|(README|CONTRIBUTING)\.md|docs/(?!change)[^/]*\.md", re.IGNORECASE
)
MAX_FILES = 12


def run(clone: Path, *command: str | Path, check: bool = True) -> str:
    env = {**os.environ, "HOLO_STORE": "", "HOLO_CONFIG_DIR": str(clone.parent / "config")}
    done = subprocess.run(command, cwd=clone, env=env, check=check, capture_output=True)
    return done.stdout.decode()


def reviewed(holo: Path, repository: Path, old: str, new: str) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        run(Path(scratch), "git", "clone", "--shared", "--no-checkout", repository, clone)
        run(clone, "git", "checkout", "-B", "measured", old)
        run(clone, holo, "init")
        files = filter(NOTES.fullmatch, run(clone, "git", "ls-files").splitlines())
        for file in sorted(files, key=lambda file: file.startswith("docs/"))[:MAX_FILES]:
            # holo refuses a file that is empty or shows a credential.
            run(clone, holo, "import", "--from", "markdown", file, check=False)
        run(clone, "git", "reset", "--hard", new)
        for group in json.loads(run(clone, holo, "review", "--json"))["groups"]:
            for claim in group["claims"]:
                if claim["status"] == "stale":
                    yield {key: claim[key] for key in ("text", "changes", "advice")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("holo", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--spans", type=int, default=8)
    args = parser.parse_args()
    for repository in map(Path.resolve, args.repositories):
        commits = run(repository, "git", "rev-list", "--first-parent", "--reverse", "HEAD").split()
        ends = [commits[(len(commits) - 1) * n // args.spans] for n in range(args.spans + 1)]
        seen = set()
        for old, new in pairwise(ends):
            for note in reviewed(args.holo.resolve(), repository, old, new):
                # A note that nobody mended is stale again in the next span.
                change = (note["text"], *((each["was"], each["now"]) for each in note["changes"]))
                if change not in seen:
                    seen.add(change)
                    print(
                        json.dumps({"repository": str(repository), "old": old, "new": new, **note})
                    )


if __name__ == "__main__":
    main()
