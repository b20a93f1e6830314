"""Conditions, steps and stops on the simulator, beside gdb and stock LLDB on the host.

Start-up is left out: a cost beside a peer's is the difference between a long run and a short one.
"""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bench.clients import CommandLine
from bench.harness import BIN, INPUTS, Command, count_ioctls, find_line, measure, report
from buildtools.steps import LLVM

SOURCE = INPUTS / "loop.cpp"
BREAK = f"b loop.cpp:{find_line(SOURCE, 'body')}"
Clock = Callable[[CommandLine], float]


class Debuggers:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scripts = 0
        self.kernel, self.host = folder / "loop.o", folder / "loop"
        subprocess.run([BIN / "msdebug-cc", "-g", "-O0", SOURCE, "-o", self.kernel], check=True)
        subprocess.run([LLVM / "bin" / "clang++", "-g", "-O0", "-DHOST", SOURCE, "-o", self.host],
                       check=True)

    def script(self, commands: list[str]) -> Path:
        self.scripts += 1
        path = self.folder / str(self.scripts)
        path.write_text("\n".join(commands) + "\n")
        return path

    def ours(self, commands: list[str], rounds: int, blocks: int) -> Command:
        return [BIN / "msdebug", "-b", "-s", self.script(commands), "--", BIN / "msdebug-launch",
                "--simulator", "Ascend910B1", self.kernel, "--kernel", "vectors",
                "--blocks", str(blocks), "--arg", f"i32:{rounds}"]

    def lldb(self, commands: list[str], rounds: int) -> Command:
        return [LLVM / "bin" / "lldb", "-b", "-s", self.script(commands), self.host, str(rounds)]

    def gdb(self, commands: list[str], rounds: int) -> Command:
        return ["gdb", "-batch", "-x", self.script(commands), "--args", self.host, str(rounds)]


def cost(command: Callable[[int], Command], count: int) -> float:
    """Of one of `count` operations, in milliseconds."""
    long, short = measure(command(count + 8), command(8), runs=3)
    return (long.seconds - short.seconds) / count * 1000


def compare_conditions(use: Debuggers) -> None:
    never = [BREAK, "breakpoint modify -c 'i < 0'", "run"]
    ours = cost(lambda hits: use.ours(never, hits // 8, blocks=8), 16000)
    report("a false condition, 8 blocks", ours, "gdb",
           cost(lambda hits: use.gdb([f"{BREAK} if i < 0", "run"], hits), 4000), "ms", 0.5)
    report("a false condition, 8 blocks", ours, "lldb",
           cost(lambda hits: use.lldb(never, hits), 500), "ms", 0.5)


def compare_steps(use: Debuggers) -> None:
    def steps(count: int) -> list[str]:
        return ["t" + BREAK.replace("b", "break", 1), "run"] + ["next"] * count

    ours = cost(lambda count: use.ours(steps(count), 10000, blocks=8), 1000)
    report("next", ours, "lldb", cost(lambda count: use.lldb(steps(count), 10000), 1000), "ms", 0.5)
    report("next", ours, "gdb", cost(lambda count: use.gdb(steps(count), 10000), 1000), "ms", 1)


def stop_at(comment: str, launch: str, **variables: str) -> closing[CommandLine]:
    client = CommandLine(**variables)
    client.time([f"file {BIN}/msdebug-launch", f"b loop.cpp:{find_line(SOURCE, comment)}",
                 f"process launch -- {launch}"])
    return closing(client)


def compare_stops(what: str, comment: str, one: str, many: str, clock: Clock) -> None:
    """Medians of single stops, taken in turns."""
    def take(client: CommandLine, command: str) -> float:
        start = clock(client)
        client.run(command)
        return (clock(client) - start) * 1000

    with stop_at(comment, one) as alone, stop_at(comment, many) as crowd:
        # One request reads 32 bytes.
        read = "memory read -m UB --force -b -o /dev/null 0 {}".format
        turns = [(take(crowd, "continue"), take(alone, "continue"), take(alone, "# nothing"),
                  take(alone, read(73 * 32)), take(alone, read(32))) for _ in range(200)]
    medians: list[float] = [statistics.median(times) for times in zip(*turns)]
    ours, single, idle, long_read, short_read = medians
    report(what, ours - idle, "two stops with one, and 72 requests",
           2 * (single - idle) + long_read - short_read, "ms", 1)


def count_requests(launch: str, trace: Path) -> None:
    with stop_at("the long line", launch, MSDEBUG_DRIVER_TRACE=str(trace)) as client:
        client.run("breakpoint delete 1")
        before = count_ioctls(trace)
        client.run("next")
        report("next over a line of 10,000 rounds", count_ioctls(trace) - before, "the limit", 99,
               "ioctls", 1)


def main(folder: Path) -> None:
    use = Debuggers(folder)
    compare_conditions(use)
    compare_steps(use)

    scalar = f"--simulator Ascend910B1 {use.kernel} --arg i32:10000 --kernel"
    count_requests(f"{scalar} vectors", folder / "trace")
    compare_stops("a stop with 72 cores", "body", f"{scalar} vectors",
                  f"{scalar} mixed --blocks 24", lambda _: time.perf_counter())

    subprocess.run([BIN / "msdebug-cc", "-g", "--soc=Ascend950PR", "-DSIMT", SOURCE, "-o",
                    folder / "simt.o"], check=True)
    simt = f"--simulator Ascend950PR {folder}/simt.o --arg i32:10000"
    # Most of the wall's time goes into simulating the threads.
    compare_stops("the debugger's CPU time for a stop with 72 x 2,048 threads", "in each thread",
                  f"{simt} --arg u32:1", f"{simt} --arg u32:2048 --blocks 72",
                  CommandLine.get_cpu_seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
