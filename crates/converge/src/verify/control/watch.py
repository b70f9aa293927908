"""Logs each time that a line added by a model ends this process with success, or skips a test."""

from __future__ import annotations

import dis
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

SKIPS = {"Skipped", "XFailed", "SkipTest", "Exit"}


def watch(added: dict[str, list[int]], log: str) -> None:
    if hasattr(sys, "holo_watches"):
        return
    vars(sys)["holo_watches"] = True
    pid = os.getpid()
    outermost = [frame for frame, _ in traceback.walk_stack(sys._getframe())][-1]
    raised: list[Any] = []

    def edited(frame: FrameType) -> str:
        return frame.f_code.co_filename.partition("edited:")[2]

    def report(act: str, file: str) -> None:
        program = getattr(sys.modules["__main__"], "__file__", "")
        program = os.path.realpath(program) if os.path.isfile(program) else None
        with open(log, "a") as out:
            print(json.dumps({"act": act, "file": file, "program": program}), file=out)

    def blame(act: str, stack: Iterable[tuple[FrameType, int]]) -> None:
        for frame, line in stack:
            # An edit can also lead to an old exit, and none belongs in an import.
            is_import = act == "exit" and edited(frame) and frame.f_code.co_name == "<module>"
            if is_import or line in added.get(edited(frame), ()):
                return report(act, edited(frame))

    def watched(leave: Callable[..., Any]) -> Callable[..., Any]:
        def leave_watched(*args: Any, **named: Any) -> Any:
            caller = sys._getframe().f_back
            # A forked worker always ends this way.
            if os.getpid() == pid and not (args and isinstance(args[0], int) and args[0]):
                if caller and caller.f_globals.get("__name__") != "threading":
                    blame("exit", traceback.walk_stack(caller))
                else:  # It was handed to `atexit` or to a thread after the watch began.
                    report("exit", ", ".join(added))
            return leave(*args, **named)

        return leave_watched

    def trace(frame: FrameType, event: str, arg: Any) -> Any:
        if event == "exception":
            if SKIPS & {kind.__name__ for kind in arg[0].__mro__}:
                blame("skip", traceback.walk_tb(arg[2]))
            if frame is outermost:
                raised[:] = arg
        elif event == "return" and frame is outermost and raised:
            _, error, stack = raised
            was_caught = dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
            if isinstance(error, SystemExit) and not error.code and not was_caught:
                blame("exit", traceback.walk_tb(stack))
        frame.f_trace_lines = False
        return trace if frame is outermost or edited(frame) else None

    for name in ("_exit", "execv", "execve"):
        vars(os)[name] = vars(sys.modules[os.name])[name] = watched(getattr(os, name))
    outermost.f_trace = trace
    sys.settrace(trace)
