"""A kernel around some declarations, and every value that its source has on the host.

Each block repeats its work until a flag in global memory is set, so that it can be interrupted.
"""

import random
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import lldb

BLOCKS, ROUNDS = 3, 5
# A block's words: the AND and the OR of its results, then the sum after each round.
STRIDE = 16
TYPES = ["uint32_t"] * 4 + ["int32_t", "int32_t", "uint64_t", "int64_t", "uint16_t", "int8_t"]

SOURCE = """\
#ifndef RECORD
#include "kernel_operator.h"
#define RECORD(value) (void)0
#endif
__attribute__((noinline)) __aicore__ uint32_t Called(uint32_t a, uint32_t b) {
  return RECORD(a), RECORD(b), a * 5 + b;
}
__attribute__((noinline)) __aicore__ uint32_t Recursive(uint32_t n) {
  return RECORD(n), n ? Recursive(n - 1) * 3 + n : 1;
}
__aicore__ inline uint32_t Inlined(uint32_t x) {
  return RECORD(x), Called(x, 1) + (x & 15);
}
__aicore__ inline uint32_t Work(uint32_t block, uint32_t rounds, __gm__ volatile uint32_t *sums) {
  uint32_t sum = 0; RECORD(block); RECORD(rounds);
  for (uint32_t i = 0; RECORD(i), RECORD(sum), i < rounds; i++) {
@DECLARATIONS
    sum = sum * 31 + block + i@TERMS; RECORD(sum);
    sums[i] = sum;
  }
  return sum;
}
#ifdef __CCE_AICORE__
__attribute__((noinline, optnone)) __aicore__ void Begin(__gm__ volatile uint32_t *out) {}
extern "C" __global__ __aicore__ void kernel(__gm__ volatile uint32_t *out, uint32_t count) {
  uint32_t index = AscendC::GetBlockIdx(), all = ~0U, any = 0;
  Begin(out);
  do {
    uint32_t result = Work(index, count, out + index * @STRIDE + 2);
    all &= result, any |= result;
  } while (!out[@BLOCKS * @STRIDE]);
  out[index * @STRIDE] = all;
  out[index * @STRIDE + 1] = any;
}
#endif
"""

HOST_PROGRAM = f"""
#include <stdint.h>
extern "C" int printf(const char *, ...);
uint32_t g_block, g_sums[{ROUNDS}];
#define __aicore__
#define __gm__
#define RECORD(value) printf("%u %s %lu\\n", g_block, #value, uint64_t(value))
#include "kernel.cpp"
int main() {{
  for (; g_block < {BLOCKS}; g_block++) {{
    uint32_t result = Work(g_block, {ROUNDS}, g_sums);
    RECORD(result), RECORD(result);
    for (uint32_t word : g_sums)
      RECORD(word);
  }}
}}"""


def make_declarations(rng: random.Random) -> list[str]:
    """Those named `unused` stay out of the sum, so the optimiser can only describe them."""
    names, declarations = ["block", "i"], []
    for number in range(rng.choice([8, 8, 20])):  # Twenty do not fit the registers.
        left, right = rng.choice(names), rng.choice(names)
        factor = rng.randrange(3, rng.choice([99, 1 << 32]))
        formula = rng.choice([
            f"{left} * {factor}UL + {right}", f"uint32_t({left}) * {factor}U - uint32_t({right})",
            f"{left} ^ ({right} >> {rng.randrange(1, 8)})", f"{left} / {factor % 9 + 2}",
            f"{left} % 3 ? uint64_t({left}) - {right} : {right} ^ 7", f"{left} < {right}",
            f"uint32_t({left}) << {rng.randrange(1, 31)}", f"{left} % {factor % 9 + 2}",
            f"Called({left}, {right})", f"Inlined({left}) | {right}",
            f"Recursive({left} & 3) ^ {right}"])
        names.append(rng.choice(["v", "v", "unused"]) + str(number))
        declarations.append(f"{rng.choice(TYPES)} {names[-1]} = {formula}")
    return declarations


def get_variables(frame: lldb.SBFrame) -> lldb.SBValueList:
    """The arguments and locals that are in scope."""
    return frame.GetVariables(True, True, False, True)


class Kernel:
    def __init__(self, folder: Path, declarations: list[str], soc: str, optimized: bool) -> None:
        self.folder, self.soc, self.optimized = folder, soc, optimized
        self.source = SOURCE
        names = [declaration.split()[1] for declaration in declarations]
        for key, text in {
            "DECLARATIONS": "\n".join(f"    {declaration}; RECORD({name});"
                                      for declaration, name in zip(declarations, names)),
            "TERMS": "".join(f" + uint32_t({name})" for name in names if name.startswith("v")),
            "STRIDE": str(STRIDE), "BLOCKS": str(BLOCKS),
        }.items():
            self.source = self.source.replace("@" + key, text)
        folder.mkdir(exist_ok=True)
        (folder / "kernel.cpp").write_text(self.source)
        subprocess.run(["msdebug-cc", "--soc", soc, "-g", "-O2" if optimized else "-O0", "-w",
                        "kernel.cpp", "-o", "kernel.o"], cwd=folder, check=True)
        self._run_on_host()

    def _run_on_host(self) -> None:
        subprocess.run(["clang", "-fuse-ld=lld", "-w", "-xc++", "-", "-o", "host"],
                       input=HOST_PROGRAM, text=True, cwd=self.folder, check=True)
        self._values: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
        self.words: dict[int, list[int]] = defaultdict(list)
        turn = 0
        for row in subprocess.check_output(self.folder / "host", text=True).splitlines():
            block, name, value = row.split()
            turn = int(value) if name == "i" else turn
            if name in ("result", "word"):
                self.words[int(block)].append(int(value))
            else:
                self._values[int(block), name].append((turn, int(value)))

    def find_line(self, text: str) -> int:
        return self.source[:self.source.index(text)].count("\n") + 1

    def launch(self, debugger: lldb.SBDebugger, seed: int) -> lldb.SBProcess:
        """Stops where the first block begins its work."""
        target = debugger.CreateTarget(shutil.which("msdebug-launch"))
        target.BreakpointCreateByName("Begin")
        process = target.LaunchSimple(
            f"--simulator {self.soc} kernel.o --blocks {BLOCKS} "
            f"--arg out:{(BLOCKS + 1) * STRIDE * 4}:out.bin --arg u32:{ROUNDS}".split(),
            [f"MSDEBUG_SIMULATOR_SEED={seed}"], str(self.folder))
        target.DeleteAllBreakpoints()
        self.address = process.selected_thread.frames[0].FindVariable("out").unsigned
        return process

    def check_values(self, thread: lldb.SBThread) -> int:
        """Returns how many values the core's frames show. Each must be the host's."""
        assert thread.frames[-1].name.lstrip(":").startswith("kernel"), thread.frames
        block = thread.frames[0].FindRegister("block").unsigned
        turns, checked = range(ROUNDS + 1), 0
        for frame in reversed(thread.frames):
            for variable in get_variables(frame):
                # Unoptimised, a variable has its place before it has its value.
                is_set = self.optimized or variable.GetDeclaration().line < frame.line_entry.line
                if (block, variable.name) not in self._values or not variable.value or not is_set:
                    continue
                allowed = {value % (1 << 8 * variable.size)
                           for turn, value in self._values[block, variable.name]
                           if turn in turns or variable.name in ("block", "rounds")}
                shown = variable.unsigned % (1 << 8 * variable.size)
                assert shown in allowed, f"{variable} is none of {allowed} in {frame}"
                checked += 1
                if variable.name == "i":  # Optimised, `i++` may move ahead of the round's work.
                    turns = range(shown - self.optimized, shown + 1)
        return checked

    def check_output(self) -> None:
        words = memoryview((self.folder / "out.bin").read_bytes()).cast("I")
        for block, expected in self.words.items():
            assert list(words[block * STRIDE:][:len(expected)]) == expected, f"block {block}"
