"""Lists the definitions of each Python file in a folder, by the standard library's parser.

Usage: python3 python.py FOLDER. Prints a JSON object. It shares no code with holo-syntax.
"""

from __future__ import annotations

import ast
import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

Definitions = dict[str, list[str]]
"""For each qualified name in a file, the tree of each definition of it, in order."""

INERT_DECORATORS = {
    "dataclass",
    "deprecated",
    "final",
    "override",
    "runtime_checkable",
    "total_ordering",
}


class WithoutDocumentation(ast.NodeTransformer):
    """Drops docstrings, other strings that stand alone, and the `u` of `u"..."`."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        value = node.value
        if isinstance(value, ast.Constant) and isinstance(value.value, (str, bytes)):
            return None
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(node.value)


def assigned(node: ast.AST) -> list[str]:
    """The plain names that an assignment binds."""
    if isinstance(node, ast.Assign):
        targets: list[ast.AST] = list(node.targets)
    elif isinstance(node, (ast.AnnAssign, ast.AugAssign)):
        targets = [node.target]
    else:
        return []
    names = (name for target in targets for name in ast.walk(target))
    return [n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def effective(decorators: list[ast.expr]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each decorator with its name, less those that leave what is written as it is."""
    for decorator in decorators:
        name = decorator.func if isinstance(decorator, ast.Call) else decorator
        path = ast.unparse(name).split(".")
        if path[0] != "attr" and path[-1] not in INERT_DECORATORS:
            yield decorator, name


def branch(node: ast.AST, field: str) -> str:
    """What decides whether the statements in this field of `node` run."""
    if isinstance(node, ast.ClassDef):
        return "".join(ast.dump(whole) for whole, _ in effective(node.decorator_list))
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return "".join(ast.dump(name) for _, name in effective(node.decorator_list))
    if isinstance(node, ast.Module):
        return ""
    head = (
        child
        for child in ast.iter_child_nodes(node)
        if not isinstance(child, (ast.stmt, ast.excepthandler, ast.match_case))
    )
    return type(node).__name__ + field + "".join(map(ast.dump, head))


def walk(scope: ast.AST, prefix: str, local: bool, around: str) -> Iterator[tuple[str, str]]:
    """Functions and classes at any depth, and variables that are not a function's own.

    Each comes with its tree, after the conditions and decorators that are around it.
    """
    for field, children in ast.iter_fields(scope):
        if not isinstance(children, list):
            continue
        inner = around + branch(scope, field)
        for node in children:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                yield prefix + node.name, inner + ast.dump(node)
                is_function = not isinstance(node, ast.ClassDef)
                yield from walk(node, f"{prefix}{node.name}.", is_function, inner)
            elif isinstance(node, (ast.stmt, ast.excepthandler, ast.match_case)):
                if not local:
                    yield from ((prefix + name, inner + ast.dump(node)) for name in assigned(node))
                yield from walk(node, prefix, local, inner)


def read(root: Path) -> dict[str, Definitions | None]:
    """Every Python file under `root`; None for one that does not parse."""
    files: dict[str, Definitions | None] = {}
    for path in sorted(root.rglob("*.py")):
        if path.is_symlink() or not path.is_file():
            continue
        definitions: Definitions = {}
        try:
            module = WithoutDocumentation().visit(ast.parse(path.read_bytes()))
            for name, tree in walk(module, "", local=False, around=""):
                definitions.setdefault(name, []).append(tree)
        except (SyntaxError, ValueError, RecursionError):
            files[path.relative_to(root).as_posix()] = None
        else:
            files[path.relative_to(root).as_posix()] = definitions
    return files


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    json.dump(read(Path(sys.argv[1])), sys.stdout)
