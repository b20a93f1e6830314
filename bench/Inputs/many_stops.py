"""Stops many times, and checks that no process of the run has grown. It runs inside msdebug.

usage: script many_stops.check(COMMANDS, STOPS)
"""

import ctypes
import os
from pathlib import Path
from typing import NamedTuple

import lldb

WARM_UP = 50
# Less than one allocation for each stop. The allocator's own drift is a fixed amount.
BYTES_PER_STOP, DRIFT = 16, 128 << 10


class Use(NamedTuple):
    memory: int
    descriptors: int
    threads: int


class Heap(ctypes.Structure):
    """glibc's mallinfo2."""
    _fields_ = [(name, ctypes.c_size_t) for name in
                "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks top".split()]


def count_allocated() -> int:
    ask = ctypes.CDLL(None).mallinfo2
    ask.restype = Heap
    heap = ask()
    return int(heap.uordblks + heap.hblkhd)


def measure(pid: int) -> Use:
    """Memory is what is resident, but in the debugger, whose heap fragments, what is allocated."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    memory = count_allocated() if pid == os.getpid() else int(status["RssAnon"].split()[0]) << 10
    return Use(memory, len(os.listdir(f"/proc/{pid}/fd")), int(status["Threads"]))


def find_processes() -> dict[str, int]:
    """The simulator is no child of the program, but has its environment."""
    program = lldb.debugger.GetSelectedTarget().GetProcess().GetProcessID()
    mark = next(variable for variable in Path(f"/proc/{program}/environ").read_bytes().split(b"\0")
                if variable.startswith(b"MSOP_SOCKET_PATH="))
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if ((folder / "exe").readlink().name == "msdebug-simulator"
                    and mark in (folder / "environ").read_bytes()):
                return {"debugger": os.getpid(), "program": program, "simulator": int(folder.name)}
        except OSError:
            continue  # It has ended, or is another user's.
    raise LookupError("no simulator")


def repeat(commands: list[str], count: int) -> None:
    for command in commands * count:
        result = lldb.SBCommandReturnObject()
        # LLDB would go on using the frame in which the script began.
        thread = lldb.debugger.GetSelectedTarget().GetProcess().GetSelectedThread()
        lldb.debugger.GetCommandInterpreter().HandleCommand(
            command, lldb.SBExecutionContext(thread.GetSelectedFrame()), result)
        assert result.Succeeded(), result.GetError()


def check(commands: list[str], stops: int) -> None:
    processes = find_processes()
    repeat(commands, WARM_UP)
    before = {name: measure(pid) for name, pid in processes.items()}
    repeat(commands, stops)
    for name, pid in processes.items():
        old, new = before[name], measure(pid)
        is_flat = new.memory - old.memory <= DRIFT + BYTES_PER_STOP * stops and new[1:] == old[1:]
        print(f"{stops} times `{'; '.join(commands)}`, {name}: "
              f"{(new.memory - old.memory) >> 10:+} KiB, "
              f"{new.descriptors - old.descriptors:+} descriptors, {new.threads - old.threads:+} "
              f"threads: {'flat' if is_flat else 'GROWS'}")
