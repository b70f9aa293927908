"""A scratch repository with a store and a trusted key, cut off from the machine's own settings."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

HOLO = os.environ["HOLO"]


class HoloTest(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.work = self.home / "work"
        self.work.mkdir()
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "HOLO_CONFIG_DIR": str(self.home / "holo"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.enterContext(mock.patch.dict(os.environ, environment, clear=True))
        (self.home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n")
        (self.work / ".gitignore").write_text("*\n")
        self.git("init", "--quiet")
        self.git("commit", "--quiet", "--allow-empty", "--message=Start")
        self.holo("init")
        self.holo("key", "new", "../holo/key", "--no-passphrase")
        self.holo("trust", "add", "../holo/key.pub")

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.work, text=True).strip()

    def holo(self, *args: str | Path, input: str = "", exit: int = 0) -> Any:
        command = [HOLO, "--json", *args]
        run = subprocess.run(
            command, cwd=self.work, input=input, text=True, capture_output=True, check=False
        )
        self.assertEqual(run.returncode, exit, run.stdout + run.stderr)
        return json.loads(run.stdout)

    def refusal(self, *args: str | Path, input: str = "") -> str:
        return str(self.holo(*args, input=input, exit=1)["error"]["code"])
