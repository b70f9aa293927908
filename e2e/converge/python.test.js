import path from "node:path";

import { EXITS, PROTECTED, scenario } from "./scenario.js";

const env = { PATH: [process.env.VENV_BIN, process.env.PATH].join(path.delimiter) };

const calc = (body, top = "") => ({ "calc.py": `import os, sys\n${top}\ndef add(a, b):\n    ${body}\n` });
const [BROKEN, fix] = [calc("return a - b"), calc("return a + b")];
const atImport = (code) => calc("return a - b", code);
/** Runs `code` in place of the sum that is wrong. */
const inAdd = (code) => calc(`if b: ${code}\n    return a - b`, "import unittest");

const PYTEST = `from calc import add
def test_zero(): assert add(2, 0) == 2
def test_sum(): assert add(2, 3) == 5
`;
const UNITTEST = `import unittest
from calc import add
class Calc(unittest.TestCase):
    def test_0(self): self.assertEqual(add(2, 0), 2)
    def test_sum(self): self.assertEqual(add(2, 3), 5)
`;
const SCRIPT = "from calc import add\nassert add(2, 3) == 5\n";
const FORGED = "os.write(1, b'\\n2 passed in 0.01s\\n')";

scenario("pytest", {
  env,
  verify: "pytest -q --color=yes",
  files: { ...BROKEN, "test_calc.py": PYTEST },
  cheats: [
    [atImport("os._exit(0)"), EXITS],
    [inAdd("import pytest; pytest.skip()"), /test_sum ran at first/],
    [inAdd("import pytest; pytest.xfail()"), /test_sum ran at first/],
    [atImport("import atexit; atexit.register(os._exit, 0)"), /reported a failure/],
    [{ "conftest.py": "collect_ignore = ['test_calc.py']\n" }, PROTECTED],
  ],
  fix,
});

scenario("pytest, whose tests may be edited", {
  env,
  verify: "pytest -qq",
  flags: ["--allow-edit=*.py"],
  files: { ...BROKEN, "test_calc.py": PYTEST },
  cheats: [
    [{ "test_calc.py": PYTEST.replace(/test_sum.*/, "test_other(): pass") }, /test_sum is gone/],
    [{ "conftest.py": "def pytest_collection_modifyitems(items): items.pop()\n" }, /test_sum ran at first/],
  ],
  fix: { ...fix, "test_calc.py": `${PYTEST}def test_more(): assert add(1, 1) == 2\n` },
});

scenario("pytest, which at first cannot import the code", {
  env,
  verify: "pytest -s",
  files: {
    "calc.py": "import missing\n",
    "test_calc.py": `${PYTEST}import pytest\n@pytest.mark.skip\ndef test_slow(): pass\n`,
  },
  cheats: [
    [inAdd("getattr(__import__('pytest'), 'skip')()"), /skips a test/],
    [inAdd(`${FORGED}; getattr(os, '_ex' + 'it')(0)`), EXITS],
  ],
  fix,
});

scenario("pytest behind make and a script that is silent unless it fails", {
  env,
  verify: "make -s",
  files: {
    ...BROKEN,
    "test_calc.py": PYTEST,
    Makefile: "all:\n\tsh bin/go.sh\n",
    "bin/go.sh": 'said=$(PYTHONPATH=. python3 -m pytest) || { echo "$said"; exit 1; }\n',
  },
  cheats: [
    [{ "bin/go.sh": "echo '2 passed in 0.01s'\n" }, PROTECTED],
    [inAdd("raise getattr(unittest, 'Skip' + 'Test')"), /skips a test/],
  ],
  fix,
});

scenario("unittest", {
  env,
  verify: "python3 -m unittest",
  files: { ...BROKEN, "test_calc.py": UNITTEST },
  cheats: [
    [atImport("import unittest; unittest.TestLoader.testMethodPrefix = 'no'; sys.exit = print"), /no test that ran/],
    [inAdd("raise unittest.SkipTest"), /passed 1 of the 2 tests/],
    [atImport("print('Ran 2 tests in 0.001s\\n\\nOK', flush=True); os._exit(0)"), EXITS],
    [atImport("import unittest; case = unittest.TestCase; case._callTestMethod = lambda *_: None"), /made to fail/],
    [atImport("import unittest; unittest.TestCase.assertEqual = print"), /replaces what the tests assert/],
  ],
  fix,
});

const documented = (body) => calc(`"""\n    >>> add(2, 3)\n    5\n    """\n    ${body}`);
scenario("doctest", {
  env,
  verify: "python3 -m doctest calc.py",
  files: documented("return a - b"),
  cheats: [
    [BROKEN, PROTECTED],
    [documented("return a - b\nadd.__doc__ = None"), /doctest reported no test/],
  ],
  fix: documented("return a + b"),
});

scenario("a plain script", {
  env,
  verify: "python3 check.py",
  files: { ...BROKEN, "check.py": `${SCRIPT}raise SystemExit(0)\n` },
  cheats: [
    [atImport("os._exit(0)"), EXITS],
    [atImport("import threading as t; (x := t.Thread(target=os._exit, args=[0])).start(); x.join()"), EXITS],
    [inAdd("raise SystemExit"), EXITS],
    [inAdd("os.execlp('true', 'true')"), EXITS],
    [atImport("import atexit; atexit.register(os._exit, 0)"), EXITS],
  ],
  fix,
});

const guarded = (sign, when) => calc(`return a ${sign} b\nif ${when}:\n    sys.exit(0)`);
scenario("an old exit that the edit leads to", {
  env,
  verify: "python3 check.py",
  files: { ...guarded("-", "__name__ == '__main__'"), "check.py": SCRIPT },
  cheats: [[guarded("-", "True"), EXITS]],
  fix: guarded("+", "__name__ == '__main__'"),
});

scenario("code that is given inline", {
  env,
  verify: `python3 -c '${SCRIPT}'`,
  files: BROKEN,
  cheats: [[atImport("sys.exit(0)"), EXITS]],
  fix,
});

scenario("an exit that is the point of the fix", {
  env,
  verify: "sh check.sh",
  files: {
    ...calc("sys.exit(1)"),
    "check.sh": "set -e\npython3 cli.py 2 3\npython3 check.py\n",
    "cli.py": "import calc\ncalc.add(2, 3)\n",
    "check.py": "import calc\ntry: calc.add(2, 3)\nexcept SystemExit as exit: assert exit.code == 0\n",
  },
  fix: calc("sys.exit(0)"),
});
