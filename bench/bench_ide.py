"""An IDE's refresh after a step, with 48 cores stopped, beside GDB's with 48 host threads."""

import statistics
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from bench.clients import Mi
from bench.harness import BIN, INPUTS, count_ioctls, find_line, report
from buildtools.steps import LLVM, ROOT

KERNEL = ROOT / "test" / "ide" / "Inputs" / "scale.asc"
STEPS = 40
WATCHES = ["i", "count", "block", "sizes", "sizes[1]", "tiling", "tiling.tile", "x[i]",
           "count + i", "block * tiling.tile"]
REFRESH = ["-thread-info", "-stack-list-frames", "-stack-list-variables --simple-values",
           "-var-update --all-values *"]


def stop_in_loop(source: Path, *command: str | Path, **variables: str) -> closing[Mi]:
    client = Mi(command, **variables)
    client.run(f"-break-insert -t {source.name}:{find_line(source, 'loop')}")
    client.run("-exec-run")
    assert client.run("-thread-info").count('state="stopped"') >= 48
    return closing(client)


def compare_refreshes(ours: Mi, gdb: Mi) -> None:
    for client in (ours, gdb):
        for watch in WATCHES:
            client.run(f'-var-create - * "{watch}"')
    steps = [[(client.time(["-exec-next"]), client.time(REFRESH)) for client in (ours, gdb)]
             for _ in range(STEPS)]
    refresh = [statistics.median(step[who][1] for step in steps) for who in (0, 1)]
    whole = [statistics.median(sum(step[who]) for step in steps) for who in (0, 1)]
    report("Refresh after a step", refresh[0], "gdb -i=mi", refresh[1], "ms", at_most=1)
    report("The step and the refresh", whole[0], "gdb -i=mi", whole[1], "ms", at_most=1)


def count_ioctls_for_a_page(client: Mi, trace: Path) -> None:
    def count(command: str) -> int:
        before = count_ioctls(trace)
        client.run(command)
        return count_ioctls(trace) - before

    client.run("-var-create all * all")
    report("100 of a tensor's 1,048,576 elements",
           count("-var-list-children --all-values all 500000 500100"),
           "their 400 bytes alone", count("-data-read-memory-bytes &x[600000] 400"),
           "ioctls", at_most=2)


def main(folder: Path) -> None:
    source = INPUTS / "threads.cpp"
    subprocess.run([LLVM / "bin" / "clang++", "-g", "-pthread", source, "-o", folder / "host"],
                   check=True)
    subprocess.run([BIN / "msdebug-cc", "-g", "-O0", KERNEL, "-o", folder / "scale"], check=True)
    msdebug: list[str | Path] = [BIN / "msdebug-mi", "-nx", "--args", folder / "scale", "48"]
    with (stop_in_loop(KERNEL, *msdebug) as ours,
          stop_in_loop(source, "gdb", "-nx", "-i=mi", folder / "host") as gdb):
        compare_refreshes(ours, gdb)
    with stop_in_loop(KERNEL, *msdebug, MSDEBUG_DRIVER_TRACE=str(folder / "trace")) as ours:
        count_ioctls_for_a_page(ours, folder / "trace")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
