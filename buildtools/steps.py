"""Where things are, and how a step is announced and run."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "msdebug"
LLVM = Path("/usr/lib/llvm-22")
# LLDB embeds the distribution's Python, which need not be the first on PATH.
PYTHON = Path("/usr/bin/python3")
JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))


class BuildError(Exception):
    """A step failed. The text says why, and what to do."""


def announce(text: str) -> None:
    print(f"==> {text}", flush=True)


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    """Run a command in sight of the user."""
    _run(command, cwd, capture=False)


def output_of(*command: str | Path, cwd: Path = ROOT) -> str:
    """Run a command for what it prints."""
    return _run(command, cwd, capture=True)


def _run(command: tuple[str | Path, ...], cwd: Path, capture: bool) -> str:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words, cwd=cwd, text=True, stdout=subprocess.PIPE if capture else None)
    except FileNotFoundError:
        raise BuildError(
            f"{words[0]} is not installed; thirdparty/debian-packages.txt lists what is needed"
        ) from None
    if result.returncode != 0:
        shown = shlex.join(words[:8]) + (" ..." if len(words) > 8 else "")
        raise BuildError(f"{result.stdout or ''}failed with status {result.returncode}: {shown}")
    return result.stdout or ""


def select(only: str, names: Iterable[str]) -> list[str]:
    """Those that --only picks. If it picked none, the step would seem to have passed."""
    chosen = sorted(name for name in names if re.search(only, name))
    if not chosen:
        raise BuildError(f"--only '{only}' matches nothing; give a wider pattern")
    return chosen


def holds(stamp: Path, text: str) -> bool:
    """Whether a finished step left this stamp."""
    return stamp.is_file() and stamp.read_text() == text


def write_if_changed(path: Path, data: bytes) -> bool:
    """Keep the time of an unchanged file, so that nothing is rebuilt for it."""
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    # A running debugger may have the old file mapped: replace it, never rewrite it.
    fresh = path.with_name(path.name + ".new")
    fresh.write_bytes(data)
    fresh.replace(path)
    return True
