"""Prints the public names and signatures of the package in a folder, without importing it."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path


def declarations(node: ast.stmt, owner: str = "") -> Iterator[tuple[str, str]]:
    """Yields a name and the rest of its line, for a statement and for the members of a class."""
    match node:
        case ast.FunctionDef():
            marks = "".join(f" @{ast.unparse(mark)}" for mark in node.decorator_list)
            yield owner + node.name, f"({ast.unparse(node.args)}) -> {ast.unparse(node.returns or ast.Constant(None))}{marks}"
        case ast.ClassDef():
            yield node.name, f" class({', '.join(map(ast.unparse, node.bases))})"
            for member in node.body:
                yield from declarations(member, node.name + ".")
        case ast.AnnAssign(target=ast.Name(id=name)):
            yield owner + name, ast.unparse(node).removeprefix(name)
        case ast.Assign(targets=[ast.Name(id=name)]):
            yield owner + name, f" = {ast.unparse(node.value)}"


found = [pair for path in Path(sys.argv[1]).glob("*.py") for node in ast.parse(path.read_bytes()).body for pair in declarations(node)]
public = ast.literal_eval(dict(found)["__all__"].removeprefix(" = "))
for name, rest in found:
    owner, _, member = name.partition(".")
    if owner in public and (not member.startswith("_") or member.endswith("__")):
        print(name + rest)
