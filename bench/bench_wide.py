"""Each command through each front end, on large inputs and on a tenth of each.

A cell holds the debugger's milliseconds of CPU time at those two sizes. The ioctls are the most
that a front end made at the full size. An argument picks the jobs that have it in their name.
"""

import json
import math
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bench import cores
from bench.clients import CommandLine, Dap, Mi, Python
from bench.harness import BIN, INPUTS, Command, count_ioctls, measure, report
from buildtools.steps import LLVM, ROOT

FRONT_ENDS = {"command line": CommandLine, "MI": Mi, "DAP": Dap, "Python": Python}
#: By the name of a step: its requests, one a line, for each front end.
Script = dict[str, tuple[str, str, str, str]]
DAP_START = 'initialize {"adapterID": "msdebug", "linesStartAt1": true, "columnsStartAt1": true}'
ROUNDS = 3
LOGS, MEMORY = "1,000 log files", "peak memory"


def in_console(command: str) -> tuple[str, str, str, str]:
    return (command, f"-interpreter-exec console {json.dumps(command)}",
            f'evaluate {{"expression": "`{command}", "context": "repl", "frameId": $frame}}',
            f"session.run({command!r})")


def look(variable: str, tensor: str) -> Script:
    return {
        "cores": ("ascend info cores", "-thread-info", "threads", "session.cores"),
        "backtrace": ("bt", "-stack-list-frames", 'stackTrace {"threadId": $thread}',
                      "core = session.focus; [frame.name for frame in core.thread]"),
        "variables": ("frame variable", "-stack-list-variables --simple-values",
                      'scopes {"frameId": $frame}\nvariables {"variablesReference": $locals}',
                      "[str(value) for value in core.thread.frame[0].variables]"),
        "expression": (f"p {variable} + 1", f"-data-evaluate-expression {variable}+1",
                       f'evaluate {{"expression": "{variable} + 1", "frameId": $frame}}',
                       f"core.evaluate('{variable} + 1')"),
        **{name: in_console(command) for name, command in {
            "tensor": f"ascend tensor {tensor} --dtype float32 --shape 1024 --stats",
            "memory": f"memory read -m GM -c 256 {tensor.removeprefix('GM:')}",
            "registers": "register read -a",
            "disassembly": "disassemble -p -c 50",
            "arguments": "ascend info args",
            "blocks": "ascend info blocks",
            "tasks": "ascend info tasks",
            "all backtraces": "thread backtrace all",
            "on each core": f"ascend apply all p {variable}",
            "explain": "ascend explain",
            "modules": "image list",
        }.items()},
    }


def debug_live(folder: Path, kernels: int = 1, files: int = 0, lines: int = 1, depth: int = 1,
               blocks: int = 1, threads: int = 0) -> Script:
    (folder / "kernels.inc").write_text("".join(f"KERNEL(k{n:03})\n" for n in range(kernels)))
    (folder / "lines.inc").write_text("sum += i;\n" * (lines + 2))
    build: Command = [BIN / "msdebug-cc", "-g", "--soc=Ascend950PR", f"-DDEPTH={depth}",
                      f"-DTHREADS={threads}", "-I", folder, INPUTS / "wide.asc", "-o"]
    program, words = str(folder / "wide"), [str(blocks)]
    subprocess.run([*build, folder / "libwide.so", "-shared"], check=True)
    subprocess.run([LLVM / "bin/clang++", folder / "libwide.so", "-o", program], check=True)
    if files:
        subprocess.run([*build, folder / "k.o"], check=True)
    for name in (f"f{n:03}" for n in range(files)):
        (folder / name).write_bytes((folder / "k.o").read_bytes().replace(b"k000", name.encode()))
        words += [str(folder / name), name]

    def each_line(request: str) -> str:
        return "\n".join(request.format(line) for line in range(1, lines + 1))

    points = {"source": {"path": str(folder / "lines.inc")},
              "breakpoints": [{"line": line} for line in range(1, lines + 1)]}
    return {
        "start": (f"file {program}\nsettings set target.run-args {shlex.join(words)}",
                  f"-file-exec-and-symbols {program}\n-exec-arguments {shlex.join(words)}",
                  f"{DAP_START}\nlaunch& {json.dumps({'program': program, 'args': words})}",
                  f"import msdebug; session = msdebug.launch({program!r}, *{words})"),
        "break": (each_line("b lines.inc:{}"), each_line("-break-insert lines.inc:{}"),
                  f"setBreakpoints {json.dumps(points)}",
                  each_line("session.break_at('lines.inc:{}')")),
        "run": ("run", "-exec-run", "configurationDone!", "assert session.resume()"),
        **look("sum", "x"),
        "breakpoints": in_console("breakpoint list"),
        "next": ("next", "-exec-next", 'next! {"threadId": $thread}', "core.thread.StepOver()"),
        "continue": ("continue", "-exec-continue", 'continue! {"threadId": $thread}',
                     "assert session.resume()"),
        "delete": ("breakpoint delete -f", "-break-delete",
                   f"setBreakpoints {json.dumps(points | {'breakpoints': []})}",
                   "session.target.DeleteAllBreakpoints()"),
        "finish": ("finish", "-exec-finish", 'stepOut! {"threadId": $thread}',
                   "session.process.selected_thread.StepOut()"),
    }


def open_core(folder: Path, gib: int) -> Script:
    core = folder / "core"
    cores.write_core(core, cores.enlarge(gib << 30))
    return {
        "start": (f"target create --core {core}", f"-target-select core {core}",
                  f'{DAP_START}\nattach& {{"coreFile": "{core}"}}\nconfigurationDone!',
                  f"import msdebug; session = msdebug.open_core('{core}')"),
        **look("$core", f"GM:{cores.TENSOR_ADDRESS:#x}"),
        "summary": in_console("ascend info summary"),
    }


#: The full size, and how to make a script for any size.
JOBS: dict[str, tuple[int, Callable[[Path, int], Script]]] = {
    "500 kernels in a library": (500, lambda folder, size: debug_live(folder, kernels=size)),
    "500 kernel files": (500, lambda folder, size: debug_live(folder, files=size)),
    "200 breakpoints": (200, lambda folder, size: debug_live(folder, lines=size)),
    "inlining 28 deep": (28, lambda folder, size: debug_live(folder, depth=size)),
    "108 cores": (36, lambda folder, size: debug_live(folder, blocks=size)),
    "72 x 2,048 threads": (72, lambda folder, size: debug_live(folder, blocks=size, threads=2048)),
    "a 20 GiB core": (20, open_core),
}


@dataclass
class Growth:
    """A cost at the sizes that `get_sizes` gives."""

    full_size: int
    least: float
    tenth: float
    full: float

    def get_budget(self) -> float:
        """On the line through the first two, which rises by no less than their noise."""
        rise = max(self.tenth - self.least, 1, self.least / 20)
        return self.least + rise * (self.full_size - 1) / (get_sizes(self.full_size)[1] - 1)

    def report(self, what: str, unit: str) -> None:
        report(what, self.full, "linear growth", self.get_budget(), unit, 1.25)

    def __str__(self) -> str:
        return f"{self.tenth:.4g} / {self.full:<6.4g}"


def get_sizes(full_size: int) -> list[int]:
    return [1, math.ceil(full_size / 10), full_size]


def play(script: Script, front_end: str, trace: Path) -> tuple[dict[str, float], dict[str, float]]:
    """By step: the milliseconds, with the peak memory as a last step, and the ioctls."""
    costs: dict[str, float] = {}
    ioctls: dict[str, float] = {MEMORY: 0}
    with closing(FRONT_ENDS[front_end](MSDEBUG_DRIVER_TRACE=str(trace))) as client:
        for step, row in script.items():
            count, seconds = count_ioctls(trace), client.get_cpu_seconds()
            for request in row[list(FRONT_ENDS).index(front_end)].splitlines():
                client.run(request)
            costs[step] = round((client.get_cpu_seconds() - seconds) * 1000, 1)
            ioctls[step] = count_ioctls(trace) - count
        return costs | {MEMORY: round(client.get_peak_mib(), 1)}, ioctls


def measure_job(job: str) -> None:
    full_size, prepare = JOBS[job]
    costs: dict[str, list[dict[str, float]]] = {name: [] for name in FRONT_ENDS}
    ioctls: dict[str, dict[str, float]] = {}
    for size in get_sizes(full_size):
        with tempfile.TemporaryDirectory() as folder:
            script = prepare(Path(folder), size)
            for name, runs in costs.items():
                plays = [play(script, name, Path(folder, f"{name} {n}")) for n in range(ROUNDS)]
                ioctls[name] = plays[0][1]
                runs.append({step: statistics.median(cost[step] for cost, _ in plays)
                             for step in plays[0][0]})

    print(f"\n{job:<24}" + "".join(f"{name:>16}" for name in FRONT_ENDS) + "   ioctls")
    growths = {}
    for step in [*script, MEMORY]:
        row = {(step, name): Growth(full_size, *(run[step] for run in runs))
               for name, runs in costs.items()}
        print(f"  {step:<22}" + "".join(f"{growth!s:>16}" for growth in row.values()),
              f"{max(counts[step] for counts in ioctls.values()):8}")
        growths.update(row)
    for unit in ("ms", "MiB"):
        step, name = max((key for key in growths if (key[0] == MEMORY) == (unit == "MiB")),
                         key=lambda key: growths[key].full / growths[key].get_budget())
        growths[step, name].report(f"{job}, at worst ({step}, by {name})", unit)


def measure_logs(count: int = 1000) -> None:
    """Each file is another process's, and holds its failure."""
    log = (ROOT / "test/explain/Inputs/logs/plog.log").read_text()
    with tempfile.TemporaryDirectory() as name:
        folders = {size: Path(name, str(size)) for size in get_sizes(count)}
        for size, folder in folders.items():
            folder.mkdir()
            for pid in range(5000, 5000 + size):
                (folder / f"plog-{pid}.log").write_text(log.replace("(4100,", f"({pid},"))
        costs = measure(*([BIN / "msdebug-explain", folder] for folder in folders.values()))
    Growth(count, *(cost.seconds * 1000 for cost in costs)).report(LOGS, "ms")
    Growth(count, *(cost.peak_mib for cost in costs)).report(f"{LOGS}, {MEMORY}", "MiB")


def main(wanted: str) -> None:
    for job in JOBS:
        if wanted in job:
            measure_job(job)
    if wanted in LOGS:
        measure_logs()


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
