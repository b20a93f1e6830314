"""Copies a core file as if the runtime had failed to write some types of section.

usage: drop_sections.py CORE COPY TYPE...

The type "tensors" stands for those of the regions, as when a kernel describes no arguments.
"""

import struct
import sys
from pathlib import Path

GLOBAL_TABLE, WORKSPACE = 0x80000005, 4

core = bytearray(Path(sys.argv[1]).read_bytes())
table, count = struct.unpack_from("<Q12xH", core, 40)
for header in range(table, table + 64 * count, 64):
    kind, _, _, start, size = struct.unpack_from("<I4Q", core, header + 4)
    if kind == GLOBAL_TABLE and "tensors" in sys.argv[3:]:
        for record in range(start, start + size, 232):
            section, role = struct.unpack_from("<IH", core, record + 16)
            if role <= WORKSPACE:
                core[record:record + 16] = bytes(16)
                core[table + 64 * section:table + 64 * (section + 1)] = bytes(64)
    if f"{kind:#x}" in sys.argv[3:]:
        core[header:header + 64] = bytes(64)
Path(sys.argv[2]).write_bytes(core)
