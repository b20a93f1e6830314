"""Fuzz each parser under ASan and UBSan."""

import re

from .sanitize import ADDRESS
from .steps import PYTHON, ROOT, BuildError, announce, run

FOLDER = ADDRESS.folder
SOURCE = ROOT / "test" / "fuzz"


def explore(only: str, seconds: int, may_fetch: bool) -> None:
    ADDRESS.build(["fuzz"], may_fetch)
    run(PYTHON, SOURCE / "make_seeds.py", FOLDER / "corpus")
    failed = [corpus.name for corpus in sorted((FOLDER / "corpus").iterdir())
              if re.search(only, corpus.name) and not survives(corpus.name, seconds)]
    if failed:
        raise BuildError(f"fuzzing failed for {', '.join(failed)}. The inputs are in "
                         f"{SOURCE / 'findings'}; commit them with the fix")


def survives(target: str, seconds: int) -> bool:
    announce(f"Fuzzing {target} for {seconds} s")
    findings = SOURCE / "findings" / target
    findings.mkdir(parents=True, exist_ok=True)
    try:
        run("env", f"FUZZ_TARGET={target}", FOLDER / "test" / "fuzz" / "fuzz",
            FOLDER / "corpus" / target, findings, f"-artifact_prefix={findings}/",
            f"-max_total_time={seconds}", "-timeout=20", "-verbosity=0", "-print_final_stats=1")
    except BuildError:
        return False
    return True
