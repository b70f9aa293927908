"""Measures how often search and the prompt hook find the right claim, and prints a table."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from uuid import uuid4

HERE = Path(__file__).parent


@dataclass
class Question:
    text: str
    answers: set[str]


@dataclass
class Store:
    holo: Path
    root: Path

    def run(self, *args: str, stdin: str = "") -> str:
        env = {**os.environ, "HOLO_STORE": "", "HOLO_CONFIG_DIR": str(self.root / "config")}
        command = [str(self.holo), "-C", str(self.root), *args]
        return subprocess.check_output(command, input=stdin, env=env, encoding="utf-8")

    def recall(self, questions: list[Question], depth: int) -> list[float]:
        """For each question, the share of its answers among the first hits. One server takes all."""
        client = {"name": "measure", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        calls = [("initialize", hello)] + [
            ("tools/call", {"name": "search", "arguments": {"query": asked.text, "limit": depth}})
            for asked in questions
        ]
        lines = [
            json.dumps({"jsonrpc": "2.0", "id": n, "method": method, "params": params}) + "\n"
            for n, (method, params) in enumerate(calls)
        ]
        replies = map(json.loads, self.run("mcp", stdin="".join(lines)).split("\n")[:-1])
        results = {reply["id"]: reply["result"] for reply in replies}
        shares = []
        for n, asked in enumerate(questions, 1):
            found = {plain(hit["text"]) for hit in results[n]["structuredContent"]["hits"]}
            shares.append(mean(plain(answer) in found for answer in asked.answers))
        return shares

    def offered(self, prompt: str) -> list[str]:
        """The claims that the prompt hook gives to a new session."""
        call = json.dumps({"session_id": str(uuid4()), "prompt": prompt})
        reply = self.run("hook", "prompt", stdin=call)
        notice = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
        return re.findall(r'^- \[.*?\] "(.*)"$', notice, re.MULTILINE)


@contextmanager
def store_of(holo: Path, texts: list[str], semantic: bool) -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as root:
        store = Store(holo, Path(root))
        store.run("init")
        claims = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        store.run("import", "-", "--from=bulk", "--no-cite", "--allow-credential", stdin=claims)
        if semantic:
            store.run("index", "--semantic")
        yield store


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def lines_of(name: str) -> list[str]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def on_facts(holo: Path, semantic: bool) -> dict[str, str]:
    rows = [[cell.strip() for cell in line.split("|")] for line in lines_of("facts.txt")]
    paraphrases = [Question(row[1], {row[0]}) for row in rows if len(row) > 1 and row[1]]
    requests = {row[2]: row[0] for row in rows if len(row) > 2}
    unrelated = lines_of("unrelated.txt")
    with store_of(holo, [row[0] for row in rows], semantic) as store:
        recall = mean(store.recall(paraphrases, 5))
        offers = {request: store.offered(request) for request in requests}
        interrupted = sum(bool(store.offered(prompt)) for prompt in unrelated)
    served = sum(fact in offers[request] for request, fact in requests.items())
    others = sum(map(len, offers.values())) - served
    return {
        f"Recall@5 on {len(paraphrases)} paraphrases": f"{recall:.3f}",
        f"Of {len(requests)} requests, those that get their fact": str(served),
        "Other facts that those get, in all": str(others),
        f"Of {len(unrelated)} unrelated prompts, those that get any": str(interrupted),
    }


def on_locomo(holo: Path, data: Path, semantic: bool) -> dict[str, str]:
    shares = []
    for sample in json.loads(data.read_text(encoding="utf-8")):
        talk = sample["conversation"]
        sessions = [talk.get(f"session_{n}", []) for n in range(1, len(talk))]
        turns = {
            turn["dia_id"]: f"{turn['speaker']}: {turn['text']}"
            for session in sessions
            for turn in session
        }
        questions = []
        for item in sample["qa"]:
            named = re.findall(r"D\d+:\d+", " ".join(item["evidence"]))
            answers = {turns[name] for name in named if name in turns}
            # The fifth category has questions that the conversation does not answer.
            if answers and item["category"] < 5:
                questions.append(Question(item["question"], answers))
        with store_of(holo, list(turns.values()), semantic) as store:
            shares += store.recall(questions, 10)
    return {f"Recall@10 on {len(shares):,} LoCoMo questions": f"{mean(shares):.3f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("holo", type=Path, help="the binary to measure")
    parser.add_argument("--locomo", type=Path, help="locomo10.json")
    args = parser.parse_args()
    holo = args.holo.resolve()
    by_words, by_meaning = (
        (on_locomo(holo, args.locomo, semantic) if args.locomo else {}) | on_facts(holo, semantic)
        for semantic in (False, True)
    )
    print("| | By words | By words and meaning |\n|---|--:|--:|")
    for name, figure in by_words.items():
        print(f"| {name} | {figure} | {by_meaning[name]} |")


if __name__ == "__main__":
    main()
