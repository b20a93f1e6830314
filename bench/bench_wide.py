"""Each command through each front end, on large inputs and on a tenth of each.

A cell holds the cost at the small size and at the large one: a front end's milliseconds, or the
most ioctls that any of them made. An argument picks the jobs that have it in their name.
"""

import json
import shlex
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
LOGS, TENTH = "1,000 log files", "ten times that of a tenth"
#: A step is timed once, so its growth is reckoned from no less than this.
NOISE_MS = 1.0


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


JOBS: dict[str, Callable[[Path, int], Script]] = {
    "500 kernels in a library": lambda folder, share: debug_live(folder, kernels=500 // share),
    "500 kernel files": lambda folder, share: debug_live(folder, files=500 // share),
    "200 breakpoints": lambda folder, share: debug_live(folder, lines=200 // share),
    "inlining 28 deep": lambda folder, share: debug_live(folder, depth=round(28 / share)),
    "108 cores": lambda folder, share: debug_live(folder, blocks=round(36 / share)),
    "72 x 2,048 threads": lambda folder, share: debug_live(folder, blocks=72 // share,
                                                           threads=2048),
    "a 20 GiB core": lambda folder, share: open_core(folder, 20 // share),
}


@dataclass
class Run:
    ms: dict[str, float]
    ioctls: dict[str, int]
    peak_mib: float = 0


def play(script: Script, front_end: str, trace: Path) -> Run:
    run, column = Run({}, {}), list(FRONT_ENDS).index(front_end)
    with closing(FRONT_ENDS[front_end](MSDEBUG_DRIVER_TRACE=str(trace))) as client:
        for step, row in script.items():
            before = count_ioctls(trace)
            run.ms[step] = client.time(row[column].splitlines())
            run.ioctls[step] = count_ioctls(trace) - before
        run.peak_mib = client.get_peak_mib()
    return run


def play_all(job: str, share: int) -> list[Run]:
    with tempfile.TemporaryDirectory() as folder:
        script = JOBS[job](Path(folder), share)
        return [play(script, name, Path(folder, f"trace of {name}")) for name in FRONT_ENDS]


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:<26}" + "".join(f"{cell:>17}" for cell in cells))


def measure_job(job: str) -> None:
    sizes = play_all(job, 10), play_all(job, 1)
    pairs = list(zip(*sizes))
    print_row(job, [*FRONT_ENDS, "ioctls"])
    growths = []
    for step in sizes[0][0].ms:
        times = [(small.ms[step], large.ms[step]) for small, large in pairs]
        ioctls = [max(run.ioctls[step] for run in runs) for runs in sizes]
        print_row(f"  {step}", [*(f"{small:.1f} /{large:7.1f}" for small, large in times),
                                "{} /{:7}".format(*ioctls)])
        growths += [(large, 10 * max(small, NOISE_MS), f"{step} by {name}")
                    for name, (small, large) in zip(FRONT_ENDS, times)]
    ms, budget, step = max(growths, key=lambda growth: growth[0] / growth[1])
    report(f"{job}, the worst growth ({step})", ms, TENTH, budget, "ms", 1.25)
    small_mib, large_mib = (max(run.peak_mib for run in runs) for runs in sizes)
    report(f"{job}, peak memory", large_mib, TENTH, 10 * small_mib, "MiB", 1.25)


def measure_logs() -> None:
    """Each file is another process's, and holds its failure."""
    log = (ROOT / "test/explain/Inputs/logs/plog.log").read_text()
    with tempfile.TemporaryDirectory() as name:
        folders = {count: Path(name, str(count)) for count in (100, 1000)}
        for count, folder in folders.items():
            folder.mkdir()
            for pid in range(5000, 5000 + count):
                (folder / f"plog-{pid}.log").write_text(log.replace("(4100,", f"({pid},"))
        small, large = measure(*([BIN / "msdebug-explain", folder] for folder in folders.values()))
    report(LOGS, large.seconds * 1e3, TENTH, small.seconds * 1e4, "ms", 1.25)
    report(f"{LOGS}, peak memory", large.peak_mib, TENTH, 10 * small.peak_mib, "MiB", 1.25)


def main(wanted: str) -> None:
    for job in JOBS:
        if wanted in job:
            measure_job(job)
    if wanted in LOGS:
        measure_logs()


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
