"""Writes small, valid inputs for each fuzz target into FOLDER/TARGET/.

usage: make_seeds.py FOLDER
"""

import io
import lzma
import struct
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

TESTS = Path(__file__).parent.parent
SECTION = struct.Struct("<IIQQQQIIQQ")
GLOBAL, LOCAL, REGISTERS, GLOBAL_TABLE, LOCAL_TABLE = (0x80000000 + n for n in (1, 2, 3, 5, 6))


def assemble(*options: str) -> bytes:
    with tempfile.NamedTemporaryFile() as output:
        subprocess.run([sys.executable, TESTS / "Inputs" / "assemble.py",
                        TESTS / "binary" / "Inputs" / "add.s", output.name, *options], check=True)
        return Path(output.name).read_bytes()


def embed(section: str, data: bytes) -> bytes:
    source = f'.section "{section}","a"\n.byte {",".join(map(str, data))}\n'
    return subprocess.run(["llvm-mc", "-triple=aarch64", "-filetype=obj"], input=source.encode(),
                          stdout=subprocess.PIPE, check=True).stdout


def pack(name: str, data: bytes) -> bytes:
    archive, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(data)
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(data))
    script = f'#!/bin/sh\n# generated using Makeself\nskip="4"\nfilesizes="{archive.tell()}"\n'
    return script.encode() + archive.getvalue()


def shrink_section(kind: int, data: bytes, stride: int) -> bytes:
    if kind in (GLOBAL, LOCAL):
        return data[:64]
    rows = [data[start:start + stride] for start in range(0, len(data), stride or len(data) + 1)]
    if kind == REGISTERS:  # The error block, the PC, the thread dimensions and the first warps.
        return b"".join(row for index, row in enumerate(rows) if index >= len(rows) - 38
                        or row[:2] == b"\x40\0"
                        or (row[6] == 0x39 and row[0] < 5 and row[1] % 64 == 0))
    if kind in (GLOBAL_TABLE, LOCAL_TABLE):
        at = 8 if kind == GLOBAL_TABLE else 0
        return b"".join(row[:at] + struct.pack("<Q", min(64, *struct.unpack_from("<Q", row, at)))
                        + row[at + 8:] for row in rows)
    return data


def shrink(core: bytes) -> bytes:
    start, count = struct.unpack_from("<Q12xH", core, 40)
    body = table = b""
    for header in SECTION.iter_unpack(core[start:start + count * SECTION.size]):
        data = shrink_section(header[1], core[header[4]:header[4] + header[5]], header[9])
        table += SECTION.pack(*header[:4], 64 + len(body), len(data), *header[6:])
        body += data
    return core[:40] + struct.pack("<Q", 64 + len(body)) + core[48:64] + body + table


def counted(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


def converse(kernel: bytes) -> bytes:
    """A program selects a device, launches a kernel, has the launch copied, and unloads it."""
    launch = (struct.pack("<QIIQQ", 1, 2, 8, 0, 16) + counted(bytes(16))
              + counted(struct.pack("<II", 0, 8)) + struct.pack("<BII", 1, 0, 8))
    return b"".join(counted(bytes([kind]) + fields) for kind, fields in [
        (1, bytes(12) + counted(b"Ascend910B1") + counted(b"") * 2),
        (2, struct.pack("<I4Q", 0, 1, 1, 0x10000, 0) + counted(b"") * 2 + counted(kernel)),
        (3, launch), (8, b""), (4, struct.pack("<IQQ", 0, 0x2000, 64) + counted(b"")),
        (9, struct.pack("<Q", 1)), (10, struct.pack("<QQ", 0x2000, 64) + counted(bytes(8))),
        (11, launch), (12, b""), (6, struct.pack("<Q", 1)), (7, bytes(4))])


def reply(command: int, payload: bytes = b"") -> bytes:
    return b"\0" + struct.pack("<8xIII44s", command, 0, 0, payload)


def drive(status: int) -> bytes:
    """The device is opened, and then a core halts in SIMT code."""
    done, silence = b"\0", b"\1"
    opening = done + silence + done + reply(0) + silence + done + reply(8, b"\xff" * 32)
    event = reply(101, struct.pack("<BB2xIIIQ4H", 1, 2, status, 0, 0, 0x1000, 40, 2, 1, 0))
    core = reply(9, struct.pack("<BBH5IQ3H", 0, 2, 1, 1, 0, 0, 0, status, 0x1000, 40, 2, 1))
    return b"\0" + opening + event + (done + core) * 12


def npy(header: str, data: bytes) -> bytes:
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def make_seeds() -> dict[str, list[bytes]]:
    linked, relocatable = assemble(), assemble("--relocatable")
    entry = struct.pack("<5I", 1, 1, 1, len(linked), len(linked)) + linked
    return {
        "code": [linked],
        "container": [
            linked, embed(".aicore_binary", linked), embed("__aicore_rel_binary", relocatable),
            embed(".ascend.kernel.ascend910b3.ops", entry),
            b"!<arch>\n" + f"{'k.o/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(linked):<10}`\n".encode()
            + linked,
            pack("k.o", linked)],
        "core": [shrink(lzma.decompress(path.read_bytes()))
                 for path in sorted((TESTS / "Inputs" / "cores").glob("*.xz"))],
        "driver": [drive(2), drive(4)],
        "instructions": [struct.pack("<IBQ", flags, position, 0) + linked[:1024]
                         for flags in (0, 0x8a0000, 0x930000, 0x990000) for position in range(3)],
        "json": [b'\xef\xbb\xbf{"blockDim": -1, "kernelList": [{"kernelName": "a\\"[\\u00e9"}]}'],
        "location": [b"\x08\x91\x10\x31\x16\x18\x92\x5e\x00",
                     b"\x08\x92\x41\x00\x9f\x93\x04\x92\x42\x08\x23\x04\x06\x93\x04"],
        "log": [path.read_bytes() for path in sorted(TESTS.glob("explain/Inputs/logs/*.log"))],
        "line-header": [struct.pack("<IHBBI6B", 27, 5, 8, 0, 19, 4, 1, 1, 251, 14, 1)
                        + b"\1\1\x08\1d\0" + b"\1\1\x08\1f\0"],
        "meta": [struct.pack("<HHIHH4xQ", 1, 4, 3, 14, 12, 7)],
        "mi": [b'12-break-insert -t -c "i == \\"2\\"\\n" -i 3 --thread 1 --line 4 k.cpp:5',
               b"-exec-arguments 'a b' \"c\\$\" d\\ e", b"-stack-list-arguments --all-values 0 1"],
        "npy": [npy("{'descr': '>f2', 'fortran_order': True, 'shape': (2, 3), }", bytes(12)),
                npy("{'descr': '|V1', 'fortran_order': False, 'shape': (), }", bytes(1))],
        "relocations": [linked, relocatable],
        "slice": [b"\x004,-1;2, -8:", b"\x01(2, 32, 64);..., ::-3", b"\x0416x256;1:9:2, 0"],
        "stub": [converse(linked)],
    }


if __name__ == "__main__":
    for target, seeds in make_seeds().items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for index, seed in enumerate(seeds):
            (folder / f"seed-{index}").write_bytes(seed)
