"""round_trip.py FOLDER FIRST COUNT: decode random instructions, and encode the text again.

The words lie near each row of the stand-in's table. msobjdump decodes them, and LLVM's assembler,
which shares nothing with it, must give the same words back.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[2]
TABLE = TESTS.parent / "libascend" / "isa" / "StandIn.def"
# The assembler lacks the device's own words, and a fence is shown without its operands.
OWN_FORMATS = ("Bare", "Control", "Work", "Fence")
# Three registers, then the bits that most rows fix.
FIELDS = [0x00000f80, 0x000f8000, 0x01f00000, 0x00007000, 0x06000000, 0xf8000000]
STAND_IN_910B = "0x935256"


def make_words(matches: list[int], seed: int) -> list[int]:
    rng = random.Random(seed)
    return [match ^ rng.getrandbits(32) & sum(field for field in FIELDS if rng.random() < 0.7)
            for match in matches]


def decode(folder: Path, words: list[int]) -> dict[int, str]:
    """The text of each word that has one, with a jump's target made relative."""
    (folder / "words.s").write_text(".globl f\n.type f, @function\nf:\n" + "".join(
        f".long {word}\n" for word in words) + ".size f, . - f\n")
    subprocess.run([sys.executable, TESTS / "Inputs" / "assemble.py", "words.s", "words.o",
                    "--flags", STAND_IN_910B], cwd=folder, check=True)
    listing = subprocess.check_output(["msobjdump", "--sass", folder / "words.o"], text=True)
    texts = {}
    for place, text in re.findall(r"^ *(\w+): \w{8} +([a-z][^<\n]*)", listing, re.M):
        address = int(place, 16)
        if jump := re.fullmatch(r"((?:jal|b\w+) .*)(0x\w+) *", text):
            text = jump[1] + str((int(jump[2], 16) - address + 2**63) % 2**64 - 2**63)
        if re.fullmatch(r"fcvt.*\d", text):  # The assembler's default is not always `dyn`.
            text += ", dyn"
        texts[words[address // 4]] = text
    return texts


def encode(texts: list[str]) -> list[int]:
    listing = subprocess.check_output(
        ["llvm-mc", "-triple=riscv64", "-mattr=+m,+zfinx,+zdinx,+zhinx", "-show-encoding"],
        input="\n".join(texts), text=True)
    return [int.from_bytes(bytes(int(byte, 16) for byte in found.split(",")), "little")
            for found in re.findall(r"encoding: \[(.*)\]", listing)]


def main() -> None:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(exist_ok=True)
    rows = re.findall(r"^OPCODE\(.*, (0x\w+), (\w+)\)", TABLE.read_text(), re.M)
    matches = [int(match, 16) for match, form in rows if form not in OWN_FORMATS]
    words = [word for seed in range(first, first + count) for word in make_words(matches, seed)]
    texts = decode(folder, words)
    assert len(texts) > len(words) // 3, f"only {len(texts)} of {len(words)} words have a text"
    for (word, text), again in zip(texts.items(), encode(list(texts.values())), strict=True):
        assert word == again, f"{word:#010x} is shown as `{text}`, which is {again:#010x}"
    print(len(texts), "instructions came back")


if __name__ == "__main__":
    main()
