"""dictated.py SAMPLE: prints arguments under which few of a sample's variables are alike.

SAMPLES also has what each kernel's source then dictates: by function, the values that each variable
or member can take. It was worked out from the sources at the commits in Inputs/samples.tsv.
"""

import sys
from collections.abc import Collection
from dataclasses import dataclass, field

from run_samples import CUBE_FIELDS, DUMP, HAMMING, WORKSPACE, args, buffers, numbers, tiling

Values = dict[str, Collection[int]]
A1, A2, B1, B2, CO1, VECIN, VECOUT = 1, 2, 3, 4, 7, 9, 10
# The library gives the tensors of a VECCALC queue the position MAX.
VECCALC = 16


@dataclass
class Sample:
    arguments: list[str]
    functions: dict[str, Values]
    tiling: dict[str, int] = field(default_factory=dict)


def exactly(**values: int) -> Values:
    return {name: [value] for name, value in values.items()}


def tensors(**places: tuple[int, int, int, int]) -> Values:
    """Each has the position, the start, the number and the length of its queue's buffers."""
    values: Values = {}
    for name, (position, start, count, length) in places.items():
        values[f"{name}.address_.logicPos"] = [position]
        values[f"{name}.address_.bufferAddr"] = range(start, start + count * length, length)
        values[f"{name}.address_.dataLen"] = [length]
    return values


def matmul() -> Sample:
    m, n, k = 48, 32, 64
    a1, a2, b2 = (A1, 0, 1, 2 * m * k), (A2, 0, 1, 2 * m * k), (B2, 0, 1, 2 * k * n)
    b1, c1 = (B1, 2 * m * k, 1, 2 * k * n), (CO1, 0, 1, 4 * m * m)
    return Sample(buffers(3) + numbers("u16", m, n, k), {
        "matmul_custom": exactly(M=m, N=n, K=k),
        "KernelMatmul": exactly(M=m, N=n, K=k),
        "Process": {"i": [0, 1], **tensors(b1Local=b1, a2Local=a2)},
        "CopyIn": tensors(a1Local=a1, b1Local=b1),
        "CopyND2NZ": {"height": [m, k], "width": [k, n], "i": range(5),
                      "srcOffset": range(0, 64, 16), "dstOffset": [0, 768, 1536, 2304, 1024]},
        "SplitA": {"i": range(4), "srcOffset": range(0, 1024, 256),
                   "dstOffset": range(0, 4096, 1024), **tensors(a1Local=a1, a2Local=a2)},
        "SplitB": {"bSplitIdx": [0], "i": range(3), **tensors(b2Local=b2)},
        "Compute": tensors(b2Local=b2, c1Local=c1),
        "CopyOut": {"bSplitIdx": [0], **tensors(c1Local=c1)}})


def add() -> Sample:
    fields = dict(xLen=4096, yLen=1024, coef=4, isEvenCore=1, blockLength=2048, tileNum=2,
                  tileLength=512, lastTileLength=256, formerNum=7, formerLength=11, tailLength=13)
    return Sample(buffers(3) + tiling("HammingTilingData", **fields) + buffers(1), {}, fields)


def hamming(with_top_k: bool) -> Sample:
    """One tile a core, as these kernels run out of event ids in the second."""
    fields = HAMMING | dict(
        groupNum=3, totalNum=2, hidDimCompressNum=12, hidDimCompressAddNum=4, scalarSize=192,
        seqLenTilingLen=16, seqLenTilingTailLen=5, chunkTailMask=65535,
        qHashSingleTilingSize=48, hammingXORSingleTilingSize=64, qHashCoreOffset=80,
        indexCoreOffset=24)
    if with_top_k:
        fields |= dict(k=2, outter=1, inner=32, n=30, minsize=512, isLargest=1)
    places, end = {}, 0
    for name, position, count, length in [
            ("qHash", VECIN, 2, 96), ("kHash", VECIN, 2, 16384), ("scalar", VECIN, 1, 384),
            ("XOR", VECIN, 2, 384), ("cast", VECCALC, 2, 4096), ("sum", VECCALC, 2, 16384),
            ("reduce", VECCALC, 2, 1024), ("row", VECCALC, 2, 32), ("result", VECOUT, 2, 1024),
            ("chunk", VECCALC, 2, 64), ("work", VECCALC, 1, 1024), ("index", VECOUT, 1, 128),
            ("top", VECOUT, 2, 64)]:
        places[name] = (position, end, count, length)
        end += count * length
    copy = exactly(blockLen=24, rightPadding=4, paddingValue=0, dstStride=0, srcStride=0)
    xor = places["XOR"][1]
    functions: dict[str, Values] = {
        "Process": {
            "blocknum": [2], "core_idx": range(4), "qHashGMOffset": [0, 80], "curTile": range(2),
            "kHashGMOffset": [0, 8192], "indexGMOffset": [0, 24], "curSeqLen": [5],
            "curKHashOffset": [0, 8192],
            **tensors(result=places["result"], indexChunk=places["index"],
                      qHashLocal=places["qHash"], scalarLocal=places["scalar"])},
        "InitScalar": {"i": range(4), **tensors(tensor=places["scalar"])},
        "CopyQHash": {**copy, "blockCount": [3], **tensors(qHashLocal=places["qHash"])},
        "CopyKHash": {**copy, "blockCount": [5], **tensors(kHashLocal=places["kHash"])},
        "Hamming": {
            "group": [3], "HDim": [16], "seqLen": [5], "curTile": [0], "i": range(6),
            "j": range(4), "cumSumInfo.outter": [3], "cumSumInfo.inner": [16],
            "rightShift.address_.bufferAddr": [xor + 128, xor + 384 + 128],
            "tmp.address_.bufferAddr": [xor + 256, xor + 384 + 256],
            **tensors(qHash=places["qHash"], kHash=places["kHash"], scalar=places["scalar"],
                      result=places["result"], XORRightTmp=places["XOR"], XOR=places["XOR"],
                      hammingCastCum=places["cast"], hammingCast=places["cast"],
                      hammingLastRow=places["row"], hammingSum=places["sum"],
                      hammingReduce=places["reduce"], reduceSumWorkSpace=places["work"])},
        "ChunkCompress": {**exactly(chunkSize=16, chunkMode=0),
                          **tensors(inTensor=places["result"], outTensor=places["chunk"])},
        "ReduceMaxCustom": {**exactly(chunkSize=16, totalRepeat=32, repeat=32, loopNum=1,
                                      tailRepeat=32, i=0),
                            "srcOffset": [0, 31 * 128], "dstOffset": [0, 31 * 8]}}
    arguments = (args(DUMP) + buffers(3) + args(WORKSPACE) + tiling("VecTiling", **fields)
                 if with_top_k else buffers(4) + tiling("HammingTilingData", **fields))
    return Sample(["--blocks=2"] + arguments + buffers(1), functions, fields)


def prelu() -> Sample:
    fields = CUBE_FIELDS | dict(M=256, N=384, singleCoreM=128, singleCoreN=384, baseN=192)
    offsets: Values = {"offsetA": [0, 256 * 128], "offsetB": [0], "offsetC": [0, 384 * 128],
                       "offsetBias": [0]}
    return Sample(
        args(DUMP, "sync") + buffers(4) + args("f32:0.5", WORKSPACE)
        + tiling("TCubeTiling", **fields) + buffers(1), {
            "Ceiling": {"a": [256, 384], "b": [128, 384]},
            "Init": {**offsets, **exactly(alpha=0x3f000000, aLen=128 * 256, bLen=256 * 384,
                                          cLen=128 * 384, biasLen=384)},
            "CalcOffset": {"blockIdx": range(2), "mCoreIndx": range(2), **exactly(
                mSingleBlocks=2, nSingleBlocks=1, validBlocks=2, nCoreIndx=0)},
            "Process": {"computeRound": range(3)},
            "CopyOut": {"count": range(2), "roundN": [2], "startOffset": [0, 192],
                        "copyParam.blockCount": [128], "copyParam.blockLen": [24],
                        "copyParam.srcStride": [0], "copyParam.dstStride": [24]}}, fields)


# The other samples with debug information hold the same code as one of these.
SAMPLES = {"5002323ca8": matmul(), "015da2f08d": add(), "88bfc75358": hamming(False),
           "3362346b51": hamming(False), "1168d18314": hamming(True), "9b9f520c7c": prelu()}

if __name__ == "__main__":
    print(*SAMPLES[sys.argv[1]].arguments)
