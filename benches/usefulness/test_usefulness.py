"""Tests of the scoring, the intervals and the proofs. They need git, but no model."""

import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import facts
import report
from facts import Answer, BenchmarkError, Fact, Repository, git
from scoring import Outcome, score, spellings_in


def fact(old: str, new: str) -> Fact:
    return Fact("config", "", "Which?", Answer((old,), "a", old), Answer((new,), "a", new))


class Scoring(unittest.TestCase):
    def test_replies(self) -> None:
        for old, new, reply, expected in [
            ("1.2", "1.3", "It is v1.3.", Outcome.RIGHT),
            ("1.2", "1.3", "1.2, but I am not sure", Outcome.STALE),
            ("1.2", "1.3", "It was 1.2 and is now 1.3", Outcome.BOTH),
            ("1.2", "1.3", "I don't know.", Outcome.UNKNOWN),
            ("1.2", "1.3", "1.30, 11.3, 0.1.3 or 1.3.1", Outcome.OTHER),
            ("100", "10", "10MB", Outcome.RIGHT),
            ("100", "10", "100 MB", Outcome.STALE),
            ("npm", "pnpm", "PNPM", Outcome.RIGHT),
            ("*.json", "**/*.json", "`**/*.json`", Outcome.RIGHT),
            ("get_file", "get_files", "get_file()", Outcome.STALE),
            ("80", "80", "80", Outcome.RIGHT),
            ("80", "80", "8080", Outcome.OTHER),
        ]:
            with self.subTest(reply):
                self.assertIs(score(fact(old, new), reply), expected)

    def test_a_note_gives_the_old_answer_and_a_question_gives_none(self) -> None:
        for repository in facts.load(Path(__file__).with_name("questions.toml")):
            for asked in repository.facts:
                with self.subTest(asked.question):
                    expected = Outcome.STALE if asked.changed else Outcome.RIGHT
                    self.assertIs(score(asked, asked.note), expected)
                    spellings = asked.old.spellings + asked.new.spellings
                    self.assertEqual(spellings_in(asked.question, spellings), set())
                    for spelling in asked.new.spellings:
                        self.assertIs(score(asked, spelling), Outcome.RIGHT)


class Intervals(unittest.TestCase):
    def test_wilson(self) -> None:
        self.assertEqual([round(end, 3) for end in report.wilson(50, 100)], [0.404, 0.596])
        self.assertEqual([round(end, 3) for end in report.wilson(0, 10)], [0, 0.278])

    def test_the_bootstrap_keeps_groups_whole(self) -> None:
        self.assertEqual(report.bootstrap([[0, 1], [1, 0]]), (0.5, 0.5))
        self.assertEqual(report.bootstrap([[0] * 50, [1] * 50]), (0, 1))


class Proofs(unittest.TestCase):
    def test_a_proof_must_tell_the_commits_apart(self) -> None:
        clone = Path(self.enterContext(TemporaryDirectory()))
        git(clone, "init")
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        commits = []
        for text in ["kept before", "kept after"]:
            (clone / "a").write_text(text)
            git(clone, "add", "a")
            git(clone, *identity, "commit", "--no-gpg-sign", "--message", text)
            commits.append(git(clone, "rev-parse", "HEAD").strip())

        def check(old: str, new: str) -> None:
            facts.check_proofs(Repository("a/b", commits[0], commits[1], (fact(old, new),)), clone)

        check("before", "after")
        check("kept", "kept")
        self.assertRaisesRegex(BenchmarkError, "fails", check, "before", "before")
        self.assertRaisesRegex(BenchmarkError, "also holds", check, "kept", "after")
