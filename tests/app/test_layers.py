"""What import-linter cannot see: the store is also reachable as an attribute of the wiring."""

import ast
from pathlib import Path

import app.interfaces

FOR_USE_CASES = {"store", "engine", "searcher", "workers", "interactive_workers", "upload_workers"}


def test_interfaces_go_through_use_cases():
    files = list(Path(app.interfaces.__file__).parent.rglob("*.py"))
    reached = [
        f"{file.name}:{node.lineno}: {ast.unparse(node)}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Attribute) and node.attr in FOR_USE_CASES
    ]
    assert len(files) > 30 and reached == []
