"""Plays another user, against the processes of the run that has this folder as its own.

usage: stranger.py FOLDER
"""

import os
import socket
import sys
from pathlib import Path

NOBODY = 65534
LISTENING = "00010000"


def find_descriptors(folder: Path) -> dict[Path, str]:
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder and int(process.name) != os.getpid():
                found.update({link: os.readlink(link) for link in (process / "fd").iterdir()})
        except OSError:
            continue  # It has ended.
    return found


def call(name: str) -> str:
    with socket.socket(socket.AF_UNIX) as caller:
        # A program that is stopped cannot even hang up.
        caller.settimeout(0.2 if "doorbell" in name else 30)
        caller.connect("\0" + name)
        try:
            return "ANSWERS" if caller.recv(1) else "refuses"
        except socket.timeout:
            return "is silent"


folder = Path(sys.argv[1]).resolve()
descriptors = find_descriptors(folder)
rows = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
names = sorted(row[7][1:] for row in rows
               if row[3] == LISTENING and f"socket:[{row[6]}]" in descriptors.values())
memory = [link for link, target in descriptors.items() if target.startswith("/memfd:")]
modes = {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}

os.setuid(NOBODY)
for name in names:
    print(name.split(".")[0], call(name))
print(f"{sum(os.access(link, os.R_OK) for link in memory)} of {len(memory)} memories readable")
for name, mode in sorted(modes.items()):
    print(f"{name} {mode:o}")
