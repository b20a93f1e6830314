"""mutate_dwarf.py IMAGE FIRST COUNT -- COMMAND...: runs a command on damaged copies of an image.

Each seed changes a few bytes in the debug sections of `damaged.o`. The command may fail, but must
neither crash nor hang.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

image, first, count, _, *command = sys.argv[1:]
table = subprocess.run(["llvm-readelf", "-SW", image], capture_output=True, text=True, check=True)
sections = [(int(offset, 16), int(size, 16)) for offset, size in
            re.findall(r" \.debug_\w+ +\w+ +\w+ (\w+) (\w+)", table.stdout)]
failures = 0
for seed in range(int(first), int(first) + int(count)):
    chance = random.Random(seed)
    data = bytearray(Path(image).read_bytes())
    for offset, size in chance.choices(sections, [size ** 0.5 for _, size in sections], k=2):
        for at in chance.choices(range(offset, offset + size), k=1 + size // 2000):
            data[at] = chance.choice([0, 0xff, 0x80, data[at] ^ 1, chance.randrange(256)])
    Path("damaged.o").write_bytes(data)
    done = subprocess.run(["timeout", "60", *command], capture_output=True, check=False)
    if done.returncode not in (0, 1):
        Path(f"seed-{seed}.log").write_bytes(done.stderr)
        print(f"seed {seed}: status {done.returncode}", flush=True)
        failures += 1
sys.exit(failures > 0)
