"""random_debugging.py FOLDER FIRST COUNT: debug a random kernel at random, for each seed.

The same source runs on the host and records every value. The debugger must show no other, a
saved core must agree with the live stop, and the kernel's output must be the host's.
"""

import random
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import lldb
from random_kernel import BLOCKS, STRIDE, Kernel, get_variables, make_declarations

SOCS = ["Ascend910B1", "Ascend310P3", "Ascend950PR_9599"]
ACTIONS = (["next"] * 4 + ["step"] * 3 + ["stepi", "finish", "continue", "continue", "break",
                                          "break", "delete", "switch", "read", "interrupt"])


def run_command(debugger: lldb.SBDebugger, command: str) -> str:
    result = lldb.SBCommandReturnObject()
    debugger.GetCommandInterpreter().HandleCommand(command, result)
    assert result.Succeeded(), f"{command}: {result.GetError()}"
    return str(result.GetOutput())


def get_cores(process: lldb.SBProcess) -> list[lldb.SBThread]:
    return [thread for thread in process if thread.id >> 30]


def describe(thread: lldb.SBThread) -> list[object]:
    return [(frame.line_entry.line, {variable.name: variable.value for variable in frame.variables})
            for frame in thread]


class Session:
    def __init__(self, folder: Path, seed: int) -> None:
        self.rng = random.Random(seed)
        self.kernel = Kernel(folder, make_declarations(self.rng), SOCS[seed % 3], seed // 3 % 2 > 0)
        self.debugger = lldb.SBDebugger.Create()
        self.debugger.SetAsync(False)
        self.process = self.kernel.launch(self.debugger, seed)
        self.target = self.process.target
        self.repeats = True

    def read_output(self, debugger: lldb.SBDebugger) -> list[int]:
        command = f"x -m GM -s4 -fu -l1 -c{BLOCKS * STRIDE} {self.kernel.address}"
        return [int(line.split()[-1]) for line in run_command(debugger, command).splitlines()]

    def check_reads(self) -> None:
        words = self.read_output(self.debugger)
        for block, expected in self.kernel.words.items():
            for word, final in zip(words[block * STRIDE:], expected):
                assert word in (0, final), f"block {block} has {word}, not {final}"
        frame = self.process.selected_thread.frames[0]
        for variable in get_variables(frame):
            if variable.value and not variable.type.is_pointer:
                value = frame.EvaluateExpression(variable.name)
                assert value.value == variable.value, f"{value} is not {variable}"

    def check_core(self) -> None:
        path = self.kernel.folder / "saved.core"
        run_command(self.debugger, f"process save-core {path}")
        other = lldb.SBDebugger.Create()
        saved = {core.name: describe(core) for core in other.CreateTarget("").LoadCore(str(path))}
        for core in get_cores(self.process):
            live = describe(core)
            # A core file shows the calls that are about to begin as well.
            assert saved[core.name][-len(live):] == live, f"{saved[core.name]} != {live}"
        assert self.read_output(other) == self.read_output(self.debugger)
        lldb.SBDebugger.Destroy(other)

    def wait_for(self, state: int) -> None:
        event = lldb.SBEvent()
        while self.debugger.GetListener().WaitForEvent(60, event):
            if lldb.SBProcess.GetStateFromEvent(event) == state:
                return
        raise AssertionError(f"never {lldb.SBDebugger.StateAsCString(state)}: {self.process}")

    def interrupt(self) -> None:
        self.target.DisableAllBreakpoints()
        self.debugger.GetListener().Clear()
        self.debugger.SetAsync(True)
        self.process.Continue()
        self.wait_for(lldb.eStateRunning)
        time.sleep(self.rng.random() / 1000)
        self.process.SendAsyncInterrupt()
        self.wait_for(lldb.eStateStopped)
        self.debugger.SetAsync(False)
        self.target.EnableAllBreakpoints()
        paused = [core for core in get_cores(self.process)
                  if core.stop_reason != lldb.eStopReasonNone]
        assert paused, self.process.threads
        self.process.SetSelectedThread(paused[0])

    def end_repeats(self) -> None:
        flag = self.kernel.address + BLOCKS * STRIDE * 4
        run_command(self.debugger, f"memory write -m GM {flag} 1")
        self.repeats = False

    def act(self, action: str) -> bool:
        """Returns whether the action can be taken here."""
        if action == "break":
            line = self.rng.randrange(5, self.kernel.find_line("return sum"))
            point = self.target.BreakpointCreateByLocation("kernel.cpp", line)
            point.SetCondition(self.rng.choice(["", "$block != 1", "(int)$core >= 1"]))
        elif action == "delete" and self.target.num_breakpoints > 1:
            self.target.BreakpointDelete(self.rng.choice(self.target.breakpoints[1:]).id)
        elif action == "switch":
            self.process.SetSelectedThread(self.rng.choice(get_cores(self.process)))
        elif action == "read":
            self.check_reads()
        elif action == "interrupt" and self.repeats:
            self.interrupt()
        elif action == "save" and "310P" not in self.kernel.soc:  # It has no core files.
            self.check_core()
        elif action in ("next", "step", "stepi", "continue") or (
                action == "finish" and len(self.process.selected_thread) > 1):
            run_command(self.debugger, action)
        else:
            return False
        return True

    def run(self) -> Counter[str]:
        done: Counter[str] = Counter()
        # It stays, so that each `continue` ends.
        self.target.BreakpointCreateByLocation("kernel.cpp", self.kernel.find_line("} while"))
        actions = self.rng.choices(ACTIONS, k=70)
        actions[self.rng.randrange(50)] = "save"
        for turn, action in enumerate(actions):
            if self.process.state != lldb.eStateStopped:
                break
            done["value"] += self.kernel.check_values(self.process.selected_thread)
            if turn == 50:
                self.end_repeats()
            done[action] += self.act(action)
        if self.process.state == lldb.eStateStopped:
            self.target.DeleteAllBreakpoints()
            self.process.Continue()
        assert (self.process.state, self.process.exit_state) == (lldb.eStateExited, 0), self.process
        self.kernel.check_output()
        return done


def main() -> None:
    folder, first, count = Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3])
    done: Counter[str] = Counter()
    failed = []
    for seed in range(first, first + count):
        print("seed", seed, flush=True)
        session = Session(folder, seed)
        try:
            done += session.run()
        except AssertionError:
            traceback.print_exc()
            failed.append(seed)
            session.process.Kill()
        lldb.SBDebugger.Destroy(session.debugger)
    print(", ".join(f"{action} {times}" for action, times in sorted(done.items())))
    sys.exit(f"failed seeds: {failed}" if failed else None)


if __name__ == "__main__":
    main()
