"""The manual's examples run, and the stubs are true."""

import re
import subprocess
import sys

from project import ROOT, ProjectTest


class Manual(ProjectTest):
    def test_the_guides_examples_run_in_order(self):
        guide = ROOT / "docs/guide/python.md"
        examples = re.findall(r"```python\n(.*?)```", guide.read_text(), re.DOTALL)
        self.assertTrue(examples)
        (self.home / "example.py").write_text("\n".join(examples))
        run = subprocess.run(
            [sys.executable, self.home / "example.py"],
            cwd=self.work,
            capture_output=True,
            check=False,
        )
        self.assertEqual(run.returncode, 0, run.stderr.decode())

    def test_the_stubs_match_the_module_and_the_types_match_langgraphs(self):
        for check in [
            ["mypy.stubtest", "holo_invariant._native"],
            ["mypy", "--strict", ROOT / "crates/python/python"],
        ]:
            run = subprocess.run(
                [sys.executable, "-m", *check], cwd=self.home, capture_output=True, check=False
            )
            self.assertEqual(run.returncode, 0, run.stdout.decode() + run.stderr.decode())
