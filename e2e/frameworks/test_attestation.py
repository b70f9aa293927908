"""Verifiers that share no code with holo accept its attestation, and refuse an altered one."""

import base64
import hashlib
import json
from typing import Any

from cryptography.hazmat.primitives.serialization import load_ssh_public_key
from google.protobuf import json_format
from in_toto_attestation.predicates.provenance.v1.provenance_pb2 import Provenance
from in_toto_attestation.v1 import statement_pb2
from in_toto_attestation.v1.statement import Statement
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import SSlibKey

from support import HoloTest


class Attestation(HoloTest):
    def setUp(self) -> None:
        super().setUp()
        self.git("remote", "add", "origin", "git@example.com:team/app.git")
        reply = self.holo("attest", "app.tar", "--", "git", "archive", "--output=app.tar", "HEAD")
        public = load_ssh_public_key((self.home / "holo" / "key.pub").read_bytes())
        self.key = SSlibKey.from_crypto(public, keyid=reply["signer"]["id"])

    def open(self, **changes: Any) -> bytes:
        fields = json.loads((self.work / "app.tar.intoto.jsonl").read_text())
        envelope = Envelope.from_dict(fields | changes)
        envelope.verify([self.key], 1)
        self.assertEqual(envelope.payload_type, "application/vnd.in-toto+json")
        return bytes(envelope.payload)

    def test_it_is_a_statement_of_slsa_provenance(self) -> None:
        payload = self.open()
        statement = json_format.Parse(payload, statement_pb2.Statement())
        Statement.copy_from_pb(statement).validate()
        digest = hashlib.sha256((self.work / "app.tar").read_bytes()).hexdigest()
        self.assertEqual(statement.subject[0].digest["sha256"], digest)

        provenance = json_format.ParseDict(json.loads(payload)["predicate"], Provenance())
        source = provenance.build_definition.resolved_dependencies[0]
        self.assertEqual(source.uri, "git+ssh://example.com/team/app.git")
        self.assertEqual(source.digest["gitCommit"], self.git("rev-parse", "HEAD"))

    def test_the_signature_covers_the_payload_and_its_type(self) -> None:
        payload = base64.b64encode(self.open().replace(b"app.tar", b"app.zip")).decode()
        for change in ({"payload": payload}, {"payloadType": "application/json"}):
            with self.assertRaises(VerificationError):
                self.open(**change)
