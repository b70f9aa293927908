"""The ledger's operations, and that they agree with the command."""

import dataclasses
import os
import pickle
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args
from unittest import mock

import holo_invariant
from holo_invariant import EnvironmentFailure, InputError, Ledger, RefusedError, check

from project import PORT, TOKEN, ProjectTest


class Operations(ProjectTest):
    def test_a_claim_goes_stale_and_is_corrected(self):
        claim = self.ledger.remember(PORT, scope="api")
        self.assertEqual((claim.status, claim.auto_cited), ("holds", ["config.toml#server.port"]))
        self.assertTrue(self.ledger.remember(PORT, scope="api").duplicate)
        self.set_port(9090)
        stale = self.ledger.show(claim.id[:8])
        self.assertEqual((stale.citations[0].was, stale.citations[0].now), ("8080", "9090"))
        self.assertEqual([claim.id for claim in self.ledger.resume().recheck], [claim.id])

        fixed = self.ledger.correct(claim, "The API listens on port 9090", reason="moved")
        self.assertEqual((fixed.status, fixed.claim, fixed.scope), ("holds", claim.id, "api"))
        kinds = [entry.kind for entry in self.ledger.show(claim).history]
        self.assertEqual(kinds, ["claim", "correction"])
        self.assertEqual([hit.id for hit in self.ledger.search("port 8080").hits], [fixed.id])
        self.assertEqual([old.id for old in self.ledger.list(status="superseded")], [claim.id])
        self.assertEqual(self.ledger.list(scope="web"), [])
        self.assertIn("port 9090", str(self.ledger.resume()))

    def test_claims_are_confirmed_pinned_contradicted_and_withdrawn(self):
        one = self.ledger.remember("The config is short", cite="config.toml")
        two = self.ledger.remember("The config has one table", cite=[self.work / "config.toml"])
        self.set_port(1)
        self.assertEqual(len(self.ledger.list(status="stale", file="config.toml")), 2)
        confirmed = self.ledger.confirm(one, two.id)
        self.assertEqual([claim.status for claim in confirmed.claims], ["holds", "holds"])
        self.assertIsNone(self.ledger.confirm(self.ledger.list(status="stale")))
        self.assertTrue(self.ledger.pin(one).pinned)
        self.assertFalse(self.ledger.pin(one, remove=True).pinned)
        self.assertEqual(self.ledger.contradict(one, two).status, "conflicted")
        self.assertEqual(self.ledger.retract(two, "it has more").status, "retracted")
        self.assertIsNone(self.ledger.erase(one, "asked to").text)
        self.assertEqual(self.ledger.list(), [])
        self.assertEqual(self.ledger.health().claims["erased"], 1)

    def test_each_kind_of_evidence(self):
        self.commit("app.py", "def start(port):\n    return port\n")
        base = self.ledger.remember("Base")
        for evidence, kind in [
            ({"cite": "config.toml", "quote": "port = 8080"}, "quote"),
            ({"cite": "app.py::start", "signature": True}, "signature"),
            ({"exists": Path("app.py")}, "exists"),
            ({"absent": ("gone.py",)}, "absent"),
            ({"env": "os"}, "env"),
            ({"check": "true", "watch": "*.py"}, "check"),
        ]:
            claim = self.ledger.remember(f"By {kind}", depends=base, **evidence)
            self.assertEqual([citation.kind for citation in claim.citations], [kind])
            self.assertEqual(claim.depends, [base.id])
        self.assertEqual(self.ledger.recheck(claim).not_allowed, ["true"])
        self.holo("allow", "true")
        self.assertEqual(self.ledger.recheck(claim).ran, ["true"])
        self.assertEqual(self.ledger.remember(PORT, no_cite=True).citations, [])

    def test_an_expiry_in_each_form(self):
        soon = datetime.now(UTC) + timedelta(days=2)
        for form in [timedelta(days=2), "2d", soon, soon.astimezone().replace(tzinfo=None)]:
            claim = self.ledger.remember(f"Until {form!r}", expires=form)
            self.assertAlmostEqual(claim.expires, soon, delta=timedelta(hours=1))
        self.assertIsNone(self.ledger.confirm(claim, expires="never").expires)

    def test_questions_and_handoffs(self):
        question = self.ledger.ask("Who owns the API?")
        self.assertEqual(self.ledger.questions(), [question])
        self.assertEqual(self.ledger.answer(question, "The web team").status, "answered")
        self.assertEqual(self.ledger.questions(), [])

        self.ledger.remember(PORT)
        file = self.home / "handoff.json"
        handoff = self.ledger.handoff("Move the API", done="Read it", out=file)
        self.assertEqual(self.ledger.show(handoff).done, ["Read it"])
        self.assertTrue(self.ledger.resume(file).gate)
        self.set_port(9090)
        gate = self.ledger.resume(handoff).gate
        self.assertFalse(gate)
        self.assertEqual(
            [(change.was, change.now) for change in gate.changes], [("holds", "stale")]
        )
        successor = self.ledger.resume(str(file), reopen=True).handoff
        self.assertEqual(self.ledger.close_handoff(successor).status, "closed")

    def test_check_needs_no_store(self):
        self.commit("Makefile", "lint:\n\ttrue\n")
        self.commit("CLAUDE.md", "Run `make lint` first.\n")
        self.assertTrue(check(self.work))
        self.commit("Makefile", "tidy:\n\ttrue\n")
        self.git("clone", "--quiet", ".", "../clone")
        found = check(self.home / "clone")
        self.assertFalse(found)
        self.assertEqual(
            [(line.file, line.term) for line in found.findings], [("CLAUDE.md", "lint")]
        )
        self.assertFalse(check(self.home / "clone/CLAUDE.md"))
        self.assertTrue(check(self.home / "clone", since="HEAD"))
        self.assertEqual(len(self.ledger.check(fix=True).fixed), 1)
        self.assertEqual((self.work / "CLAUDE.md").read_text(), "Run `make tidy` first.\n")


class Places(ProjectTest):
    def test_a_change_of_directory_moves_nothing(self):
        (self.work / "docs").mkdir()
        with chdir(self.work):
            ledger = Ledger.create("docs", store="../elsewhere")
        claim = ledger.remember("It is short", cite="../config.toml")
        self.assertEqual((claim.status, ledger.root), ("holds", self.work))
        self.assertEqual(
            Ledger.open(self.work, store=self.home / "elsewhere").list()[0].id, claim.id
        )
        self.assertEqual(self.ledger.list(), [])

    def test_the_environment_names_the_store_as_for_the_command(self):
        with mock.patch.dict(os.environ, HOLO_STORE=str(self.home / "named")):
            ledger = Ledger.create(self.work)
            ledger.remember(PORT)
            self.assertEqual(len(self.holo("list")["claims"]), 1)
        self.set_port(1)
        self.assertEqual(len(pickle.loads(pickle.dumps(ledger)).check().claims), 1)

    def test_a_server_in_place_of_a_path_is_refused_unquoted(self):
        url = "postgres://app:" + "hunter2@127.0.0.1:1/main"
        for call in [
            lambda: Ledger.create(url),
            lambda: Ledger.create(store=Path(url)),
            lambda: Ledger.create(store="host=127.0.0.1 password=" + "hunter2"),
            lambda: holo_invariant.verify(url),
        ]:
            with chdir(self.work), self.raises(InputError, "invalid_url") as caught:
                call()
            self.assertNotIn("hunter2", str(caught.exception))
        self.assertEqual(self.git("status", "--short"), "")

    def test_only_create_makes_a_store(self):
        with self.raises(InputError, "no_store"):
            Ledger.open(self.home)
        self.assertEqual(Ledger.create("~/new/memory").store, str(self.home / "new/memory/.holo"))


class Refusals(ProjectTest):
    def test_bad_input_names_its_cause(self):
        for code, call in [
            ("unknown_id", lambda: self.ledger.show("ffff")),
            ("empty", lambda: self.ledger.remember(" ")),
            ("too_large", lambda: self.ledger.remember("a " * 40_000)),
            ("outside_workspace", lambda: self.ledger.remember("x", cite="../.gitconfig")),
            ("usage", lambda: self.ledger.remember("x", scope="a//b")),
            ("usage", lambda: self.ledger.remember("x", expires="soon")),
            ("usage", lambda: self.ledger.remember("x", env="weather")),
            ("usage", lambda: self.ledger.remember("x", quote="port")),
            ("usage", lambda: self.ledger.list(status="fine")),
            ("no_workspace", lambda: check(self.home / "typo")),
            ("not_a_handoff", lambda: self.ledger.resume("the API")),
            ("usage", lambda: self.ledger.resume(reopen=True)),
            ("invalid_url", lambda: Ledger.open(self.work, store="https://example.com")),
        ]:
            with self.subTest(code), self.raises(InputError, code):
                call()
        with self.raises(InputError, "citation_not_found") as caught:
            self.ledger.remember("x", cite="config.toml#server.prot")
        self.assertIn("config.toml#server.port", caught.exception.near)
        self.assertRaisesRegex(TypeError, "cites", self.ledger.remember, "x", cites="a")
        self.assertEqual(self.ledger.verify().entries, 0)

    def test_an_overtaken_correction_says_what_stands(self):
        old = self.ledger.remember("Deploys are on Monday")
        new = self.ledger.correct(old, "Deploys are on Tuesday", "moved")
        with self.raises(RefusedError, "not_current") as caught:
            self.ledger.correct(old, "Deploys are on Friday", "moved")
        copy = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((copy.current.id, copy.hint), (new.id, caught.exception.hint))

    def test_a_damaged_store_is_no_fault_of_the_caller(self):
        self.ledger.remember(PORT)
        for segment in Path(self.ledger.store, "log").iterdir():
            segment.write_bytes(b"")
        self.assertFalse(self.ledger.verify())
        with self.raises(holo_invariant.HoloError, "damaged"):
            self.ledger.remember("More")
        with self.raises(EnvironmentFailure, "io"):
            Ledger.create(self.work, store=self.work / "config.toml/store")

    def test_credentials_are_screened_with_no_way_around(self):
        with self.raises(InputError, "credential") as caught:
            self.ledger.remember(f"The token is {TOKEN}")
        self.assertNotIn(TOKEN, str(caught.exception))
        self.assertRaises(TypeError, self.ledger.remember, TOKEN, allow_credential=True)

    def test_a_guard_set_later_turns_a_write_into_a_proposal(self):
        claim = self.ledger.remember("Deploys are on Monday")
        key = self.make_key()
        self.holo("guard", "add", "correct")
        with self.raises(RefusedError, "proposed") as caught:
            self.ledger.correct(claim, "Deploys are on Friday", "moved")
        self.assertEqual(self.ledger.show(claim).id, claim.id)
        self.holo("proposal", "approve", caught.exception.proposals[0].id, "--key", key)
        self.assertEqual(self.ledger.show(claim).text, "Deploys are on Friday")


class Replies(ProjectTest):
    def assert_same(self, reply, json, place="reply"):
        """Every field of the command's JSON is an attribute with the same value."""
        if dataclasses.is_dataclass(reply):
            for name, value in json.items():
                self.assert_same(getattr(reply, name), value, f"{place}.{name}")
        elif isinstance(reply, list):
            for ours, theirs in zip(reply, json, strict=True):
                self.assert_same(ours, theirs, place)
        elif isinstance(reply, datetime):
            self.assertEqual(reply, datetime.fromisoformat(json), place)
        else:
            self.assertEqual(reply, json, place)

    def test_they_have_the_fields_of_the_command(self):
        self.commit("CLAUDE.md", "The port in config.toml is 8080.\n")
        base = self.ledger.remember("Base", expires="9d", scope="a/b", private=True)
        port = self.ledger.remember(PORT)
        self.ledger.correct(self.ledger.remember("Old", depends=port), "New", "why")
        self.ledger.confirm(base)
        self.ledger.contradict(self.ledger.remember("Tabs"), self.ledger.remember("Spaces"))
        question, handoff = self.ledger.ask("Why?"), self.ledger.handoff("Go", next="On")
        self.set_port(9090)
        self.make_key()
        self.holo("guard", "add", "retract")
        with self.raises(RefusedError, "proposed") as caught:
            self.ledger.retract(port, "gone")

        for shown in [*self.ledger.list(), question, handoff, *caught.exception.proposals]:
            self.assert_same(self.ledger.show(shown), self.holo("show", shown.id))
        self.assert_same(self.ledger.list().claims, self.holo("list")["claims"])
        self.assert_same(self.ledger.remember("Tabs"), self.holo("remember", "Tabs"))
        self.assert_same(self.ledger.resume(handoff), self.holo("resume", handoff.id))
        self.assert_same(self.ledger.check(), self.holo("check"))
        self.assert_same(self.ledger.verify(), self.holo("verify"))
        self.assert_same(self.ledger.health(), self.holo("health"))
        for name, value in self.holo("search", "port").items():
            self.assert_same(getattr(self.ledger.search("port"), name), value)

    def test_every_status_is_in_the_type(self):
        with self.assertRaises(InputError) as caught:
            self.ledger.list(status="?")
        listed = caught.exception.message.split("one of")[1].replace("`", "").split(",")
        self.assertCountEqual(map(str.strip, listed), get_args(holo_invariant.Status))

    def test_they_are_values(self):
        first, second = self.ledger.remember(PORT), self.ledger.list()[0]
        self.assertNotEqual(first, self.ledger.remember("Another"))
        self.assertEqual({first, pickle.loads(pickle.dumps(first))}, {second})
        self.assertRaises(dataclasses.FrozenInstanceError, setattr, first, "status", "stale")

    def test_stored_text_stays_text_in_a_notebook_and_a_terminal(self):
        claim = self.ledger.remember("<img src=x> \x1b[2J\nfor $5", cite="config.toml")
        self.set_port(1)
        ledger = self.ledger
        for shown in [
            claim,
            ledger.show(claim),
            ledger.list(),
            ledger.resume(),
            ledger.check(),
            ledger,
        ]:
            self.assertIn("&lt;img src=x&gt;", shown._repr_html_())
            self.assertNotIn("\x1b", str(shown) + repr(shown))
        self.assertEqual(repr(claim), f"<Remembered {claim.id[:8]} holds {claim.text!r}>")
