"""Run the formatters, linters and the type checker."""

import json
import re
from pathlib import Path

from .steps import BUILD, JOBS, LLVM, PYTHON, ROOT, announce, output_of, run, select


def check(only: str) -> None:
    listed = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard")
    files = select(only, (name for name in listed.splitlines() if (ROOT / name).is_file()))
    cpp = [name for name in files if name.endswith((".cpp", ".h", ".asc"))]
    python = [name for name in files if name.endswith(".py")]
    typed = [name for name in python if not name.startswith("test/")]

    if cpp:
        announce("clang-format")
        run(LLVM / "bin" / "clang-format", "--dry-run", "--Werror", *cpp)
    if python:
        announce("flake8")
        run(PYTHON, "-m", "flake8", *python)
    if typed:
        announce("mypy")
        run(PYTHON, "-m", "mypy", "--cache-dir", BUILD / "mypy", "--scripts-are-modules", *typed)

    commands = json.loads((BUILD / "compile_commands.json").read_text())
    compiled = {Path(command["file"]) for command in commands}
    units = [re.escape(str(ROOT / name)) for name in cpp if ROOT / name in compiled]
    if units:
        announce("clang-tidy")
        run(PYTHON, LLVM / "bin" / "run-clang-tidy", "-quiet", "-j", JOBS, "-p", BUILD,
            "-clang-tidy-binary", LLVM / "bin" / "clang-tidy", *units)
