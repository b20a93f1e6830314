"""Stops a real kernel at each line, and judges every variable of every frame.

Import it at a stop in the kernel, with the sample's name in $SAMPLE. A reading is one scalar, or
one scalar member, at one stop. It is right if every oracle that applies agrees, and unjudged if
none applies.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import lldb
from dictated import SAMPLES, Sample

LIBRARY = re.compile("/(tikcpp|ascendc|ascend-toolkit|latest)/")
STACK = range(0x100000, 0x400000)
DEVICE = range(1 << 44, 1 << 45)
# The times that a line is reached at which it is looked at.
VISITS = 1, 2, 8
# One is passed on plus 1, and the other's two calls are unrolled into one.
VARYING = {("SetParam", "paramIdx"), ("InitKfc", "this")}


@dataclass
class Reading:
    path: str
    type: Any
    value: int | None


def flatten(value: Any, path: str) -> Iterator[Reading]:
    kind = value.type.GetCanonicalType()
    error = value.GetError().GetCString()
    if error:
        assert re.search("unavailable|not computed", error), f"{path}: {error}"
        yield Reading(path, kind, None)
    elif kind.IsAggregateType() and not kind.IsArrayType():
        if kind.size <= 128 or "Tiling" in kind.name.split("<")[0]:
            for child in value.GetNonSyntheticValue():
                name = child.name or "::"
                if name != "shapeInfo_":
                    yield from flatten(child, path if "::" in name else f"{path}.{name}")
    elif 0 < kind.size <= 8 and not kind.IsArrayType():
        data = value.GetData().ReadRawData(lldb.SBError(), 0, kind.size)
        assert data, f"{path}: {value}"
        yield Reading(path, kind, int.from_bytes(data, "little"))


def base_name(frame: Any) -> str:
    name = frame.name.removeprefix("::")
    while (shorter := re.sub("<[^<>]*>", "", name)) != name:
        name = shorter
    return str(re.split("[ :]", name.split("(")[0])[-1]).removesuffix("_origin")


def is_in_its_memory(reading: Reading) -> bool:
    target = reading.type.name.split(">")[-1].split("*")[-1]
    if "&" in target or "__" not in target.replace("__restrict", "").replace("__stack__", ""):
        return reading.value in STACK or reading.value in DEVICE or (
            reading.value == 0 and "&" not in target and reading.path != "this")
    if "__gm__" in target:
        return reading.value == 0 or reading.value in DEVICE
    return reading.value in range(0x80000)


class Survey:
    def __init__(self, sample: Sample, arguments: dict[str, int]):
        self.sample, self.arguments = sample, arguments
        self.counts: Counter[str] = Counter()
        self.wrong: dict[str, str] = {}
        # By core, the parameters that cannot change, since it last went round a loop.
        self.constants: dict[int, dict[tuple[str, int, str], int]] = {}

    def ask_source(self, frame: Any, variable: Any, reading: Reading) -> Iterator[tuple[str, bool]]:
        allowed = self.sample.functions.get(base_name(frame), {}).get(reading.path)
        if allowed is not None:
            yield "source", reading.value in allowed
        if reading.path in self.arguments and "__gm__" in reading.type.name:
            yield "argument", reading.value == self.arguments[reading.path]
        member = reading.path.partition(".")[2]
        if "Tiling" in variable.type.name.split("<")[0] and member in self.sample.tiling:
            yield "tiling", reading.value == self.sample.tiling[member]

    def judge(self, frame: Any, variable: Any, reading: Reading,
              outer: dict[str, Reading]) -> list[tuple[str, bool]]:
        assert reading.value is not None
        is_parameter = variable.GetValueType() == lldb.eValueTypeVariableArgument
        declaration = variable.GetDeclaration()
        in_memory = variable.GetLoadAddress() != lldb.LLDB_INVALID_ADDRESS
        # An object holds anything until it is initialised, and the next line fills a tiling struct.
        is_object = in_memory or "." in reading.path and not is_parameter
        is_tiling = "Tiling" in variable.type.name and not is_parameter
        if is_object and frame.line_entry.line <= declaration.line + is_tiling:
            return []
        if (base_name(frame), reading.path) in VARYING:
            return []
        verdicts: list[tuple[str, bool]] = []
        if not LIBRARY.search(declaration.file.fullpath or ""):
            verdicts += self.ask_source(frame, variable, reading)
        is_pointer = reading.type.is_pointer or reading.type.is_reference
        if is_pointer and (is_parameter or not in_memory):
            verdicts.append(("memory", is_in_its_memory(reading)))
        passed = outer.get(reading.path)
        if (is_parameter and passed and passed.value is not None
                and passed.type.name == reading.type.name and variable.name != "this"):
            verdicts.append(("caller", reading.value == passed.value))
        if is_parameter and reading.path == variable.name and (
                variable.name == "this" or reading.type.is_reference
                or reading.type.name.startswith("const ") and not reading.type.is_pointer):
            known = self.constants[frame.thread.id]
            key = frame.name, frame.GetFrameBlock().GetRangeStartAddress(0).file_addr, reading.path
            if key in known:
                verdicts.append(("constant", known[key] == reading.value))
            known[key] = reading.value
        return verdicts

    def visit(self, frames: list[Any], address: int) -> None:
        outer: dict[str, Reading] = {}
        for frame in reversed(frames):
            inner = {}
            for variable in frame.GetVariables(True, True, False, True):
                for reading in flatten(variable, variable.name or ""):
                    if reading.value is None:
                        self.counts["unavailable"] += 1
                        continue
                    verdicts = self.judge(frame, variable, reading, outer)
                    if verdicts or variable.GetLoadAddress() == lldb.LLDB_INVALID_ADDRESS:
                        inner[reading.path] = reading
                    against = [oracle for oracle, agrees in verdicts if not agrees]
                    self.counts["wrong" if against else "right" if verdicts else "unjudged"] += 1
                    if against:
                        self.wrong.setdefault(
                            f"{base_name(frame)} {reading.path}", f"{reading.value:#x} at "
                            f"{address:#x}, line {frame.line_entry.line}, by {against[0]}")
            outer = inner


def read_arguments(debugger: Any) -> dict[str, int]:
    """From the argument block, which no location describes. A wrapper advances `workspace`."""
    result = lldb.SBCommandReturnObject()
    debugger.GetCommandInterpreter().HandleCommand("ascend info args --json", result)
    return {argument["name"]: int(argument["value"], 16)
            for argument in json.loads(result.GetOutput())["arguments"]
            if "*" in argument["type"] and argument["name"] != "workspace"}


def is_past_prologue(address: Any) -> bool:
    function = address.function
    return bool(function) and address.file_addr >= function.addr.file_addr + function.prologue_size


def break_at_lines(target: Any, module: Any) -> None:
    target.DeleteAllBreakpoints()
    previous = None
    for row in (row for unit in module.compile_units for row in unit):
        place = row.file.basename, row.line
        if row.line and is_past_prologue(row.addr) and place != previous:
            target.BreakpointCreateBySBAddress(row.addr)
        previous = place


def __lldb_init_module(debugger: Any, _: Any) -> None:
    debugger.SetAsync(False)
    target = debugger.GetSelectedTarget()
    process = target.process
    survey = Survey(SAMPLES.get(os.environ["SAMPLE"], Sample([], {})), read_arguments(debugger))
    break_at_lines(target, process.selected_thread.frames[0].module)
    hits: Counter[int] = Counter()
    since_loop: dict[int, set[int]] = {}
    while process.state == lldb.eStateStopped:
        threads = [thread for thread in process if thread.stop_reason == lldb.eStopReasonBreakpoint]
        if not threads and hits:
            print("fault:", process.selected_thread.GetStopDescription(200), *(
                frame.line_entry for frame in process.selected_thread))
            break
        for thread in threads:
            address = target.ResolveLoadAddress(thread.GetFrameAtIndex(0).pc).file_addr
            if address in since_loop.get(thread.id, {address}):
                since_loop[thread.id], survey.constants[thread.id] = set(), {}
            since_loop[thread.id].add(address)
            hits[address] += 1
            if hits[address] == VISITS[-1]:
                target.BreakpointDelete(thread.GetStopReasonDataAtIndex(0))
            if hits[address] in VISITS:
                survey.counts["stops"] += 1
                # The outer frames change slowly, and hold the largest objects.
                survey.visit(thread.frames[:None if survey.counts["stops"] % 16 == 1 else 2],
                             address)
        process.Continue()
    for name, why in sorted(survey.wrong.items()):
        print(f"wrong: {name} = {why}")
    print("survey:", *(f"{name}={survey.counts[name]}"
                       for name in ("stops", "right", "wrong", "unjudged", "unavailable")))
