"""The offline verifier, on what the command wrote and signed."""

import shutil
from pathlib import Path

from holo_invariant import InputError, RefusedError, verify, verify_permit, verify_receipt

from project import PORT, ROOT, ProjectTest

RECEIPTS = ROOT / "fixtures/files-1/receipts"


class Verifier(ProjectTest):
    def setUp(self):
        super().setUp()
        self.ledger.remember(PORT)
        self.ledger.remember("Deploys are on Monday")
        self.log = shutil.copytree(Path(self.ledger.store, "log"), self.home / "copy/log")
        (self.segment,) = self.log.iterdir()

    def test_a_log_is_found_and_nothing_is_written(self):
        for log in [
            self.work,
            self.log,
            self.log.parent,
            {self.segment.name: self.segment.read_bytes()},
        ]:
            self.assertEqual((verify(log).status, verify(log).entries), ("ok", 2))
        self.assertEqual(list(self.log.parent.iterdir()), [self.log])
        for nothing in [self.home, {}, {"notes.txt": b"no entry"}]:
            with self.raises(InputError, "no_store"):
                verify(nothing)

    def test_an_edit_is_found(self):
        self.segment.write_bytes(self.segment.read_bytes().replace(b"Monday", b"Friday"))
        found = verify(self.log)
        self.assertFalse(found)
        self.assertEqual((found.problems[0].line, found.problems[0].code), (2, "body_mismatch"))

    def test_a_seal_exposes_a_cut(self):
        key, seal = self.make_key(), self.home / "seal.json"
        self.holo("seal", "--key", key, "--out", seal)
        sealed = verify(self.log, seal=seal, keys=f"{key}.pub")
        self.assertEqual((sealed.status, sealed.seal["head"]), ("ok", sealed.head))
        self.assertTrue(verify(self.log, seal=seal.read_text().encode("utf-16"), keys=f"{key}.pub"))

        def problems(**options):
            return [problem.code for problem in verify(self.log, seal=seal, **options).problems]

        self.assertEqual(problems(), ["unknown_key"])
        self.assertEqual(problems(keys=[f"{self.make_key('other')}.pub"]), ["unknown_key"])
        self.segment.write_bytes(self.segment.read_bytes().splitlines(keepends=True)[0])
        self.assertTrue(verify(self.log))
        self.assertEqual(problems(keys=[f"{key}.pub"]), ["seal_mismatch"])

    def test_a_permit_needs_its_key(self):
        key, permit = self.make_key(), self.home / "permit.json"
        self.holo("permit", "issue", "--key", key, "--ttl", "10m", "--out", permit, "--", "true")
        self.assertEqual(verify_permit(permit, keys=f"{key}.pub").uses, 1)
        with self.raises(RefusedError, "unknown_key"):
            verify_permit(permit, keys=[])
        with self.raises(InputError, "invalid_key") as caught:
            verify_permit(permit, keys=key)
        self.assertNotIn(key.read_text().splitlines()[1], str(caught.exception))

    def test_a_receipt_is_recomputed(self):
        receipts = sorted(RECEIPTS.glob("*.json"))
        self.assertTrue(receipts)
        for path in receipts:
            receipt = verify_receipt(path)
            with self.assertRaises(RefusedError):
                verify_receipt(path.read_bytes().replace(receipt.id.encode(), b"0" * 64))
