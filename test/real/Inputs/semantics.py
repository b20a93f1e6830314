"""Runs single 910B instructions, and compares what they compute with what is expected."""

import math
import struct
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ONES = 2**64 - 1
Case = tuple[list[int], dict[int, int], dict[int, int]]

# Words, and registers before and after. The vendor's traces confirm these rules.
TRACED: list[Case] = [
    ([0x073a9abc], {29: ONES}, {29: 0x9abc}),
    ([0x07971234], {11: ONES}, {11: 0xffff1234ffffffff}),
    ([0x100ef001], {}, {7: 0x78008}),
    ([0x029e3880], {15: 1}, {15: 0}),
    ([0x00220481], {0: 2**63, 9: 2**63 + 5}, {17: 5}),
    ([0x00021102], {1: 3, 2: 5}, {1: -2}),
    ([0x083ddfff, 0x08bfe801], {29: 1}, {30: 0x1000, 31: 0x7ff}),
    ([0x003af884], {29: 5, 15: 6, 17: 7}, {29: 47}),
    ([0x00003003], {3: 2**33, 0: 3}, {0: 3 * 2**33}),
    ([0x00003005], {3: 23, 0: 5}, {0: 4}),
    ([0x00000106], {0: 23, 2: 5}, {0: 3}),
    ([0x00e7338a, 0x00c4218b], {19: 12, 7: 10, 2: 12, 3: 10}, {19: 8, 2: 14}),
    ([0x02271080, 0x02dcc180], {17: 5, 12: 5}, {19: -5, 14: -6}),
    ([0x02e40221, 0x02400283], {18: 3, 0: 77}, {18: 3 << 33, 0: 9}),
    ([0x02042980, 0x02086a00], {2: 0x1fe, 6: 0x1fe}, {2: -2, 4: 0xfe}),
    ([0x026b8b01], {21: 3}, {21: (1 << 56) + 3}),
    ([0x02678b00], {19: ONES}, {19: ONES - (1 << 56)}),
    ([0x02c83380, 0x02c64440], {3: 0b1011}, {4: 2, 3: 0b1111}),
    ([0x0a011005, 0x00e42309], {17: 5, 2: 8, 6: 9}, {18: 8}),
    ([0x0a011005, 0x00e42309], {17: 4, 2: 8, 6: 9}, {18: 9}),
    ([0x0040322e, 0x00e42309], {3: 1, 4: -1, 2: 8, 6: 9}, {18: 8}),
    ([0x02160900, 0x00e42309], {0: 1, 2: 8, 6: 9}, {18: 8}),
    ([0x001cf71f], {15: 1, 14: 2}, {14: 1}),
    ([0x02075900, 0x02263880], {21: 1 << 56}, {19: 1 << 56}),
    ([0x0809a020, 0x09c24161, 0x03cba010, 0x03cda018], {1: 5, 2: 6}, {5: 5, 6: 6}),
    ([0x0f81a082, 0x0383a004], {}, {1: 0xffffffff}),
    ([0x0e01a401, 0x0103a400], {8: 9}, {1: 1}),
]

# What the compiler's use of an instruction implies. X26 holds a place in GM.
IMPLIED: list[Case] = [
    ([0x00003005], {3: -7, 0: 2}, {0: -3}),
    ([0x00403005], {3: -8, 0: 2}, {0: 2**63 - 4}),
    ([0x00000106], {0: -7, 2: 4}, {0: -3}),
    ([0x02842980], {2: 0x180000000}, {2: -2**31}),
    ([0x02040281], {2: -4}, {2: -2}),
    ([0x02440281], {2: -4}, {2: 2**63 - 2}),
    ([0x02046cc2], {2: ONES, 6: 0xa}, {2: ONES - (5 << 6)}),
    ([0x00823201], {3: 0x3fc00000, 4: 0x40100000}, {1: 0x40700000}),
    ([0x04c3a008, 0x0385a00c], {1: 0xfedcba9876543210}, {2: 0xfedcba98}),
    ([0x04c3a000, 0x0987a200], {1: 0x100000040}, {3: 0x40, 4: 1}),
    ([0x02106900, 0x40820000, 0x08021003, 0x41200000], {6: 5, 1: 0}, {1: 15}),
    ([0x02021586, 0x02041587], {1: 0x3fc00000}, {1: 0x3e00, 2: 0x3fc00000}),
    ([0x0809a000, 0x14c24008, 0x0809a000, 0x13ca4008, 0x00084d02], {1: 77}, {5: 77, 4: 8}),
    ([0x48218043, 0x07080001], {3: 9, 4: 0}, {4: 0}),
]


def run(lines: list[str], data: bytes, size: int, flags: str = "0x930000") -> bytes:
    """Raises CalledProcessError, with the messages as its `stderr`, if there is no result."""
    Path("k.s").write_text("\n".join([f'.include "{HERE}/words.s"', "kernel k", *lines,
                                      "finish k\n"]))
    Path("in").write_bytes(data)
    subprocess.run([sys.executable, HERE / "../../Inputs/assemble.py", "k.s", "k.o",
                    f"--flags={flags}"], check=True)
    subprocess.run(["msdebug-launch", "--simulator=Ascend910B1", "k.o", "--arg=in:in",
                    f"--arg=out:{size}:out"], check=True, stderr=subprocess.PIPE, text=True)
    return Path("out").read_bytes()


def check_scalars(cases: list[Case]) -> None:
    lines = ["argument 26, 0", "argument 27, 1"]
    expected: list[tuple[list[int], int]] = []
    for words, before, after in cases:
        lines += [f"set {number}, {value & ONES}" for number, value in before.items()]
        lines += [f".long {word}" for word in words]
        for number, value in after.items():
            lines.append(f"store {number}, 27, {8 * len(expected)}")
            expected.append((words, value & ONES))
    results = struct.iter_unpack("<Q", run(lines, bytes(64), 8 * len(expected)))
    for (words, value), (result,) in zip(expected, results, strict=True):
        assert result == value, f"{words[-1]:#x} gave {result:#x}, not {value:#x}"


def check_logarithm() -> None:
    """Half to float and back, on a counted tail of 100 elements, between byte-wise copies."""
    values = [1 + i / 4 for i in range(100)]
    results = struct.unpack("<104e", run([
        "set 2, 0", "set 3, 0x1000", "set 8, (200<<16)+0x10", "word 0x6b800001, 2, 0, 8, 2",
        "set 4, 1<<56", "word 0x02060900, 0, 4",
        "set 5, 100", "word 0x80400000, 0, 0, 0, 5", "word 0x80400080, 0, 0, 0, 2",
        "set 6, 0x100040800010001", "word 0x8c400000, 3, 2, 6",
        "set 6, 0x100080800010001", "word 0x83c00280, 3, 3, 0, 6",
        "set 6, 0x100080400010001", "word 0x8c000008, 2, 3, 6",
        "set 7, 0x4000", "set 6, 0x100080800010001", "word 0x97400001, 2, 2, 7, 6",
        "word 0x6bc00001, 1, 2, 8, 2"], struct.pack("<100e", *values), 208))
    assert results[100:] == (0, 0, 0, 0), results
    for value, result in zip(values, results):
        assert math.isclose(result, 2 * math.log(value), rel_tol=1e-3), (value, result)


def check_masked_sum() -> None:
    """Two repeats, in which the mask picks every other element."""
    results = struct.unpack("<128i", run([
        "copy_in 0, 0, 16", "set 2, 0", "set 3, 0x5555555555555555",
        "word 0x80400000, 0, 0, 0, 3", "word 0x80400080, 0, 0, 0, 2",
        "set 6, 0x200080808010101", "word 0x85000000, 2, 2, 2, 6",
        "copy_out 1, 0, 16"], struct.pack("<128i", *range(128)), 512))
    assert list(results) == [i if i % 2 else 2 * i for i in range(128)], results


def check_gaps() -> None:
    """Three bursts of one block: every other one is read, and every third written."""
    data = bytes(range(224))
    result = run(["copy_in 0, 0, 7", "set 2, 0", "set 3, (2<<48)+(1<<32)+(1<<16)+0x30",
                  "word 0x71000008, 2, 0, 3", "copy_out 1, 0, 7"], data, 224)
    assert [result[96 * i:][:32] for i in range(3)] == [data[64 * i:][:32] for i in range(3)]


def check_padding() -> None:
    """Two bursts of 6 bytes, 4 apart, go a block apart; each gets 1 element before it."""
    data = bytes(range(128))
    result = run(["copy_in 0, 0, 3", "set 2, 0", "set 3, 0xbbaa", "word 0x028c0900, 0, 3",
                  "set 4, (2<<54)+(1<<48)+(6<<16)+0x20", "set 5, (1<<32)+4",
                  "word 0x6b800001, 2, 0, 4, 5", "copy_out 1, 0, 3"], data, 96)
    first, second = (b"\xaa\xbb" + data[at:at + 6] + b"\xaa\xbb" * 12 for at in (0, 10))
    assert result == first + data[32:64] + second, result


def check_fill() -> None:
    result = run(["set 2, 0", "set 3, 0x11223344", "word 0x021e0900, 0, 3", "set 4, 0x20001",
                  "word 0x60400006, 2, 0, 4", "set 4, 0x20010", "word 0x72000010, 1, 2, 4"],
                 b"0", 64, flags="0x940000")
    assert result == struct.pack("<I", 0x11223344) * 16, result


def compute(lines: list[str], values: list[float], count: int, mask: int = ONES,
            is_count: bool = False) -> list[float]:
    """The values are at X2 in UB. The results are at X3, and the settings come from X6."""
    return list(struct.unpack(f"<{count}f", run([
        f"copy_in 0, 0, {len(values) // 8}", "set 2, 0", "set 3, 0x1000",
        f"set 4, {is_count << 56}", "word 0x02060900, 0, 4",
        f"set 5, {mask}", "word 0x80400000, 0, 0, 0, 5", "word 0x80400080, 0, 0, 0, 2", *lines,
        "set 8, 0", f"set 9, ({4 * count}<<16)+0x10", "word 0x6bc00002, 1, 3, 9, 8"],
        struct.pack(f"<{len(values)}f", *values), 4 * count)))


def check_vectors() -> None:
    values = [float(i) for i in range(256)]

    def sums(length: int, first: int, end: int) -> list[float]:
        return [sum(values[i:i + length]) for i in range(first, end, length)]

    # A reduction's settings are the results' stride, and the source's by block and by repeat.
    every_other = "set 6, 0x200001000010001"
    for word, length in (0x83c00380, 64), (0x83c00600, 8), (0x83c00780, 2):
        assert compute([every_other, f"word {word}, 3, 2, 0, 6"], values, 128 // length) \
            == sums(length, 0, 64) + sums(length, 128, 192), hex(word)
    accumulate = ["set 6, 0x100000800010001", "word 0x83c00382, 3, 2, 0, 6", "word 0x02817880, 7",
                  "set 8, 0x81000", "store 7, 8"]
    assert compute(accumulate, values, 1, 100, True) == [4950]
    assert compute(["set 6, 0x100000800000001", "word 0x8000004c, 3, 2, 6"], values, 64) \
        == [i // 8 for i in range(64)]
    # Two rows of 72 elements, from 128 apart.
    assert compute(["set 6, 0x200100900010001", "word 0x82800700, 3, 2, 0, 6"], values, 144, 72,
                   True) == values[:72] + values[128:200]
    assert compute(["set 6, 0x100080800010001", "set 7, 0x3f000000", "word 0x92c00000, 3, 2, 7, 6"],
                   [-4, 4] * 32, 2) == [-2, 4]


def check_gaps_in_evidence() -> None:
    """Each leaves its result not computed."""
    def scalar(word: int, value: int) -> list[str]:
        return [f"set 7, {value}", f"word {word}, 7, 7", "set 8, 0x81000", "store 7, 8"]

    settings = "set 6, 0x100080800010001"
    for reason, lines in {
        "VEXP.F16": [settings, "word 0x83400080, 3, 2, 0, 6"],
        "VCOPY.B32": [settings, "word 0x82800700, 3, 2, 0, 6"],
        "VEXP.F32": [settings, "set 4, 1<<59", "word 0x02060900, 0, 4",
                     "word 0x83c00080, 3, 2, 0, 6"],
        "<vector>": [".long 0x9f000000"],
        "VMOVMASK": [".long 0x9e000003"],
        "an overflow in VCONV.F32_F16": [settings, "word 0x8c000008, 3, 2, 6"],
        "an empty sum in VCGADD": ["word 0x80400000, 0, 0, 0, 2", "set 6, 0x100000800010001",
                                   "word 0x83c00600, 3, 2, 0, 6"],
        "ABS.S64": scalar(0x02000100, 1),
        "CLZ": scalar(0x02c00480, 1),
        "SBCNT1": scalar(0x02c00340, 1),
        "SFF1": scalar(0x02c003c0, 1),
        "NEG.F32": scalar(0x02800080, 0),
        "MAX.F32": scalar(0x00800387, 0x7fc00000),
        "CONV.F32_S32.Z": scalar(0x02000583, 0x7f000000),
        "CONV.F32_F16": scalar(0x02000586, 0x7f000000),
        "MOV_XD_SPR X7, SPR87": ["word 0x02817880, 7", "set 8, 0x81000", "store 7, 8"],
    }.items():
        try:
            compute(lines, [1e9] * 64, 1)
        except subprocess.CalledProcessError as error:
            assert f"out: the simulator does not model {reason}" in error.stderr, error.stderr
        else:
            raise AssertionError(f"{reason} gave a value")


check_scalars(TRACED + IMPLIED)
check_logarithm()
check_masked_sum()
check_gaps()
check_padding()
check_fill()
check_vectors()
check_gaps_in_evidence()
