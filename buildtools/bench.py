"""Run each benchmark in bench/ and print its figures beside the peer's."""

from . import packages
from .steps import PYTHON, ROOT, announce, run, select


def measure(only: str, may_fetch: bool) -> None:
    if may_fetch:
        packages.install_missing(ROOT / "thirdparty" / "debian-packages-bench.txt")
    for name in select(only, (script.stem for script in (ROOT / "bench").glob("bench_*.py"))):
        announce(name)
        run(PYTHON, "-m", f"bench.{name}")
