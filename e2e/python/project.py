"""A scratch repository with a store, cut off from the machine's own settings."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from holo_invariant import HoloError, Ledger

HOLO = os.environ["HOLO"]
ROOT = Path(__file__).parents[2]
PORT = "The API listens on port 8080"
# In two parts, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "q7Zk3VbN0xW8yTf2LmRa5CdE9uHs1JgP4oXi"


class ProjectTest(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.work = self.home / "work"
        self.work.mkdir()
        kept = {
            name: os.environ[name] for name in ("HOLO", "PATH", "PYTHONPATH") if name in os.environ
        }
        own = {"HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1"}
        self.enterContext(mock.patch.dict(os.environ, kept | own, clear=True))
        (self.home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n")
        self.git("init", "--quiet")
        self.set_port(8080)
        self.ledger = Ledger.create(self.work)

    def set_port(self, port: int) -> None:
        self.commit("config.toml", f"[server]\nport = {port}\n")

    def commit(self, name: str, content: str) -> None:
        (self.work / name).write_text(content)
        self.git("add", name)
        self.git("commit", "--quiet", f"--message=Edit {name}")

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.work, text=True).strip()

    def holo(self, *args: str | Path) -> Any:
        """The command's JSON, whether it says yes or no."""
        command = [HOLO, "--json", *args]
        run = subprocess.run(command, cwd=self.work, text=True, capture_output=True, check=False)
        self.assertIn(run.returncode, (0, 1), run.stdout + run.stderr)
        return json.loads(run.stdout)

    def make_key(self, name: str = "key") -> Path:
        key = self.home / name
        self.holo("key", "new", key, "--no-passphrase")
        self.holo("trust", "add", f"{key}.pub")
        return key

    @contextmanager
    def raises(self, kind: type[HoloError], code: str) -> Iterator[Any]:
        with self.assertRaises(kind) as caught:
            yield caught
        self.assertEqual(caught.exception.code, code)
        self.assertIn(f"hint: {caught.exception.hint}", str(caught.exception))
