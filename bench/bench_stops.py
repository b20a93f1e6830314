"""What 10,000 stops of 72 cores leave behind in the debugger, the program and the simulator."""

import subprocess
import tempfile
from pathlib import Path

from bench.harness import BIN, INPUTS, Command, find_line

SOURCE = INPUTS / "loop.cpp"
COMMANDS = [f"command script import {INPUTS / 'many_stops.py'}",
            f"b loop.cpp:{find_line(SOURCE, 'body')}", "run",
            "script many_stops.check(['continue', 'bt', 'v'], 10000)",
            "breakpoint delete 1", "script many_stops.check(['next'], 10000)"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        kernel = Path(folder) / "loop.o"
        subprocess.run([BIN / "msdebug-cc", "-g", "-O0", SOURCE, "-o", kernel], check=True)
        command: Command = [
            BIN / "msdebug", "-b", *(word for line in COMMANDS for word in ("-o", line)), "--",
            BIN / "msdebug-launch", "--simulator", "Ascend910B1", kernel, "--kernel", "mixed",
            "--blocks", "24", "--arg", "i32:1000000"]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                text=True, check=True).stdout
    results = [line for line in output.splitlines() if line.startswith("10000 times")]
    assert len(results) == 6, output
    print("\n".join(results))


if __name__ == "__main__":
    main()
