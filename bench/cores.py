"""Core files of any size, made from one of the tests'."""

import lzma
import os
import struct
from dataclasses import dataclass, replace
from pathlib import Path

from buildtools.steps import ROOT

FIXTURE = lzma.decompress((ROOT / "test/Inputs/cores/a2_mix_multicore.core.xz").read_bytes())
GLOBAL, LOCAL, REGISTERS, DEVICE, GLOBAL_TABLE, LOCAL_TABLE, KERNEL = range(0x80000001, 0x80000008)
FILE_KERNEL, FILE_JSON, KERNEL_NAME, NAMES = 0x80000008, 0x80000009, 0x8000000a, 3
HEADER = struct.Struct("<IIQQQQIIQQ")
CUBE_CORES, VECTOR_CORES = 25, 50
TENSOR_ADDRESS = 0x200000000000


@dataclass
class Section:
    name: str
    kind: int
    data: bytes = b""
    address: int = 0
    entry_size: int = 0
    hole: int = 0


def read_sections(core: bytes = FIXTURE) -> list[Section]:
    table, count = struct.unpack_from("<Q12xH", core, 40)
    headers = list(HEADER.iter_unpack(core[table:table + count * HEADER.size]))
    names = core[headers[-1][4]:]
    return [Section(names[name:].partition(b"\0")[0].decode(), kind, core[offset:offset + size],
                    address, entry_size)
            for name, kind, _, address, offset, size, _, _, _, entry_size in headers[:-1]]


def write_core(path: Path, sections: list[Section]) -> None:
    names = b"".join(section.name.encode() + b"\0" for section in sections)
    table, name = b"", 0
    with path.open("wb") as file:
        file.seek(64)
        for section in [*sections, Section("", NAMES, names + b"\0")]:
            table += HEADER.pack(name, section.kind, 0, section.address, file.tell(),
                                 len(section.data) + section.hole, 0, 0, 0, section.entry_size)
            name += len(section.name) + 1
            file.write(section.data)
            file.seek(section.hole, os.SEEK_CUR)
        start = file.tell()
        file.write(table)
        file.seek(0)
        file.write(FIXTURE[:40] + struct.pack("<Q", start) + FIXTURE[48:60]
                   + struct.pack("<HH", len(sections) + 1, len(sections)))


def add_tensor(sections: list[Section], tensor: Section) -> None:
    table = next(section for section in sections if section.kind == GLOBAL_TABLE)
    table.data += struct.pack("<QQIH210x", tensor.address, len(tensor.data) + tensor.hole,
                              len(sections), 2)
    sections.append(tensor)


def enlarge(tensor_bytes: int) -> list[Section]:
    """With every core of the chip, as copies of the fixture's, and four more tensors."""
    sections = read_sections()
    first = {section.kind: section for section in reversed(sections)}
    named = {section.name: section for section in sections}
    first[DEVICE].data = struct.pack(
        "<4Q", 2**CUBE_CORES - 1, 0, 2**VECTOR_CORES - 1, 0) + first[DEVICE].data[32:]
    present = [int(name.split(".")[-1]) for name in named if name.startswith(".ascend.regs")]
    for core in sorted(set(range(CUBE_CORES + VECTOR_CORES)) - set(present)):
        model = present[0 if core < CUBE_CORES else -1]
        table = replace(named[f".ascend.auxinfo.local.{model}"],
                        name=f".ascend.auxinfo.local.{core}")
        rows, table.data = struct.iter_unpack("<QI12s", table.data), b""
        for size, index, rest in rows:
            table.data += struct.pack("<QI12s", size, len(sections), rest)
            sections.append(replace(sections[index], name=f".ascend.local.{core}"))
        sections += [table, replace(named[f".ascend.regs.{model}"], name=f".ascend.regs.{core}")]
    for tensor in range(4):
        add_tensor(sections, Section(".ascend.global", GLOBAL, hole=tensor_bytes // 4,
                                     address=TENSOR_ADDRESS + (tensor << 40)))
    return sections
