"""same_values.py FOLDER (FILE | FIRST COUNT): compare kernels at -O2 with the same at -O0.

At each call of `Probe`, the callers must be on the same lines, and each value that they show must
be the same. Each paragraph of FILE gives one kernel's statements, on the lines that start with `|`.
Seeds give random statements.
"""

import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import lldb

STOPS = 40

SOURCE = """\
#include "kernel_operator.h"
#define CALLED __attribute__((noinline)) __aicore__
using Out = __gm__ float *;
CALLED void Probe(Out out, float value) { *out += value; }
struct Pair {
  float x; int n;
  __aicore__ void Add(Out out, float step) {
    x += step; Probe(out, x);
    ++n;
  }
};
struct Wide { float x; half h; int8_t c; bool b; int64_t n; Pair pair; };
struct Alias {
  float *to;
  __aicore__ float operator()(float step) { return *to += step; }
};
template <class T> __aicore__ void Swap(T &a, T &b) { T old = a; a = b; b = old; }
template <class F> __aicore__ inline void Twice(F work) { work(1); work(2); }
CALLED void Bump(Out out, float &to) {
  to += 1; Probe(out, 1);
  to = 5;
}
CALLED void Ignore(Out out, Wide wide, const int &n, float x) { Probe(out, 2); }
CALLED Wide Change(Out out, Wide wide) {
  wide.c -= 3; Probe(out, wide.x);
  wide.c = 1; return wide;
}
CALLED Pair Turn(Out out, Pair pair, float by) {
  pair.x = -pair.x * by; Probe(out, by);
  return pair;
}
CALLED void Work(Out out, float f, int n) {
  float g = 0.5f; int m = 3; half h = f; double d = -2.25;
  Pair p{f, 1}, q{2, n};
  Wide w{f, h, -1, true, n, q};
  float a[3] = {f, 1, 2};
@STATEMENTS
}
extern "C" __global__ __aicore__ void kernel(Out out, float f, int n) {
  Work(out, f, n);
  Work(out, -f, n + 1);
}
"""

FLOATS = ["f", "g", "p.x", "q.x", "w.x", "w.pair.x", "a[0]", "a[2]"]
INTEGERS = ["n", "m", "p.n", "q.n", "w.pair.n"]


def make_statements(rng: random.Random, count: int, floats: list[str], depth: int = 0) -> str:
    def make_block(*more: str) -> str:
        return make_statements(rng, rng.randint(1, 3), floats + list(more), depth + 1)

    statements = []
    for _ in range(count):
        x, y, z = rng.choices(floats, k=3)
        i, j = rng.choices(INTEGERS, k=2)
        k, new = rng.randrange(2, 9), f"v{depth}"
        value = rng.choice([f"{k}", f"{k}", y, f"-{y}", f"{y} * {k} - {z}", f"{y} / 2 + {j}",
                            f"{y} < {z} ? {y} : {z}", "float(h)", "d", "w.c + w.n"])
        test = rng.choice([f"{y} > 0", f"{j} & 1", f"{y} < {z}", "w.b"])
        if depth < 2 and rng.random() < 0.3:
            one, other = make_block(), make_block(new)
            statements.append(rng.choice([
                f"if ({test}) {{\n{one}\n}}",
                f"if ({test}) {{\n{one}\n}} else {{\n{make_block()}\n}}",
                f"if ({test}) {{\n{x} = {k};\n{one}\n}} else {{\n{z} = 1;\n{one}\n}}",
                f"switch ({j} & 3) {{\ncase 0:\n{one}\nbreak;\ncase 1:\n{make_block()}\n}}",
                f"for (int i = 0; i < {rng.choice(['2', f'({j} & 3)'])} && i < 3; ++i) {{\n"
                f"float {new} = a[i];\n{other}\nif ({test}) break;\n}}",
                f"for (int i = 0; i < 2; ++i) {{\nfloat {new} = {value};\n{other}\n}}",
                f"Twice([&](float {new}) {{\n{other}\n}});"]))
        else:
            statements.append(rng.choice([f"{x} = {value};"] * 6 + [f"Probe(out, {value});"] * 3 + [
                f"{i} = {k};", f"{i} += {j} % {k};", f"{i} = {y} > {z};", f"h = {value};",
                f"d = {value};", f"w.h = {value};", f"w.b = {test};", f"w.n = {j};", f"w.c = {j};",
                "p = q;", "q = w.pair;", "w.pair = p;", "p = {};", "Swap(p, q);",
                f"Swap({x}, {y});", f"p.Add(out, {value});", f"Alias{{&{x}}}({value});",
                f"({test} ? {x} : {z}) = {value};", f"a[{j} & 1] = {value};", f"Bump(out, {x});",
                f"Ignore(out, w, {i} + 1, {x});", "w = Change(out, w);",
                f"q = Turn(out, p, {x});"]))
        if rng.random() < 0.3:
            statements.append(f"Probe(out, {x});")
    return "\n".join(statements)


def make_kernel(seed: int) -> str:
    """An odd seed keeps more values alive than there are registers."""
    spares = [f"s{number}" for number in range(seed % 2 * 8)]
    return "\n".join([*(f"float {name} = f * {name[1:]} + n;" for name in spares),
                      make_statements(random.Random(seed), 12, FLOATS + spares),
                      f"Probe(out, {' + '.join(FLOATS + INTEGERS + spares) if spares else 0});"])


def flatten(value: lldb.SBValue, path: str) -> Iterator[tuple[str, str]]:
    if value.type.is_reference or value.name == "this":
        value = value.Dereference()
    if value.type.is_pointer:
        return
    for child in value:
        yield from flatten(child, f"{path}.{child.name}")
    if value.value and not value.num_children:
        yield path, value.value


def describe(thread: lldb.SBThread) -> dict[str, str]:
    values = {"lines": str([frame.line_entry.line for frame in thread.frames[1:]])}
    for frame in thread.frames[1:]:
        for variable in frame.GetVariables(True, True, False, True):
            line = variable.GetDeclaration().line
            if variable.GetValueType() == lldb.eValueTypeVariableArgument or (
                    line < frame.line_entry.line):
                values.update(flatten(variable, f"#{frame.idx} {variable.name}:{line}"))
    return values


def trace(folder: Path, level: str) -> list[dict[str, str]]:
    subprocess.run(["msdebug-cc", "-g", level, "-w", "kernel.cpp", "-o", f"kernel{level}.o"],
                   cwd=folder, check=True)
    debugger = lldb.SBDebugger.Create()
    debugger.SetAsync(False)
    target = debugger.CreateTarget(shutil.which("msdebug-launch"))
    target.BreakpointCreateByName("Probe")
    process = target.LaunchSimple(f"--simulator Ascend910B1 kernel{level}.o --arg out:64:out.bin "
                                  "--arg f32:1.25 --arg i32:6".split(), [], str(folder))
    stops: list[dict[str, str]] = []
    while process.state == lldb.eStateStopped and len(stops) < STOPS:
        stops.append(describe(process.selected_thread))
        process.Continue()
    process.Kill()
    lldb.SBDebugger.Destroy(debugger)
    return stops


def compare(folder: Path, name: str, statements: str) -> tuple[int, int, int]:
    """Counts the values at -O0, and the right and the wrong ones at -O2."""
    folder.mkdir(exist_ok=True)
    (folder / "kernel.cpp").write_text(SOURCE.replace("@STATEMENTS", statements))
    known, right, wrong = 0, 0, []
    for stop, (plain, shown) in enumerate(zip(trace(folder, "-O0"), trace(folder, "-O2"),
                                              strict=True)):
        known += len(plain)
        for path in plain.keys() & shown.keys():
            if shown[path] == plain[path]:
                right += 1
            else:
                wrong.append(f"stop {stop} at {plain['lines']}: {path} is {plain[path]}, "
                             f"not {shown[path]}")
    for complaint in wrong[:5]:
        print(f"{name}, {complaint}", flush=True)
    return known, right, len(wrong)


def main() -> None:
    if len(sys.argv) == 3:
        kernels = {paragraph.splitlines()[0]: "\n".join(re.findall(r"(?m)^\|(.*)", paragraph))
                   for paragraph in Path(sys.argv[2]).read_text().split("\n\n")}
    else:
        first, count = map(int, sys.argv[2:])
        kernels = {f"seed {seed}": make_kernel(seed) for seed in range(first, first + count)}
    counts = [compare(Path(sys.argv[1]).resolve(), name, statements)
              for name, statements in kernels.items() if statements]
    known, right, wrong = map(sum, zip(*counts))
    print(f"{right} of {known} shown rightly, {wrong} wrongly")
    assert not wrong and right > known / 2


if __name__ == "__main__":
    main()
