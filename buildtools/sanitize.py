"""Build under the sanitizers, each in a folder of its own, and run the unit tests there."""

import os
from dataclasses import dataclass
from pathlib import Path

from . import packages, project
from .machine import NATIVE
from .steps import BUILD, JOBS, LLVM, ROOT, announce, run


@dataclass(frozen=True)
class Sanitizer:
    name: str
    checks: str

    @property
    def folder(self) -> Path:
        return BUILD / self.name

    def build(self, targets: list[str], may_fetch: bool) -> None:
        if may_fetch:
            packages.install_missing(ROOT / "thirdparty" / "debian-packages-sanitize.txt")
        announce(f"Building with -fsanitize={self.checks}")
        if not (self.folder / "build.ninja").is_file():
            flags = f"-O1 -gline-tables-only -fsanitize={self.checks} -fno-sanitize-recover=all"
            run("cmake", "-S", ROOT, "-B", self.folder, "--log-level=WARNING",
                *NATIVE.get_toolchain(), f"-DPLAIN_BUILD={BUILD}",
                f"-DCMAKE_CXX_FLAGS_RELEASE={flags}")
        run("ninja", "-C", self.folder, "-j", JOBS, *targets)
        os.environ["PATH"] = f"{LLVM / 'bin'}{os.pathsep}{os.environ['PATH']}"  # The symbolizer.
        # LLVM's allocators poison memory in their headers, and its library does not undo that.
        os.environ["ASAN_OPTIONS"] = "allow_user_poisoning=0"


ADDRESS = Sanitizer("address", "address,undefined,fuzzer-no-link")  # The fuzzers share it.
THREAD = Sanitizer("thread", "thread")


def check(only: str, may_fetch: bool) -> None:
    for sanitizer, target in (ADDRESS, "unit-tests"), (THREAD, "threaded-tests"):
        sanitizer.build([target], may_fetch)
        project.test(only, sanitizer.folder / "test" / "unit")
