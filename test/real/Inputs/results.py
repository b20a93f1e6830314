"""results.py FOLDER: runs real kernels on random data, and checks them against NumPy.

Each reference follows the kernel's public source, or the definition of the vendor's operator. This
is the evidence for most of simulator/device/VectorForms.cpp. The folder holds the files of
samples.tsv or of more-samples.tsv, whose names start with ten digits of their SHA-256.
"""

import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Check = Callable[["Kernel"], None]
SPARE = "out:64"
CHECKS: list[tuple[str, Check]] = []
random = np.random.default_rng(1)


class Kernel:
    def __init__(self, path: Path) -> None:
        self.path = path

    def run(self, *arguments: Array | str, name: str = "", blocks: int = 1) -> list[Array]:
        """Gives each array as the kernel left it."""
        command = ["msdebug-launch", "--simulator=Ascend910B1", str(self.path),
                   f"--blocks={blocks}", *([f"--kernel={name}"] if name else [])]
        arrays = {f"{index}.bin": each for index, each in enumerate(arguments)
                  if not isinstance(each, str)}
        for file, array in arrays.items():
            array.tofile(file)
        command += [f"--arg={each}" if isinstance(each, str) else f"--arg=inout:{i}.bin:{i}.bin"
                    for i, each in enumerate(arguments)]
        subprocess.run(command, check=True)
        return [np.fromfile(file, array.dtype).reshape(array.shape)
                for file, array in arrays.items()]


def checks(*digests: str) -> Callable[[Check], None]:
    return lambda check: CHECKS.extend((digest, check) for digest in digests)


def floats(*shape: int, kind: type = np.float32, low: float = -2) -> Array:
    return random.uniform(low, 2, shape).astype(kind)


def bfloats(*shape: int) -> Array:
    return (floats(*shape).view(np.uint32) >> 16).astype(np.uint16)


def widen(array: Array) -> Array:
    """From float16, or from the bits of bfloat16."""
    if array.dtype == np.float16:
        return array.astype(np.float32)
    return (array.astype(np.uint32) << 16).view(np.float32)


def tiling(layout: str, *values: float) -> Array:
    return np.frombuffer(struct.pack("<" + layout, *values).ljust(128, b"\0"), np.uint8)


def numbers(kind: str, *values: float) -> list[str]:
    return [f"{kind}:{value}" for value in values]


def expect(result: Array, reference: Array, tolerance: float = 1e-5) -> None:
    np.testing.assert_allclose(result, reference, rtol=tolerance, atol=tolerance)


def check_elementwise(digest: str, reference: Callable[..., Any], inputs: int = 1) -> None:
    """For kernels whose tiling is a length, and a number of tiles or of blocks."""
    def check(kernel: Kernel) -> None:
        arrays = [floats(1600) for _ in range(inputs)]
        results = kernel.run(*arrays, floats(1600), SPARE, tiling("3I", 1600, 2, 400), blocks=2)
        expect(results[inputs], reference(*arrays))
    checks(digest)(check)


check_elementwise("9e999d1274", lambda x: np.maximum(x, 0))
check_elementwise("66f64c0cc1", lambda x: np.clip(x, -1, 1))
check_elementwise("58f3192192", lambda x: x / (1 + abs(x)))
check_elementwise("1206f92fd8", lambda x: 1 / (1 + np.exp(-x)))
check_elementwise("96bb13472e", lambda x, bias, top, scale: (np.minimum(x, top) + bias) * scale, 4)


@checks("96b3c9156f")
def cast_to_float(kernel: Kernel) -> None:
    x, y = kernel.run(bfloats(64), floats(64))
    expect(y, widen(x), 0)


def rotate(array: Array, cos: Array, sin: Array) -> Array:
    x, y = np.split(array, 2, axis=-1)
    return np.concatenate([x * cos - y * sin, y * cos + x * sin], axis=-1)


@checks("39eb858e20")
def rotary_embedding(kernel: Kernel) -> None:
    positions, halves = np.array([5, 0, 7, 2]), floats(3, 8, 2, 64, kind=np.float16)
    for name, (query, key, cache) in ("half_8", halves), ("bfloat16_t_7", bfloats(3, 8, 2, 64)):
        results = kernel.run(
            positions, query * 0, key * 0, query, key, cache[:, :1], "i32:64",
            *numbers("i64", *[128] * 4), *numbers("i32", 2, 2, 64), "i64:4", *numbers("i32", 2, 2),
            SPARE, name=f"rope_custom_true_{name}", blocks=2)
        cos, sin = np.split(widen(cache[positions, :1]), 2, axis=-1)
        for result, array in zip(results[1:], (query, key)):
            expect(widen(result[:4]), rotate(widen(array[:4]), cos, sin), 8e-3)


@checks("355a6e1a1f")
def rotary_embedding_in_place(kernel: Kernel) -> None:
    arrays, (cos, sin) = (bfloats(8, 32, 128), bfloats(8, 4, 128)), bfloats(2, 8, 1, 64)
    results = kernel.run(*arrays, np.tile(cos, 2), np.tile(sin, 2), SPARE, SPARE, SPARE, blocks=8)
    for result, array in zip(results, arrays):
        expect(widen(result), rotate(widen(array), widen(cos), widen(sin)), 4e-3)


@checks("39eb858e20")
def lora_shrink(kernel: Kernel) -> None:
    x, weights = floats(4, 272, kind=np.float16), floats(3, 16, 272, kind=np.float16)
    chosen = np.array([2, 0, 1, 2])
    results = kernel.run(x, weights, chosen, "u32:4", floats(4, 16), *numbers("u32", 4, 2, 272, 16),
                         "f32:0.5", SPARE, name="bgmv_shrink_half_3", blocks=2)
    expect(results[3], np.einsum("bi,bri->br", x.astype(float), weights[chosen]) / 2, 1e-4)


@checks("39eb858e20")
def lora_expand(kernel: Kernel) -> None:
    for rank in 8, 16, 64:
        x, y, weights = floats(2, rank), bfloats(2, 1024), bfloats(3, 1024, rank)
        chosen = np.array([2, 1])
        results = kernel.run(x, weights, chosen, "u32:2", y, y * 0,
                             *numbers("u32", 2, 2, rank, 1024, 0, 1024), SPARE,
                             name="bgmv_expand_bfloat16_t_0")
        expect(widen(results[4]), widen(y) + np.einsum("br,bor->bo", x, widen(weights[chosen])),
               4e-3)


@checks("39eb858e20")
def masked_tokens(kernel: Kernel) -> None:
    """It lacks buffers for some tensors, so it is right for one repeat only."""
    tokens = np.arange(64, dtype=np.int32) * 3
    _, moved, mask = kernel.run(tokens, tokens * 0, np.zeros(64, np.uint8),
                                *numbers("i64", 40, 100, 4, 149, 170, 64), *numbers("u32", 1, 1),
                                SPARE, name="get_masked_input_and_mask_kernel_4")
    own, added = (tokens >= 40) & (tokens < 100), (tokens >= 149) & (tokens < 170)
    expect(moved, own * (tokens - 40) + added * (tokens - 149 + 64), 0)
    expect(mask, ~(own | added), 0)


@checks("98259d0092")
def likelihood_loss(kernel: Kernel) -> None:
    x, weights, classes = floats(8, 16), floats(16, low=1), random.integers(16, size=8, dtype="i4")
    results = kernel.run(x, classes, weights, floats(1), SPARE, tiling("4I", 128, 2, 8, 16))
    expect(results[3], np.average(-x[range(8), classes], weights=weights[classes]))


@checks("800e6b785f")
def layer_norm(kernel: Kernel) -> None:
    x, gain, bias = floats(8, 200), floats(200), floats(200)
    results = kernel.run(x, gain, bias, x * 0, SPARE,
                         tiling("7I3f", 8, 8, 200, 0, 8, 1600, 1, 1 / 200, -1 / 200, 1e-5))
    centred = x - x.mean(1, keepdims=True)
    expect(results[3], centred / np.sqrt(x.var(1, keepdims=True) + 1e-5) * gain + bias)


@checks("6856c65351")
def greatest(kernel: Kernel) -> None:
    x, places, _ = kernel.run(floats(11, 32), np.zeros(32, np.int64), SPARE,
                              tiling("7I", 352, 32, 1, 11, 32, 32, 1))
    expect(places, x.argmax(0), 0)


@checks("bc831755fa")
def scatter_add(kernel: Kernel) -> None:
    x, places, updates, y, _ = kernel.run(floats(16), random.integers(16, size=24, dtype="i4"),
                                          floats(24), floats(16), SPARE, tiling("3I", 1, 16, 24))
    expect(y, x + np.bincount(places, updates, 16))


@checks("4b954e2551")
def average_pooling(kernel: Kernel) -> None:
    x, y, _ = kernel.run(floats(40), floats(41), SPARE, tiling("7I", 40, 41, 1, 1, 40, 41, 1))
    expect(y, np.convolve(np.pad(x, 4), np.ones(8) / 8, "valid"))


@checks("52b44cc7ad")
def convolution(kernel: Kernel) -> None:
    x, weights, bias, y, _ = kernel.run(
        floats(8, 6, 10), floats(8, 3, 3), floats(1), floats(4, 8), SPARE,
        tiling("13I2f6I", 1, 8, 6, 10, 1, 3, 3, 4, 8, 1, 0, 1, 1, 0.5, 0.25, 2, 2, 32, 32, 480, 60))
    half = (bias + sum(np.einsum("chw,c->hw", x[:, i:i + 4, j:j + 8], weights[:, i, j])
                       for i in range(3) for j in range(3))) / 2
    expect(y, np.where(half > 0, half, half / 4))


@checks("db28a0de07")
def free_slots(kernel: Kernel) -> None:
    missing, free = ((random.random(2048) < share).astype(np.uint8) for share in (0.4, 0.2))
    old = random.integers(-1, 1, 2048)
    results = kernel.run(missing, free, old, *numbers("u32", 1, 0, 1, 1, 1), SPARE,
                         name="cache_miss_topk")
    taken = (old == -1) & (np.cumsum(old == -1) <= int(missing.sum()) - int(free.sum()))
    expect(results[1], free | taken, 0)


@checks("0b13edc3da")
def cast_to_long(kernel: Kernel) -> None:
    x, y = kernel.run(random.integers(-2**31, 2**31, 32, dtype="i4"), np.zeros(32, np.int64))
    expect(y, x, 0)


@checks("a898907670")
def floor_division(kernel: Kernel) -> None:
    x, y, quotients, remainders = random.integers(-500, 500, (4, 32), dtype="i4")
    results = kernel.run(np.array([30], "i4"), np.array([7], "i4"), x, y, quotients, remainders)
    expect(np.array(results[4:]), np.array([x // 37, y % 37]), 0)


@checks("ecdbc80cb0")
def split_columns(kernel: Kernel) -> None:
    whole, *parts = kernel.run(*(bfloats(8, width) for width in (5120, 4096, 512, 512)))
    expect(np.hstack(parts), whole, 0)


@checks("e5ade9682d")
def row_sums(kernel: Kernel) -> None:
    x, y = kernel.run(bfloats(4, 8), bfloats(4), blocks=4)
    expect(widen(y), widen(x).sum(1), 4e-3)


def check_root_mean_square(digest: str, rows: int, length: int, blocks: int) -> None:
    def root_mean_square(kernel: Kernel) -> None:
        x, gain, y, scales = kernel.run(bfloats(rows, length), bfloats(length),
                                        bfloats(rows, length), floats(rows, 1), SPARE,
                                        blocks=blocks)
        expect(scales, 1 / np.sqrt((widen(x) ** 2).mean(1, keepdims=True) + 1e-6))
        expect(widen(y), widen(x) * scales * widen(gain), 8e-3)
    checks(digest)(root_mean_square)


check_root_mean_square("e8681cb630", 8, 2048, 8)
check_root_mean_square("864b5a0c47", 256, 128, 43)


def main() -> None:
    for digest, check in CHECKS:
        for path in Path(sys.argv[1]).glob(f"{digest}_*"):
            check(Kernel(path))
            print(digest, check.__name__, flush=True)


if __name__ == "__main__":
    main()
