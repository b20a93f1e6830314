"""`ascend tensor` on 256 MiB in a core file, beside NumPy with the same array in memory."""

import mmap
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bench import cores
from bench.harness import BIN, count_ioctls, report
from buildtools.steps import BUILD

SIZE, RUNS = 256 << 20, 3
# The command alone is timed, from the first touch of the file, and it fails if the heap
# grows by 16 MiB.
TIMER = """
import re, resource, time
data = int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
resource.setrlimit(resource.RLIMIT_DATA, (data + (16 << 20), resource.RLIM_INFINITY))
result = lldb.SBCommandReturnObject()
start = time.perf_counter()
lldb.debugger.GetCommandInterpreter().HandleCommand({command!r}, result)
print(time.perf_counter() - start if result.Succeeded() else result.GetError())
"""


def write_core(path: Path, array: Any) -> None:
    sections = cores.read_sections()
    cores.add_tensor(sections, cores.Section(".ascend.global", cores.GLOBAL, array.tobytes(),
                                             cores.TENSOR_ADDRESS))
    cores.write_core(path, sections)


def time_command(core: Path, command: str) -> float:
    script = f"script exec({TIMER.format(command=command)!r})"
    return statistics.median(
        float(subprocess.check_output([BIN / "msdebug", "--batch", "--core", core, "-o", script],
                                      text=True).splitlines()[-1]) for _ in range(RUNS))


def compute_stats(array: Any) -> Any:
    finite = np.isfinite(array)
    values = array if finite.all() else array[finite]
    nan = np.count_nonzero(np.isnan(array))
    return (values.min(), values.max(), values.mean(dtype=np.float64), nan,
            array.size - values.size - nan, np.count_nonzero(array == 0))


def find(array: Any) -> Any:
    places = np.flatnonzero(array > 4)
    return len(places), places[:10]


def compare(array: Any, expected: Any) -> Any:
    places = np.flatnonzero(~np.isclose(array, expected, equal_nan=True))
    return len(places), places[np.abs(array[places] - expected[places]).argmax()]


def time_plain_reads(core: Path) -> tuple[float, float]:
    """Of a new mapping of the file, and of the same again, which takes no page faults."""
    with core.open("rb") as file, mmap.mmap(file.fileno(), SIZE, prot=mmap.PROT_READ) as view:
        first, again = timeit.repeat(lambda: np.frombuffer(view, np.uint64).max(), number=1,
                                     repeat=2)
    return first, again


def measure_type(folder: Path, dtype: str, times_faster: float) -> None:
    tile = np.random.default_rng(0).standard_normal(1 << 20).astype(dtype)
    array = np.tile(tile, SIZE // tile.nbytes)
    expected = array.copy()
    expected[-1000:] += 1
    write_core(folder / "core", array)
    np.save(folder / "expected.npy", expected)
    peers: dict[str, Callable[[], Any]] = {
        "--stats": lambda: compute_stats(array),
        "--find >4": lambda: find(array),
        f"--compare {folder}/expected.npy": lambda: compare(array, expected),
    }
    for action, peer in peers.items():
        ours = time_command(
            folder / "core", f"ascend tensor GM:{cores.TENSOR_ADDRESS:#x} --dtype {dtype} {action}")
        # NumPy takes seconds over float16.
        theirs = min(timeit.repeat(peer, number=1, repeat=RUNS if dtype == "float32" else 1))
        report(f"{action.split()[0]} on 256 MiB of {dtype}", ours * 1000, "NumPy", theirs * 1000,
               "ms", 1 / times_faster)
        if (dtype, action) == ("float32", "--find >4"):
            first, again = sorted(time_plain_reads(folder / "core") for _ in range(RUNS))[RUNS // 2]
            report("the same --find", ours * 1000,
                   f"a plain read, {(first - again) * 1000:.1f} ms of it page faults", first * 1000,
                   "ms", 1.25)


def measure_live(folder: Path) -> None:
    def count(mebibytes: int) -> int:
        trace = folder / f"trace{mebibytes}"
        subprocess.run(
            ["env", f"MSDEBUG_DRIVER_TRACE={trace}", BIN / "msdebug", "--batch",
             "-o", "b add_custom", "-o", "run",
             "-o", f"ascend tensor x --dtype float16 --shape {mebibytes << 19} --stats", "--",
             BIN / "msdebug-launch", "--simulator", "Ascend910B1",
             BUILD / "example/add/add_kernel.o", *["--arg", f"out:{16 << 20}"] * 3,
             "--arg", "u32:128"], check=True, stdout=subprocess.DEVNULL)
        return count_ioctls(trace)

    report("ioctls for each further MiB of a live tensor", round((count(16) - count(1)) / 15),
           "msDebug, by its source", 65536, "ioctls", 256 / 65536)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        measure_type(Path(scratch), "float32", 3)
        measure_type(Path(scratch), "float16", 20)
        measure_live(Path(scratch))


if __name__ == "__main__":
    main()
