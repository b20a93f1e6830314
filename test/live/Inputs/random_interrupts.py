"""random_interrupts.py KERNEL FIRST COUNT: type commands and Ctrl+C at random, for each seed.

KERNEL is built from waits.cpp. Afterwards the debugger must answer, and quit.
"""

import os
import random
import sys
import time

import pexpect

BREAK = "breakpoint set -f waits.cpp -p 'each turn'"
COMMANDS = ["continue"] * 6 + [
    "next", "step", "finish", "stepi", "bt", "v", "p turns", "register read", "thread list",
    "ascend info cores", "help", "disassemble", "x -m UB 0 -c 64", "breakpoint delete -f", BREAK,
    f"{BREAK} -G true", f"{BREAK} -c 'turns == -1'", f"{BREAK} -c '(long)turns < 0'"]


def listen(debugger, seconds):
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        debugger.expect([pexpect.TIMEOUT, ".+"], timeout=left)


def insist(debugger, line, answer):
    """A late Ctrl+C throws a line away, and a line that was typed ahead may resume the program."""
    for _ in range(20):
        debugger.sendintr()
        listen(debugger, 0.5)
        debugger.sendline(line)
        if debugger.expect([pexpect.TIMEOUT, answer], timeout=3):
            return
    sys.exit(f"no answer to '{line}'")


def run(kernel, seed):
    chance = random.Random(seed)
    debugger = pexpect.spawn(
        "msdebug", ["-O", "settings set auto-confirm true",
                    "-O", "settings set target.process.interrupt-timeout 600", "--",
                    "msdebug-launch", "--simulator", "Ascend910B1", kernel, "--kernel", "count",
                    "--blocks", chance.choice("128"), "--arg", "out:256"],
        env=dict(os.environ, TERM=chance.choice(["xterm", "dumb"])), timeout=60,
        dimensions=(50, 250))
    debugger.logfile_read = sys.stdout.buffer
    debugger.delaybeforesend = None
    debugger.expect("run-args")
    listen(debugger, 0.5)
    debugger.sendline("run")
    debugger.expect("Launch of Kernel")
    for _ in range(150):
        if chance.random() < 0.45:
            debugger.sendintr()
        else:
            debugger.sendline(chance.choice(COMMANDS))
        listen(debugger, chance.uniform(0, chance.choice([0, 0.001, 0.005, 0.02, 0.1])))
    insist(debugger, "process status", r"Process \d+ (stopped|exited)")
    insist(debugger, "quit", pexpect.EOF)
    if debugger.wait() != 0:
        sys.exit(f"seed {seed} ended with {debugger.exitstatus}, signal {debugger.signalstatus}")


first, count = map(int, sys.argv[2:])
for seed in range(first, first + count):
    run(sys.argv[1], seed)
