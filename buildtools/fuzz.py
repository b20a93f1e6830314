"""Fuzz each parser under ASan and UBSan."""

from .sanitize import ADDRESS
from .steps import PYTHON, ROOT, BuildError, announce, run, select

FOLDER = ADDRESS.folder
SOURCE = ROOT / "test" / "fuzz"


def explore(only: str, seconds: int, may_fetch: bool) -> None:
    ADDRESS.build(["fuzz"], may_fetch)
    run(PYTHON, SOURCE / "make_seeds.py", FOLDER / "corpus")
    targets = select(only, (corpus.name for corpus in (FOLDER / "corpus").iterdir()))
    failed = [target for target in targets if not survives(target, seconds)]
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
