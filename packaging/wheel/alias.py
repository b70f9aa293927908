"""The command `holo-invariant`, which is what `uvx holo-invariant` looks for.

It hands over to the `holo` beside it, since a wheel cannot hold a link and a copy is large.
"""

import os
import sys


def main() -> None:
    folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    holo = os.path.join(folder, "holo.exe" if sys.platform == "win32" else "holo")
    try:
        hand_over([holo, *sys.argv[1:]])
    except OSError as error:
        print(f"error: cannot start {holo}: {error.strerror}", file=sys.stderr)
        print("hint: install holo-invariant again", file=sys.stderr)
        sys.exit(3)


def hand_over(command: list[str]) -> None:
    if sys.platform == "win32":
        import signal
        import subprocess

        # Windows cannot replace a process. Its console sends Ctrl-C to holo as well.
        signal.signal(signal.SIGINT, lambda _signal, _frame: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
