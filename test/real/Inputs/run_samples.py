"""run_samples.py SAMPLES: runs each 910B sample, and prints how it ended.

With --arguments NAME, it prints that sample's arguments instead.
The arguments are those of the sample's own host program, or else plausible ones. Inputs are zero.
"""

import struct
import subprocess
import sys
from pathlib import Path

BUFFER, DUMP, WORKSPACE = "out:4194304", "out:83886080", "out:33554432"
HALF_A_KERNEL = "09261ba463"


def args(*specs: str) -> list[str]:
    return [f"--arg={spec}" for spec in specs]


def numbers(kind: str, *values: int) -> list[str]:
    return args(*(f"{kind}:{value}" for value in values))


def buffers(count: int) -> list[str]:
    return args(*[BUFFER] * count)


def tiling(name: str, **fields: int) -> list[str]:
    return [f"--tiling-type={name}", "--tiling=" + ",".join(f"{k}={v}" for k, v in fields.items())]


def packed(name: str, layout: str, *values: int) -> list[str]:
    Path(name).write_bytes(struct.pack(layout, *values))
    return args(f"in:{name}")


def sizes(suffix: str, **both: int) -> dict[str, int]:
    return {name + single + suffix: size
            for name, size in both.items() for single in ("", "Single")}


HAMMING = dict(
    batchSize=1, seqLen=512, topK=32, hidDim=256, bufferNum=1, groupNum=2, totalNum=1,
    seqLenPad=512, seqBlock=32, topKCompressed=2, topKComprssedPad=16, hidDimCompressNum=16,
    hidDimCompressPadNum=16, scalarSize=128, qHashCoreOffset=32, kHashCoreOffset=8192,
    indexCoreOffset=16, qHashCoreOffsetBlock=2, kHashCoreOffsetBlock=512, indexCoreOffsetBlock=1,
    seqLenTilingLen=512, seqLenTilingNum=1, seqLenBlockNum=32, tmpWorkSpaceSize=32,
    reduceSumWorkSpaceSize=512, chunkSize=16, chunkRepeat=32, chunkTopKNum=2,
    **sizes("TilingSize", qHash=32, kHash=8192, hammingXOR=32, hammingRight=1024, hammingCast=1024,
            hammingCum=1024, hammingResult=1024, hammingLastRow=16, hammingSum=8192,
            hammingReduce=512),
    **sizes("Size", result=512, resultChunk=32, indexChunk=32, topKChunk=16))
CUBE_FIELDS = dict(
    usedCoreNum=2, M=1024, N=640, Ka=256, Kb=256, singleCoreM=512, singleCoreN=640,
    singleCoreK=256, baseM=128, baseN=128, baseK=128, depthA1=2, depthB1=2, stepM=1, stepN=1,
    stepKa=2, stepKb=2, isBias=1, dbL0A=2, dbL0B=2, dbL0C=1, shareL1Size=131584,
    shareL0CSize=65536, batchM=1, batchN=1, singleBatchM=1, singleBatchN=1)

LAUNCHES = {
    "5002323ca8 72d07f7525 b2068df955": buffers(3) + numbers("u16", 32, 32, 32),
    "015da2f08d 1bced21fab": buffers(3) + tiling(
        "HammingTilingData", xLen=2048, yLen=2048, coef=1, isEvenCore=1, blockLength=2048,
        tileNum=2, tileLength=1024, lastTileLength=1024) + buffers(1),
    "3362346b51 88bfc75358": buffers(4) + tiling("HammingTilingData", **HAMMING) + buffers(1),
    "f635269aac": buffers(8),
    "1168d18314 ef98bcc368 d0b81a33c8 d529a5796b":
        args(DUMP) + buffers(3) + args(WORKSPACE) + tiling(
            "VecTiling", k=2, outter=1, inner=32, n=32, minsize=512, isLargest=1,
            seqLenTilingTailLen=512, chunkTailMask=65535, **HAMMING) + buffers(1),
    "9b9f520c7c 09261ba463 5b83e761b4 c18c4d9b69":
        args(DUMP, "sync") + buffers(4) + args("f32:0.001", WORKSPACE)
        + tiling("TCubeTiling", **CUBE_FIELDS) + buffers(1),
    "39eb858e20": ["--kernel=bgmv_shrink_half_3"] + buffers(3) + numbers("u32", 4) + buffers(1)
    + numbers("u32", 4, 4, 256, 16) + args("f32:1") + buffers(1),
    "96b3c9156f": buffers(2),
    "5892890ee7": buffers(5),
    "fe7e3ad128": buffers(22),
    "25e579a25f": ["--blocks=24"] + args("sync") + buffers(10),
    "f78d8aac3d": buffers(12),
    "98259d0092": buffers(5) + packed("nll.bin", "<8I", 128, 1, 8, 16, 0, 0, 0, 0),
    "1c9143632d": buffers(5) + numbers("i64", 128) + args("sync"),
    "9a9a56d685": args("sync") + buffers(19),
}


def main() -> None:
    launches = {name: arguments for names, arguments in LAUNCHES.items() for name in names.split()}
    if sys.argv[1] == "--arguments":
        print(*launches[sys.argv[2]])
        return
    for name, arguments in launches.items():
        (path,) = Path(sys.argv[1]).glob(f"{name}_*")
        timeout = 2 if name == HALF_A_KERNEL else 120
        done = subprocess.run(
            ["msdebug-launch", "--simulator=Ascend910B1", f"--timeout={timeout}", path, *arguments],
            capture_output=True, text=True, check=False)
        Path(f"{name}.log").write_text(done.stderr)
        print(name, "stops" if done.returncode else "END", flush=True)


if __name__ == "__main__":
    main()
