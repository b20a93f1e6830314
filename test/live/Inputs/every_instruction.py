"""every_instruction.py FOLDER -O0|-O2 FILE: step through kernels, and check each value shown.

Each paragraph of FILE gives one kernel's declarations, on the lines that start with `|`.
"""

import sys
from pathlib import Path

import lldb
from random_kernel import Kernel

INSTRUCTIONS = 250


def walk(folder: Path, declarations: list[str], optimized: bool) -> int:
    kernel = Kernel(folder, declarations, "Ascend910B1", optimized)
    debugger = lldb.SBDebugger.Create()
    debugger.SetAsync(False)
    process = kernel.launch(debugger, seed=0)
    # Block 0 would make many values 0.
    process.SetSelectedThread(max((core for core in process if core.id >> 30),
                                  key=lambda core: core.frames[0].FindRegister("block").unsigned))
    checked = 0
    for _ in range(INSTRUCTIONS):
        checked += kernel.check_values(process.selected_thread)
        process.selected_thread.StepInstruction(False)
    process.Kill()
    lldb.SBDebugger.Destroy(debugger)
    return checked


def main() -> None:
    for paragraph in Path(sys.argv[3]).read_text().split("\n\n"):
        if declarations := [line[1:] for line in paragraph.splitlines() if line.startswith("|")]:
            checked = walk(Path(sys.argv[1]).resolve(), declarations, sys.argv[2] == "-O2")
            assert checked > INSTRUCTIONS, f"only {checked} values were shown"


if __name__ == "__main__":
    main()
