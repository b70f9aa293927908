"""Remembers each line of JSON, and answers with the seconds that took: EXTENSION DIR."""

import json
import sys
from importlib.machinery import ExtensionFileLoader
from importlib.util import module_from_spec, spec_from_loader
from time import perf_counter

NATIVE = "holo_invariant._native"


def main(extension: str, directory: str) -> None:
    # The package's sources are on the path, and its extension is wherever cargo built it.
    spec = spec_from_loader(NATIVE, loader := ExtensionFileLoader(NATIVE, extension))
    assert spec
    sys.modules[NATIVE] = module_from_spec(spec)
    loader.exec_module(sys.modules[NATIVE])
    from holo_invariant import Ledger

    ledger = Ledger.create(directory)
    for text in map(json.loads, sys.stdin):
        start = perf_counter()
        ledger.remember(text)
        print(perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
