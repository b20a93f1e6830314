"""Build and test msdebug itself, through CMake."""

from pathlib import Path

from .machine import NATIVE, Machine
from .steps import BUILD, JOBS, LLVM, ROOT, announce, run


def build(targets: list[str], with_tests: bool, machine: Machine = NATIVE) -> None:
    announce("Building msdebug")
    if not (machine.build / "build.ninja").is_file():
        run("cmake", "-S", ROOT, "-B", machine.build, "--log-level=WARNING",
            *machine.get_toolchain())
    targets = targets or ["all"] + (["test-programs"] if with_tests else [])
    run("ninja", "-C", machine.build, "-j", JOBS, *targets)


def test(only: str, folder: Path = BUILD / "test") -> None:
    announce("Running the tests")
    run(LLVM / "bin" / "lit", "--succinct", "--verbose", "--show-unsupported", "--show-skipped",
        "--timeout", "300", "--workers", JOBS, "--filter", only or ".", folder)
