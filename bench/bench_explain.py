"""msdebug-explain: a 1 GiB plog and a log of faults against grep, and a paste against 10 ms."""

import random
import tempfile
from pathlib import Path

from bench.harness import BIN, measure, report

PASTE = Path(__file__).parent.parent / "test/explain/Inputs/logs/plog.log"
ROUTINE = [
    "[INFO] RUNTIME({0},python3):{1} [api_impl.cc:401]{0} KernelLaunchWithHandle:launch kernel, "
    "stream_id=2, task_id={2}, tilingKey={2}, blockDim=48, argsSize=96, kernel_name=Add_{3:032x}_1",
    "[DEBUG] RUNTIME({0},python3):{1} [stars_engine.cc:207]{0} SubmitSend:device_id=0, "
    "stream_id=2, task_id={2}, task_type=0(KERNEL_AICORE), error=0, addr={3:#x}",
    "[INFO] ASCENDCL({0},python3):{1} [stream.cpp:112]{0} aclrtSynchronizeStream: "
    "start to execute aclrtSynchronizeStream",
    "[INFO] GE({0},python3):{1} [executor.cc:77]{0} Execute:[EXEC][DEFAULT]node_{2} is done, "
    "output addr={3:#x}, size={2}",
    "[WARNING] OP({0},python3):{1} [op_cache.cpp:58][NNOP][FindCache][{0}] no entry for key {3}",
]


def write_plog(path: Path) -> None:
    """A healthy run's messages, and the fault at the very end."""
    chance = random.Random(1)
    lines = (chance.choice(ROUTINE).format(
        4100, f"2025-03-04-05:06:{n // 1000:02}.{n % 1000:03}.{n % 997:03}", n,
        chance.getrandbits(48)) + "\n" for n in range(50_000))
    chunk = "".join(lines).encode()
    with path.open("wb") as plog:
        while plog.tell() < 1 << 30:
            plog.write(chunk)
        plog.write(PASTE.read_bytes())


def write_faults(path: Path) -> None:
    """Nothing but failures, all different: nearly as many as are read, from eight processes."""
    chance = random.Random(1)
    fault = PASTE.read_text()
    with path.open("w") as plog:
        for n in range(4000):
            text = fault
            for old, new in {"(4100,": f"({4100 + n % 8},",
                             "05:07:08": f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}",
                             "number is 7": f"number is {n}",
                             "task_id=33": f"task_id={n}",
                             "0x12c0004": f"0x12c{chance.getrandbits(16):04x}",
                             "0123456789abcdef": f"{chance.getrandbits(64):016x}"}.items():
                text = text.replace(old, new)
            plog.write(text)


def main() -> None:
    explain = BIN / "msdebug-explain"
    with tempfile.TemporaryDirectory() as folder:
        plog = Path(folder, "plog.log")
        write_plog(plog)
        ours, grep = measure([explain, plog], ["grep", "-cF", "error info", plog], runs=5)
        write_faults(plog)
        # With no one to read its output, grep would stop at the first match.
        faults, grep_faults = measure(
            [explain, plog], ["sh", "-c", 'exec grep -cF "error info" "$0" > "$0.count"', plog])
    [paste] = measure([explain, PASTE], runs=31)
    report("1 GiB plog", ours.seconds, "grep -cF", grep.seconds, "s", 1.5)
    report("1 GiB plog, peak memory", ours.peak_mib, "budget", 64, "MiB", 1)
    report("12 MiB plog of 4,000 different failures", faults.seconds * 1000, "grep -cF",
           grep_faults.seconds * 1000, "ms", 1.5)
    report("pasted log", paste.seconds * 1000, "budget", 10, "ms", 1)


if __name__ == "__main__":
    main()
