"""Writes random arrays to the device, and asks both msdebug and NumPy about them."""

import json
from typing import Any

import lldb
import numpy as np

TYPES = ["bool", "int8", "uint16", "int32", "uint32", "int64", "float16", "float32", "float64"]
random = np.random.default_rng(1)


def run(command: str) -> str:
    result = lldb.SBCommandReturnObject()
    lldb.debugger.GetCommandInterpreter().HandleCommand(command, result)
    assert result.Succeeded(), (command, result.GetError())
    return str(result.GetOutput())


def make_array(dtype: str) -> Any:
    rank = random.integers(1, 4)
    shape = random.integers(1, [1500, 50, 14][rank - 1], rank)
    if "float" not in dtype:
        return random.integers(-300, 300, shape).astype(dtype)
    values = [random.integers(-40, 40, shape) / 4, random.uniform(1, 900, shape),
              random.normal(size=shape) * 10.0 ** random.integers(-6, 4)][random.integers(3)]
    values[random.random(shape) < 0.02] = random.choice([np.nan, np.inf, -np.inf])
    return values.astype(dtype)


def make_slice(shape: tuple[int, ...]) -> str:
    def bound(size: int) -> str:
        return str(random.integers(-size, size)) if random.random() < 0.3 else ""
    return ",".join(f"{bound(size)}:{bound(size)}:{random.choice([1, 1, 1, -1, 3, -2])}"
                    for size in shape)


def check_array(whole: Any) -> None:
    whole.tofile("raw")
    run("memory write -m GM -i raw x")
    subscript = make_slice(whole.shape)
    array = eval(f"whole[{subscript}]")
    tensor = f"ascend tensor x --dtype {whole.dtype} --shape '{whole.shape}' --slice {subscript}"
    printed = run(tensor).partition("\n")[2]
    assert printed == f"{array}\n", f"{tensor}\n{printed}{array}"

    other = np.where(random.random(whole.shape) < 0.1, random.permutation(whole), whole)
    np.save("other.npy", np.asfortranarray(other).astype(other.dtype.newbyteorder(">")))
    said = json.loads(run(f"{tensor} --json --stats --find >=2.25 --save saved.npy "
                          "--compare other.npy --rtol 0.5 --atol 1"))
    np.testing.assert_array_equal(np.load("saved.npy"), array, strict=True)
    wide = array.astype(float)
    finite = wide[np.isfinite(wide)]
    assert said["stats"] | {"mean": 0} == {
        "count": array.size, "nan": np.isnan(wide).sum(), "inf": np.isinf(wide).sum(),
        "zeros": (wide == 0).sum(), "mean": 0, "not_computed": 0,
        "min": finite.min() if finite.size else None,
        "max": finite.max() if finite.size else None}, (tensor, said)
    assert not finite.size or np.isclose(said["stats"]["mean"], finite.mean()), (tensor, said)
    assert said["find"]["count"] == (wide >= 2.25).sum(), (tensor, said)
    assert all(whole[tuple(match["index"])] == float(match["value"])
               for match in said["find"]["first"]), (tensor, said)
    expected = other if other.shape == array.shape else eval(f"other[{subscript}]")
    close = np.isclose(wide, expected.astype(float), 0.5, 1, equal_nan=True)
    assert said["compare"]["mismatches"] == (~close).sum(), (tensor, said)


def check() -> None:
    count = 300
    for number in range(count):
        check_array(make_array(TYPES[number % len(TYPES)]))
    print(count, "arrays agree")
