"""Debugs one kernel many times, with one fault of the driver in each run.

usage: inject.py KERNELS OUTPUT [KIND...]

Each KIND of fault that is named is tried at every request of the run, which takes minutes.
"""

import os
import re
import struct
import subprocess
import sys
from pathlib import Path

kernels, output = sys.argv[1], Path(sys.argv[2])
trace = output.with_suffix(".trace")
COMMANDS = ["b add_to", "run", "stepi", "p amount", "breakpoint delete 1", "continue"]
script = output.with_suffix(".commands")
script.write_text("\n".join(COMMANDS) + "\n")
EXPECTED = struct.pack("<4I", 7, 7, 7, 7)


def debug(injection):
    output.unlink(missing_ok=True)
    trace.unlink(missing_ok=True)
    run = subprocess.run(
        ["msdebug", "-b", "-o", f"command source -e false -c false {script}", "--",
         "msdebug-launch", "--simulator", "Ascend910B1", kernels, "--kernel", "add_to",
         "--blocks", "4", "--arg", f"out:16:{output}", "--arg", "u32:7"],
        env={**os.environ, "MSDEBUG_SIMULATOR_INJECT": injection,
             "MSDEBUG_DRIVER_TRACE": str(trace)},
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        timeout=60)
    right = output.exists() and output.read_bytes() == EXPECTED
    shown = re.findall(r"^\(uint32_t\) (?:\$\d+ = )?(\d+)$", run.stdout, re.MULTILINE)
    complained = re.search(r"error|warning", run.stdout) is not None
    clean = right and shown == ["7"] and not complained
    # A trap that was left in the code, or a core left halted, would spoil the result.
    if (run.returncode < 0 or not (right or "vanish" in injection) or shown not in ([], ["7"])
            or not (clean or complained)):
        sys.exit(f"with {injection}, status {run.returncode}:\n{run.stdout}")
    return clean


assert debug("")
requests = sum("CQ_RECV" not in line for line in trace.read_text().splitlines())
for harmless in ["event-first", "duplicate"]:
    assert debug(harmless), harmless

if sys.argv[3:]:
    injections = [f"{kind}@{number}" for number in range(1, requests + 1) for kind in sys.argv[3:]]
else:
    injections = ["busy", "switch-off", "error:ENABLE_DEBUG_MODE", "error:GM_COPY@2",
                  "error:INVALID_INSTR_CACHE@1", "error:RESUME_DEVICE@1", "error:READ_REGISTER",
                  "late:SINGLE_STEP_DEVICE@1", "full:GET_CORES_INFO@1", "vanish:RESUME_DEVICE@1"]
for injection in injections:
    print(injection, "recovered" if debug(injection) else "reported", flush=True)
