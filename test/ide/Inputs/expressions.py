"""expressions.py FOLDER: each way to evaluate an expression gives what the host computes.

Conditions, MI, `p` and `v` (which a DAP watch uses) each have an evaluator of their own.
"""

import math
import re
import struct
import subprocess
import sys
from pathlib import Path

from mi import BUILD, INPUTS, Client, quote

EXPRESSIONS = (INPUTS / "expressions.txt").read_text().splitlines()
FOLDER = Path(sys.argv[1])


def compute_on_host():
    (FOLDER / "host.cpp").write_text(
        '#include "variables.h"\n#include <iostream>\n'
        "int main() { int32_t n = 5, g[4]; VARIABLES(n, g) std::cout.precision(17);"
        + "".join(f"std::cout << +({text}) << ' ';\n" for text in EXPRESSIONS) + "}")
    subprocess.run(["clang++", "-w", "-I", INPUTS, "host.cpp", "-o", "host"], cwd=FOLDER,
                   check=True)
    return subprocess.check_output([FOLDER / "host"], text=True).split()


def start_kernel(level):
    """Line 5 has all variables set, and what follows keeps some alive under optimisation."""
    (FOLDER / "kernel.cpp").write_text(
        '#include "kernel_operator.h"\n#include "variables.h"\n'
        'extern "C" __global__ __aicore__ void kernel(__gm__ int32_t *g, int32_t n) {\n'
        "VARIABLES(n, g)\nAscendC::PipeBarrier<PIPE_ALL>();\n"
        + "".join(f"g[{8 + at}] = ({text}) > g[0];\n" for at, text in enumerate(EXPRESSIONS)) + "}")
    subprocess.run(["msdebug-cc", "-g", "-w", level, "-I", INPUTS, "kernel.cpp", "-o", "kernel.o"],
                   cwd=FOLDER, check=True)
    return Client("-nx", "--args", BUILD / "bin/msdebug-launch", "--simulator", "Ascend910B1",
                  FOLDER / "kernel.o", "--arg", "out:4096", "--arg", "i32:5")


def is_same(shown, wanted):
    if character := re.fullmatch(r"'(.*)'", shown):
        return ord(character[1].encode().decode("unicode_escape")) == int(wanted) % 256
    shown = {"true": "1", "false": "0"}.get(shown, shown.split()[0])
    if re.fullmatch(r"-?\d+ -?\d+", f"{shown} {wanted}") and int(shown) == int(wanted):
        return True
    # A float is shown with no more digits than tell it from its neighbours.
    as_float, = struct.unpack("f", struct.pack("f", float(shown)))
    return not re.fullmatch(r"-?\d+", shown) and float(wanted) in (float(shown), as_float)


def evaluate(mi, how, text):
    """Nothing if it is refused or unavailable."""
    if how == "MI":
        return mi.request(f"-data-evaluate-expression {quote(text)}").data.get("value")
    command = f"p {text}" if how == "p" else f"v -- {quote(text)}"
    reply = mi.request(f"-interpreter-exec console {quote(command)}")
    if reply.kind != "^done" or "unavailable" in reply.data["result"]:
        return None
    return reply.data["result"].rsplit(" = ", 1)[1].strip("\n)")


def check(level, wanted):
    with start_kernel(level) as mi:
        for text, value in wanted.items():
            value += "u" if value.isdigit() and int(value) >> 63 else ""
            for test in "==", "!=":
                mi(f"-break-insert -f -c {quote(f'({text}) {test} {value}')} kernel.cpp:5")
        mi.resume("-exec-run")
        hits = [point["times"] for point in mi("-break-list")["BreakpointTable"]["body"]]
        for text, equal, unequal in zip(wanted, hits[::2], hits[1::2], strict=True):
            # A condition that cannot be evaluated stops.
            assert equal == "1" and (unequal == "0" or level != "-O0"), (level, text)

        # `v` knows few operators.
        for how, least in {"MI": 1, "p": 1, "v": 0.2}.items():
            shown = {text: value for text in wanted if (value := evaluate(mi, how, text))}
            wrong = {text: value for text, value in shown.items()
                     if not is_same(value, wanted[text])}
            assert not wrong, (level, how, wrong)
            least *= len(wanted) if level == "-O0" else len(wanted) / 4
            assert len(shown) >= math.floor(least), (level, how, wanted.keys() - shown.keys())


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    on_host = dict(zip(EXPRESSIONS, compute_on_host(), strict=True))
    for optimisation in "-O0", "-O2":
        check(optimisation, on_host)
