"""Tensors. The debugger does the reading and the arithmetic, so NumPy is optional."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .console import Stop

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Stats:
    """The minimum, the maximum and the mean are over the finite values, if there are any."""

    count: int
    min: float | None
    max: float | None
    mean: float | None
    nan: int
    inf: int
    zeros: int
    not_computed: int = 0


@dataclass(frozen=True)
class Match:
    index: tuple[int, ...]
    value: float


@dataclass(frozen=True)
class Matches:
    count: int
    first: list[Match]
    not_computed: int = 0

    def __bool__(self) -> bool:
        return self.count > 0


def _to_numbers(values: Any) -> Any:
    """JSON has no NaN and no infinity, so they come as text."""
    if isinstance(values, list):
        return [_to_numbers(value) for value in values]
    return float(values) if isinstance(values, str) else values


class Tensor:
    """A view of device memory, good until the program runs on."""

    def __init__(self, stop: Stop, what: str, dtype: str | None = None,
                 shape: Sequence[int] | None = None, slice: str | None = None,
                 layout: str | None = None) -> None:
        options = {"dtype": dtype, "shape": None if shape is None else ",".join(map(str, shape)),
                   "slice": slice, "layout": layout}
        self._stop = stop
        self._words = [f"--{name}={value}" for name, value in options.items() if value is not None]
        self._words += ["--", what]
        found = self._ask()
        self.name: str = found["name"]
        self.dtype: str = found["dtype"]
        self.shape: tuple[int, ...] = tuple(found["shape"])
        self.memory: str = found["memory"]
        self.address = int(found["address"], 0)

    def __repr__(self) -> str:
        return (f"<Tensor {self.name}: {self.dtype}{list(self.shape)} "
                f"at {self.memory}:{self.address:#x}>")

    def _ask(self, *action: object) -> Any:
        return self._stop.ask("ascend tensor", *action, *self._words)

    def numpy(self) -> NDArray[Any]:
        """A copy. Types that NumPy lacks, such as bfloat16 and FP8, are widened exactly."""
        import numpy
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := os.path.join(folder, "tensor.npy"))
            array: NDArray[Any] = numpy.load(path)
        return array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.numpy() if dtype is None else self.numpy().astype(dtype)

    def tolist(self) -> Any:
        """Nested lists of Python's numbers, with None for what the simulator did not compute."""
        return _to_numbers(self._ask("--full")["values"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .npy file."""
        self._ask(f"--save={os.fspath(path)}")

    def stats(self) -> Stats:
        return Stats(**self._ask("--stats")["stats"])

    def find(self, test: str) -> Matches:
        """The elements that are "nan" or "inf", or pass a comparison such as ">100"."""
        found = self._ask(f"--find={test}")["find"]
        return Matches(found["count"], [Match(tuple(match["index"]), _to_numbers(match["value"]))
                                        for match in found["first"]], found["not_computed"])
