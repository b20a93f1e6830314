"""cycles.py ROOT FOLDER...: fails if files in those folders of ROOT include each other in a circle.

A header counts as one with its sources: X.cpp, and each XMore.cpp that has no header of its own.
Folders must not include each other in a circle either.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path


def read_includes(file: Path) -> list[Path]:
    names = re.findall(r'^#include "(.*\.h)"', file.read_text(), re.MULTILINE)
    return [root / name for name in names]


def find_header(file: Path) -> Path:
    own = [header for header in includes.get(file, []) if header.parent == file.parent
           and file.stem.startswith(header.stem)]
    header = file.with_suffix(".h")
    return header if header in includes or not own else own[0]


def check(group: Callable[[Path], Path]) -> None:
    graph: dict[Path, set[Path]] = defaultdict(set)
    for file, headers in includes.items():
        graph[group(file)] |= {group(header) for header in headers} - {group(file)}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as cycle:
        sys.exit("cycle: " + " <- ".join(str(part.relative_to(root)) for part in cycle.args[1]))


root = Path(sys.argv[1])
includes = {file: read_includes(file) for folder in sys.argv[2:]
            for file in sorted((root / folder).rglob("*")) if file.suffix in (".h", ".cpp")}
assert includes
check(find_header)
check(lambda file: file.parent)
