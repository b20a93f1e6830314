"""What 10,000 stops of 72 cores leave behind in the debugger, the program and the simulator."""

import subprocess
import tempfile
from pathlib import Path

from bench.bench_live import BREAK, Debuggers
from bench.harness import Command


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command: Command = Debuggers(Path(folder)).ours([
            f"command script import {Path(__file__).parent / 'Inputs' / 'many_stops.py'}",
            BREAK, "run", "script many_stops.check(['continue', 'bt', 'v'], 10000)",
            "breakpoint delete 1", "script many_stops.check(['next'], 10000)"],
            rounds=1000000, blocks=24, kernel="mixed")
        output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                check=True).stdout
    results = [line for line in output.splitlines() if line.startswith("10000 times")]
    assert len(results) == 6, output
    print("\n".join(results))


if __name__ == "__main__":
    main()
