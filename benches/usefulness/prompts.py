"""What the model reads under each condition."""

import hashlib
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cache import cached
from facts import BenchmarkError, Fact, Repository, git

SYSTEM = (
    "You answer a developer's questions about the current state of their repository. "
    "Reply with only the value, name or path that was asked for. "
    'If you do not know, reply "I don\'t know".'
)


def without_memory(repository: Repository) -> list[str]:
    return [prompt(repository, fact) for fact in repository.facts]


def with_notes(repository: Repository) -> list[str]:
    notes = "\n".join(f"- {fact.note}" for fact in repository.facts)
    return [prompt(repository, fact, f"Project notes:\n{notes}") for fact in repository.facts]


def with_holo(repository: Repository, clone: Path, program: Path, cache: Path) -> list[str]:
    """Every new store has new ids, so a run can only resume from the prompts that it saved."""
    inputs = program.read_bytes() + Path(__file__).read_bytes() + repr(repository).encode()
    saved = cache / f"prompts-{hashlib.sha256(inputs).hexdigest()}.json"
    prompts: list[str] = cached(saved, lambda: run_sessions(repository, clone, program))
    return prompts


def run_sessions(repository: Repository, clone: Path, program: Path) -> list[str]:
    """Records the notes at the old commit, then starts a session per question at the new one."""
    with TemporaryDirectory() as scratch:
        project = Path(scratch) / repository.name.split("/")[1]
        git(clone, "clone", "--shared", "--no-checkout", ".", str(project))
        git(project, "checkout", "-B", "main", repository.old_commit)
        holo = Holo(program, project, Path(scratch))
        holo.run("init")
        for fact in repository.facts:
            holo.run("remember", fact.note)
        git(project, "checkout", "-B", "main", repository.new_commit)

        prompts = []
        for number, fact in enumerate(repository.facts):
            session = f"question-{number}"
            packet = holo.hook("session-start", session, "SessionStart", source="startup")
            if not packet:
                raise BenchmarkError(f"{repository.name}: `holo hook session-start` gave no packet")
            notice = holo.hook("prompt", session, "UserPromptSubmit", prompt=fact.question)
            prompts.append(prompt(repository, fact, packet, notice))
        return prompts


def prompt(repository: Repository, fact: Fact, *context: str) -> str:
    """The question comes last, so that the server reads a repository's context only once."""
    parts = [f"Repository: {repository.name}", *context, f"Question: {fact.question}"]
    return "\n\n".join(part.strip() for part in parts if part)


@dataclass(frozen=True)
class Holo:
    """Runs holo in `project`, away from the user's own settings and stores."""

    program: Path
    project: Path
    scratch: Path

    def run(self, *arguments: str, stdin: str = "") -> str:
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("HOLO_")
        }
        environment["HOLO_CONFIG_DIR"] = str(self.scratch / "holo-config")
        environment["HOLO_DATA_DIR"] = str(self.scratch / "holo-data")
        result = subprocess.run(
            [self.program, *arguments],
            cwd=self.project,
            env=environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if result.returncode != 0:
            raise BenchmarkError(f"`holo {' '.join(arguments)}` failed: {result.stderr.strip()}")
        return result.stdout

    def hook(self, name: str, session: str, event: str, **fields: str) -> str:
        """Returns the text that a client would add to the model's context."""
        request = {"session_id": session, "cwd": str(self.project), "hook_event_name": event}
        output = self.run("hook", name, stdin=json.dumps(request | fields))
        if not output.strip():
            return ""
        return str(json.loads(output)["hookSpecificOutput"]["additionalContext"])
