"""holosim's quick start."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

from holo_invariant import ChainWarning, HoloChain, InputError, RefusedError

from project import TOKEN, ProjectTest


class Chain(ProjectTest):
    def setUp(self):
        super().setUp()
        self.path = self.home / "memory/chain.jsonl"
        self.chain = HoloChain(str(self.path))

    def test_it_writes_holosims_format(self):
        contents = ["Grüße 🙂", {"b": 1.0, "a": ["é"]}, 42, None]
        entries = [self.chain.append(content) for content in contents]
        stored = ["Grüße 🙂", '{"b": 1.0, "a": ["é"]}', "42", "None"]
        self.assertEqual([entry["content"] for entry in entries], stored)
        previous = "0" * 64
        for entry, line in zip(entries, self.path.read_text().splitlines(), strict=True):
            self.assertEqual(line, json.dumps(entry, ensure_ascii=False))
            hashed = {name: entry[name] for name in ("content", "idx", "timestamp")}
            preimage = previous + json.dumps(hashed, separators=(",", ":"))
            previous = hashlib.sha256(preimage.encode()).hexdigest()
            self.assertEqual(entry["hash"], previous)

    def test_it_shares_a_chain_with_the_command_and_with_threads(self):
        self.assertEqual(self.chain.append("long " * 99, compress=True)["type"], "compressed")
        self.assertEqual(self.chain.append("long " * 99)["type"], "plain")
        self.holo("--file", self.path, "append", "x", "--reviewer=r", "--approval-reference=a")
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(self.chain.append, range(12)))
        health = self.chain.health()
        self.assertEqual((health["total_entries"], health["recommendation"]), (15, "Healthy"))
        self.assertEqual(health, self.holo("--file", self.path, "health"))

    def test_damage_is_refused_or_warned_of(self):
        with self.raises(InputError, "unreadable_input"):
            self.chain.health()
        self.chain.append("one")
        self.path.write_text(self.path.read_text().rstrip())
        self.assertWarns(ChainWarning, self.chain.health)
        self.assertEqual(self.chain.append("two")["idx"], 2)
        self.path.write_text(self.path.read_text().replace("one", "uno"))
        for call in [self.chain.health, lambda: self.chain.append("three")]:
            with self.raises(RefusedError, "broken_chain"):
                call()

    def test_what_would_do_harm_is_not_appended(self):
        first = self.chain.append("one")
        correction = {"_holo_record_type": "holo_correction", "version": 1, "corrects_idx": 1}
        with self.raises(InputError, "wrong_shape"):
            self.chain.append(correction)
        with self.raises(InputError, "credential"):
            self.chain.append({"token": TOKEN})
        rest = {"corrects_hash": first["hash"], "reason": "typo", "replacement": "One"}
        self.assertEqual(self.chain.append(correction | rest)["idx"], 2)
