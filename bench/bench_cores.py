"""From the shell to a core's backtrace, at any size, and the search for its kernel."""

import os
import tempfile
from pathlib import Path

from bench.cores import (FILE_JSON, FILE_KERNEL, FIXTURE, KERNEL, KERNEL_NAME, Section, enlarge,
                         read_sections, write_core)
from bench.harness import BIN, Command, measure, report
from buildtools.steps import LLVM


def backtrace(core: Path) -> Command:
    return [BIN / "msdebug", "--batch", "--core", core, "-o", "bt"]


def measure_opening(folder: Path) -> None:
    sizes = {"2 GiB": 2 << 30, "20 GiB": 20 << 30}
    (folder / "small").write_bytes(FIXTURE)
    for name, size in sizes.items():
        write_core(folder / name, enlarge(size))
    peer, small, *large = measure(
        [LLVM / "bin" / "lldb", "-b", "-o", "quit"],
        *(backtrace(folder / name) for name in ["small", *sizes]), runs=21)
    report("shell to a core's backtrace", small.seconds * 1e3,
           "lldb -b -o quit", peer.seconds * 1e3, "ms", at_most=1)
    for name, cost in zip(sizes, large):
        what = f"the same with 75 cores and {name} of tensors"
        report(what, cost.seconds * 1e3, "the small core", small.seconds * 1e3, "ms", at_most=1.2)
        report(f"{what}, peak memory", cost.peak_mib,
               "the small core's plus 64", small.peak_mib + 64, "MiB", at_most=1)


def measure_search(folder: Path) -> None:
    """The worst case: only its JSON names the kernel, and it is the last of the tree."""
    sections = read_sections()
    data = {section.kind: section.data for section in sections}
    write_core(folder / "bare", [
        Section("", 0) if section.kind in (KERNEL, FILE_KERNEL, FILE_JSON) else section
        for section in sections])
    count, name = 50_000, data[KERNEL_NAME][4:].decode()
    for index in range(count):
        kernel = folder / "cache" / f"op{index // 100:03}" / f"Op_{index:032x}.o"
        kernel.parent.mkdir(parents=True, exist_ok=True)
        is_last = index == count - 1
        kernel.write_bytes(data[KERNEL] if is_last else b"")
        kernel.with_suffix(".json").write_text(
            f'{{{" " * 3000}"kernelName": "{name if is_last else kernel.stem}"}}')
    os.environ["ASCEND_CACHE_PATH"] = str(folder / "cache")
    # The lookup fails unless the kernel was found.
    cost, = measure([*backtrace(folder / "bare"), "-o", "image lookup -n Compute"], runs=3)
    report("backtrace with a search of 50,000 files", cost.seconds, "the limit", 1, "s", at_most=1)


if __name__ == "__main__":
    for benchmark in (measure_opening, measure_search):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))
