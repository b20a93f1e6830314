"""Steps through a real kernel with `step`, `next` and `finish`, in turn as a seed has it.

Import it at a stop in the kernel, with the device image's path in $IMAGE. Each backtrace is
compared with llvm-symbolizer's inlined calls.
"""

import json
import os
import random
import subprocess
from collections import Counter
from typing import Any

import lldb

Stack = list[tuple[str, int]]
MOST_STEPS = 150


def get_stack(thread: Any) -> Stack:
    """Outermost first."""
    return [(frame.line_entry.file.fullpath, frame.line_entry.line) for frame in thread][::-1]


def check_move(command: str, before: Stack, after: Stack) -> None:
    assert after[-1][1], "no line"
    if command == "step":
        assert "/tikcfw/" not in after[-1][0] or len(after) <= len(before), "entered the library"
    elif command == "next":
        assert len(after) <= len(before) and after != before, "entered a call, or stayed"
    else:
        assert len(after) < len(before), "did not return"


def check_backtraces(stops: list[tuple[int, list[int]]]) -> None:
    """A stop may hide the calls that begin at it."""
    output = subprocess.check_output(
        ["llvm-symbolizer", "--output-style=JSON", f"--obj={os.environ['IMAGE']}",
         *(hex(address) for address, _ in stops)])
    for (address, lines), answer in zip(stops, json.loads(output), strict=True):
        expected = [frame["Line"] for frame in answer["Symbol"]][::-1]
        assert expected[:len(lines)] == lines, f"{address:#x}: {lines}, not {expected}"


def __lldb_init_module(debugger: Any, _: Any) -> None:
    debugger.SetAsync(False)
    target = debugger.GetSelectedTarget()
    target.DeleteAllBreakpoints()
    thread = target.process.selected_thread
    chance, result = random.Random(0), lldb.SBCommandReturnObject()
    stops: list[tuple[int, list[int]]] = []
    seen: Counter[tuple[tuple[str, int], ...]] = Counter()
    while len(stops) < MOST_STEPS:
        before = get_stack(thread)
        command = chance.choices(["step", "next", "finish"],
                                 [12, 4 * (len(before) > 3), len(before) > 3])[0]
        seen[tuple(before)] += 1
        if seen[tuple(before)] > 2 and len(before) > 1:
            command = "finish"  # Out of a loop.
        debugger.GetCommandInterpreter().HandleCommand(command, result)
        assert result.Succeeded(), result.GetError()
        if target.process.state != lldb.eStateStopped or target.process.selected_thread != thread:
            break
        after = get_stack(thread)
        print(command, *(line for _, line in after), flush=True)
        check_move(command, before, after)
        pc = thread.GetFrameAtIndex(0).pc
        own = [frame for frame in thread if frame.function == thread.GetFrameAtIndex(0).function]
        stops.append((target.ResolveLoadAddress(pc).file_addr,
                      [line for _, line in after[-len(own):]]))
    check_backtraces(stops)
    print("steps:", len(stops))
