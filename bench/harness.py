"""What every benchmark shares: timing a command, counting requests, and one line of result."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from buildtools.steps import BUILD

BIN = BUILD / "bin"
INPUTS = Path(__file__).parent / "Inputs"
Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    peak_mib: float


def time_once(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def weigh(command: Command) -> float:
    """The peak memory in MiB. That of a direct child would start at Python's own."""
    with tempfile.NamedTemporaryFile() as kib:
        time_once(["time", "--format=%M", "--output", kib.name, *command])
        return int(kib.read()) / 1024


def measure(*commands: Command, runs: int = 7) -> list[Cost]:
    """Median cost of each command after one warm-up. They take turns, so noise hits all alike."""
    peaks = [weigh(command) for command in commands]
    rounds = [[time_once(command) for command in commands] for _ in range(runs)]
    return [Cost(statistics.median(times), peak) for times, peak in zip(zip(*rounds), peaks)]


def count_ioctls(trace: Path) -> int:
    """In a file that MSDEBUG_DRIVER_TRACE has named."""
    return trace.read_bytes().count(b"\n") if trace.exists() else 0


def find_line(source: Path, comment: str) -> int:
    lines = source.read_text().splitlines()
    return [line.endswith(f"// {comment}") for line in lines].index(True) + 1


def report(what: str, ours: float, peer_name: str, peer: float, unit: str, at_most: float) -> None:
    """Print two costs (less is better), their ratio, and the highest ratio that is on target."""
    ratio = ours / peer
    verdict = "met" if ratio <= at_most else "MISSED"
    print(f"{what}: {ours:.4g} {unit}; {peer_name}: {peer:.4g} {unit}; "
          f"ratio {ratio:.3g}, target {at_most:.3g}: {verdict}", flush=True)
