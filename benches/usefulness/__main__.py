"""Asks a model about facts that changed: with no memory, with outdated notes, and with holo.

docs/research/usefulness.md gives the method. Tables go to standard output, and each reply to
standard error.
"""

import argparse
import signal
import sys
from contextlib import closing
from pathlib import Path

import facts
import prompts
import report
from facts import BenchmarkError, Repository
from model import Model
from scoring import score


def main() -> None:
    options = parse_options()
    options.cache.mkdir(parents=True, exist_ok=True)
    clones = {}
    for repository in facts.load(options.questions):
        clones[repository] = facts.find_clone(repository, options.clones)
        facts.check_proofs(repository, clones[repository])

    conditions = {
        report.NO_MEMORY: {repository: prompts.without_memory(repository) for repository in clones},
        report.NOTES: {repository: prompts.with_notes(repository) for repository in clones},
    }
    if options.holo:
        conditions[report.HOLO] = {
            repository: prompts.with_holo(repository, clone, options.holo.resolve(), options.cache)
            for repository, clone in clones.items()
        }
    with closing(Model(options.server, options.model, options.cache)) as model:
        results = {name: ask_all(model, name, texts) for name, texts in conditions.items()}
    print(report.markdown(results))


def ask_all(
    model: Model, condition: str, texts: dict[Repository, list[str]]
) -> list[report.Result]:
    results = []
    for repository, repository_texts in texts.items():
        for fact, text in zip(repository.facts, repository_texts, strict=True):
            reply = model.ask(prompts.SYSTEM, text)
            outcome = score(fact, reply.text)
            results.append(report.Result(repository.name, fact, outcome, reply.prompt_tokens))
            row = [condition, repository.name, fact.question, repr(reply.text), outcome.value]
            print(*row, sep="\t", file=sys.stderr)
    return results


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="usefulness", description=__doc__)
    folder = Path(__file__).resolve().parent
    work = folder.parents[1] / "target" / "usefulness"
    parser.add_argument("--model", type=Path, required=True, help="the model, as a GGUF file")
    parser.add_argument("--holo", type=Path, help="the binary; without it, holo is left out")
    parser.add_argument("--server", default="llama-server", help="llama.cpp's server program")
    parser.add_argument("--questions", type=Path, default=folder / "questions.toml")
    parser.add_argument("--clones", type=Path, default=work / "clones", help="the repositories")
    parser.add_argument("--cache", type=Path, default=work / "cache", help="prompts and replies")
    return parser.parse_args()


if __name__ == "__main__":
    # Exiting by exception stops the server too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("error: terminated"))
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
