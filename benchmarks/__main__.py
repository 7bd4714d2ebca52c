"""`python -m benchmarks` lists the benchmarks, and `python -m benchmarks NAME ...` runs one."""

import ast
import os
import re
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
GROUPS = ("reading", "figures", "answering", "speed", "reliability")


def scripts() -> dict[str, Path]:
    files = (file for group in GROUPS for file in sorted((FOLDER / group).glob("*.py")))
    return {file.stem: file for file in files if '== "__main__"' in file.read_text()}


def description(file: Path) -> str:
    return ast.get_docstring(ast.parse(file.read_text())) or ""


def listing() -> str:
    lines = ["python -m benchmarks NAME [ARGUMENTS]; `NAME --help` says what it takes."]
    for group in GROUPS:
        lines.append(f"\n{group}: {description(FOLDER / group / '__init__.py')}")
        for name, file in scripts().items():
            if file.parent.name == group:
                summary = re.split(r": `python|\n", description(file))[0].rstrip(".")
                lines.append(f"  {name:<21}{summary}.")
    return "\n".join(lines)


def main(name: str = "--help", *arguments: str) -> int:
    if (file := scripts().get(name)) is None:
        print(listing())
        return 0 if name in ("-h", "--help") else 2
    if "--help" in arguments and "argparse" not in file.read_text():
        print(description(file))
        return 0
    module = f"benchmarks.{file.parent.name}.{name}"
    return os.execv(sys.executable, [sys.executable, "-m", module, *arguments])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
