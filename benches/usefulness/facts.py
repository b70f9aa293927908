"""The questions, and the check of their proofs against git."""

import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class BenchmarkError(Exception):
    """A failure that is reported without a traceback."""


@dataclass(frozen=True)
class Answer:
    """The true answer at one commit. `file` exists there and holds `text`."""

    spellings: tuple[str, ...]
    file: str
    text: str


@dataclass(frozen=True)
class Fact:
    kind: str
    note: str
    question: str
    old: Answer
    new: Answer

    @property
    def changed(self) -> bool:
        return self.old.spellings != self.new.spellings


@dataclass(frozen=True)
class Repository:
    name: str
    old_commit: str
    new_commit: str
    facts: tuple[Fact, ...]


def load(questions: Path) -> list[Repository]:
    tables = tomllib.loads(questions.read_text(encoding="utf-8"))["repository"]
    return [
        Repository(
            table["name"],
            table["old_commit"],
            table["new_commit"],
            tuple(parse_fact(fact) for fact in table["fact"]),
        )
        for table in tables
    ]


def find_clone(repository: Repository, clones: Path) -> Path:
    """Finds the folder whose name starts with `OWNER+NAME`, or else clones it from GitHub."""
    folder = repository.name.replace("/", "+")
    if found := sorted(clones.glob(f"{folder}*")):
        return found[0]
    clones.mkdir(parents=True, exist_ok=True)
    git(clones, "clone", "--no-checkout", f"https://github.com/{repository.name}", folder)
    return clones / folder


def check_proofs(repository: Repository, clone: Path) -> None:
    """Each proof must hold at its own commit and, if the fact changed, fail at the other."""
    old, new = repository.old_commit, repository.new_commit
    git(clone, "merge-base", "--is-ancestor", old, new)
    for fact in repository.facts:
        expected = [(fact.old, old, True), (fact.new, new, True)]
        if fact.changed:
            expected += [(fact.old, new, False), (fact.new, old, False)]
        for answer, commit, should_hold in expected:
            if holds(answer, clone, commit) != should_hold:
                raise BenchmarkError(
                    f"{repository.name}: {fact.question} The proof of {answer.spellings[0]} in "
                    f"{answer.file} {'fails' if should_hold else 'also holds'} at {commit[:8]}"
                )


def git(folder: Path, *arguments: str) -> str:
    result = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    if result.returncode != 0:
        cause = result.stderr.decode(errors="replace").strip()
        raise BenchmarkError(f"`git {' '.join(arguments)}` failed in {folder}: {cause}")
    return result.stdout.decode(errors="replace")


def holds(answer: Answer, clone: Path, commit: str) -> bool:
    if not git(clone, "ls-tree", commit, "--", answer.file):
        return False
    return answer.text in git(clone, "show", f"{commit}:{answer.file}")


def parse_fact(table: dict[str, Any]) -> Fact:
    old = parse_answer(table["old"])
    new = parse_answer(table["new"]) if "new" in table else old
    return Fact(table["kind"], table["note"], table["question"], old, new)


def parse_answer(table: dict[str, Any]) -> Answer:
    return Answer(tuple(table["spellings"]), table["file"], table.get("text", ""))
