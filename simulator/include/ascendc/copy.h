// Copies between GM and the local memories.
#pragma once

#include "tensor.h"

namespace AscendC {

/// In blocks of 32 bytes. A stride is the gap between two bursts.
struct DataCopyParams {
  constexpr DataCopyParams(uint16_t count = 1, uint16_t len = 0,
                           uint16_t srcGap = 0, uint16_t dstGap = 0)
      : blockCount(count), blockLen(len), srcStride(srcGap), dstStride(dstGap) {
  }

  uint16_t blockCount, blockLen;
  union {
    uint16_t srcStride, srcGap;
  };
  union {
    uint16_t dstStride, dstGap;
  };
};

/// In bytes, but for a stride in a local memory, which counts blocks.
struct DataCopyExtParams {
  constexpr DataCopyExtParams(uint16_t count = 1, uint32_t len = 0,
                              int64_t srcGap = 0, int64_t dstGap = 0,
                              uint32_t reserved = 0)
      : blockCount(count), blockLen(len), srcStride(srcGap), dstStride(dstGap),
        rsv(reserved) {}
  /// DataCopyPad takes either, in these units.
  constexpr DataCopyExtParams(const DataCopyParams &params)
      : DataCopyExtParams(params.blockCount, params.blockLen, params.srcStride,
                          params.dstStride) {}

  uint16_t blockCount;
  uint32_t blockLen;
  std::conditional_t<Detail::kIs950, int64_t, uint32_t> srcStride, dstStride;
  uint32_t rsv;
};

/// `paddingValue` holds the bits of an element.
struct DataCopyPadParams {
  DataCopyPadParams() = default;
  constexpr DataCopyPadParams(bool isPad, uint8_t leftPadding,
                              uint8_t rightPadding, uint64_t paddingValue)
      : isPad(isPad), leftPadding(leftPadding), rightPadding(rightPadding),
        paddingValue(paddingValue) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  uint64_t paddingValue = 0;
};

template <typename T> struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams(bool pad = false, uint8_t left = 0,
                                 uint8_t right = 0, T value = 0)
      : isPad(pad), leftPadding(left), rightPadding(right),
        paddingValue(value) {}

  bool isPad;
  uint8_t leftPadding, rightPadding;
  T paddingValue;
};

enum class PaddingMode : uint8_t { Normal, Compact };

struct Nd2NzParams {
  Nd2NzParams() = default;
  constexpr Nd2NzParams(uint16_t ndNum, uint16_t nValue, uint32_t dValue,
                        uint64_t srcNdMatrixStride, uint64_t srcDValue,
                        uint16_t dstNzC0Stride, uint16_t dstNzNStride,
                        uint32_t dstNzMatrixStride)
      : ndNum(ndNum), nValue(nValue), dValue(dValue),
        srcNdMatrixStride(srcNdMatrixStride), srcDValue(srcDValue),
        dstNzC0Stride(dstNzC0Stride), dstNzNStride(dstNzNStride),
        dstNzMatrixStride(dstNzMatrixStride) {}

  uint16_t ndNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  constexpr Nz2NdParamsFull(uint16_t ndNum, uint16_t nValue, uint16_t dValue,
                            uint16_t srcNdMatrixStride, uint16_t srcNStride,
                            uint16_t dstDStride, uint16_t dstNdMatrixStride)
      : ndNum(ndNum), nValue(nValue), dValue(dValue),
        srcNdMatrixStride(srcNdMatrixStride), srcNStride(srcNStride),
        dstDStride(dstDStride), dstNdMatrixStride(dstNdMatrixStride) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1,
           srcNStride = 0, dstDStride = 0, dstNdMatrixStride = 1;
};

struct SliceInfo {
  SliceInfo() = default;
  constexpr SliceInfo(uint32_t startIndex, uint32_t endIndex, uint32_t stride,
                      uint32_t burstLen, uint32_t shapeValue = 0)
      : startIndex(startIndex), endIndex(endIndex), stride(stride),
        burstLen(burstLen), shapeValue(shapeValue) {}

  uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0,
           burstLen = ONE_BLK_SIZE, shapeValue = 0;
};

namespace Detail {

/// The two memories of a copy.
struct alignas(2) Route {
  Memory to, from;
};

template <typename To, typename From>
__MSDEBUG_INTRINSIC Route GetRoute(const To &to, const From &from) {
  return {GetMemory(to), GetMemory(from)};
}

/// In a mix kernel, a copy is for the core that has its memories.
__MSDEBUG_INTRINSIC bool IsOnThisCore(Route route) {
  bool to = IsOnThisCore(route.to), from = IsOnThisCore(route.from);
  __MSDEBUG_REQUIRE(to == from || route.to == Memory::GM ||
                        route.from == Memory::GM,
                    "a copy between UB and a cube core's memory is not "
                    "supported; go through GM");
  return to && from;
}

__MSDEBUG_INTRINSIC Pipe GetPipe(Route route) {
  if (route.from == Memory::GM)
    return Pipe::Mte2;
  if (route.from == Memory::L0C)
    return kIs310P ? Pipe::Vector : Pipe::Fixpipe;
  if (route.to == Memory::GM || route.to == Memory::L1)
    return Pipe::Mte3;
  if (route.from == Memory::UB)
    return Pipe::Vector;
  return route.to == Memory::FB ? Pipe::Fixpipe : Pipe::Mte1;
}

/// Nothing if there is nothing for this core to copy.
__MSDEBUG_SUBROUTINE CopyDescriptor *DescribeCopy(Route route, u64 burst,
                                                  u32 count, u64 to_stride,
                                                  u64 from_stride) {
  if (!burst || !count || !IsOnThisCore(route))
    return nullptr;
  __MSDEBUG_REQUIRE(
      !((count > 1 ? burst | to_stride | from_stride : burst) >> 32),
      "a copy supports only lengths and steps from 0 to 4 GiB");
  return &(GetDescriptor<CopyDescriptor>() = {
               .to = route.to,
               .from = route.from,
               .pipe = GetPipe(route),
               .burst = u32(burst),
               .loops = {{count, u32(to_stride), u32(from_stride)}}});
}

__MSDEBUG_INTRINSIC void RunCopy(u64 to, u64 from, const CopyDescriptor *copy) {
  if (copy)
    Issue<Work::Copy>(to, from, 0, copy);
}

__MSDEBUG_INTRINSIC void CheckBlockCount(u32 count) {
  __MSDEBUG_REQUIRE(count <= 4095, "a copy's blockCount is at most 4095");
}

template <u32 size>
__MSDEBUG_SUBROUTINE void CheckPaddedCopy(const DataCopyExtParams &params) {
  CheckBlockCount(params.blockCount);
  __MSDEBUG_REQUIRE(
      params.blockLen % size == 0,
      "DataCopyPad: blockLen counts bytes, and must cover whole elements");
}

/// The bias table and the fixpipe's buffer count in larger blocks.
__MSDEBUG_SUBROUTINE CopyDescriptor *DescribeBlocks(Route route,
                                                    DataCopyParams params) {
  CheckBlockCount(params.blockCount);
  u32 unit = route.to == Memory::FB              ? (kIs950 ? 64 : 128)
             : route.to == Memory::BT && !kIs950 ? 64
                                                 : kBlockBytes;
  u32 burst = params.blockLen * unit;
  return DescribeCopy(route, burst, params.blockCount,
                      burst + params.dstStride * unit,
                      burst + params.srcStride * kBlockBytes);
}

__BLOCK_LOCAL__ inline u64 pad_value;

constexpr u64 Repeat(u64 bits, u32 size) {
  return size == 8 ? bits
                   : (bits & ((1ul << 8 * size) - 1)) *
                         (~0ul / ((1ul << 8 * size) - 1));
}

/// Turns a copy into the filling of its destination.
template <typename T>
__MSDEBUG_INTRINSIC CopyDescriptor *MakeFill(CopyDescriptor &copy, T value) {
  copy.left_pad = copy.burst;
  copy.burst = 0;
  copy.padding = Repeat(GetBits(value), sizeof(T));
  return &copy;
}

template <u32 size, PaddingMode mode>
__MSDEBUG_SUBROUTINE CopyDescriptor *
DescribePaddedLoad(Route route, const DataCopyExtParams &params,
                   DataCopyPadParams pad) {
  CheckPaddedCopy<size>(params);
  constexpr bool compact = mode == PaddingMode::Compact;
  u32 left = compact ? 0 : pad.leftPadding * size,
      right = pad.rightPadding * size;
  __MSDEBUG_REQUIRE(
      left <= kBlockBytes && right <= kBlockBytes,
      "DataCopyPad: leftPadding and rightPadding are at most 32 bytes each");
  u32 padded =
      compact ? params.blockLen : RoundUp(left + params.blockLen + right);
  CopyDescriptor *copy =
      DescribeCopy(route, params.blockLen, params.blockCount,
                   padded + (compact ? 0 : params.dstStride * kBlockBytes),
                   params.blockLen + params.srcStride);
  if (!copy)
    return nullptr;
  copy->left_pad = left;
  copy->right_pad = padded - left - params.blockLen;
  copy->padding = Repeat(pad.isPad ? pad.paddingValue : pad_value, size);
  return copy;
}

/// Each row becomes a 32-byte piece in each column of fractals.
template <u32 size>
__MSDEBUG_SUBROUTINE void CopyToFractals(Route route, u64 to, u64 from,
                                         const Nd2NzParams &params) {
  u32 bytes = params.dValue * size,
      column_stride = params.dstNzC0Stride * kBlockBytes;
  auto copy_columns = [&](u32 first, u32 count, u32 burst) {
    CopyDescriptor *copy =
        DescribeCopy(route, burst, count, column_stride, kBlockBytes);
    if (!copy || !params.nValue || !params.ndNum)
      return;
    copy->right_pad = kBlockBytes - burst;
    copy->loops[1] = {params.nValue, params.dstNzNStride * kBlockBytes,
                      u32(params.srcDValue * size)};
    copy->loops[2] = {params.ndNum, u32(params.dstNzMatrixStride * size),
                      u32(params.srcNdMatrixStride * size)};
    RunCopy(to + first * column_stride, from + first * kBlockBytes, copy);
  };
  copy_columns(0, bytes / kBlockBytes, kBlockBytes);
  copy_columns(bytes / kBlockBytes, 1, bytes % kBlockBytes);
}

/// The offset in elements of a slice's burst, by its number; -1 past the last.
__MSDEBUG_SUBROUTINE int64_t FindBurst(const SliceInfo *slice, u32 dimensions,
                                       u32 length, u32 number) {
  int64_t offset = 0, scale = 1;
  for (u32 axis = 0; axis < dimensions; ++axis, length = 1) {
    const SliceInfo &info = slice[axis];
    u32 step = length + info.stride,
        count = (info.endIndex - info.startIndex + 1 + info.stride) / step;
    __MSDEBUG_REQUIRE(count, "DataCopy: a slice is shorter than its burst");
    offset += (info.startIndex + number % count * step) * scale;
    number /= count;
    scale *= info.shapeValue;
  }
  return number ? -1 : offset;
}

template <u32 size>
__MSDEBUG_SUBROUTINE void
CopySlices(Route route, u64 to, u64 from, const SliceInfo *to_slice,
           const SliceInfo *from_slice, u32 dimensions) {
  u32 burst = from_slice->burstLen * kBlockBytes;
  for (u32 number = 0;; ++number) {
    int64_t source = FindBurst(from_slice, dimensions, burst / size, number);
    int64_t target = FindBurst(to_slice, dimensions, burst / size, number);
    __MSDEBUG_REQUIRE((source < 0) == (target < 0),
                      "DataCopy: the two slices differ in size");
    if (source < 0)
      return;
    RunCopy(to + target * size, from + source * size,
            DescribeCopy(route, burst, 1, 0, 0));
  }
}

} // namespace Detail

// As on hardware, a count is rounded down to whole blocks of 32 bytes.
#define __MSDEBUG_DATA_COPY(To, From)                                          \
  template <typename T>                                                        \
  __aicore__ inline void DataCopy(const To<T> &dst, const From<T> &src,        \
                                  uint32_t count) {                            \
    using namespace Detail;                                                    \
    RunCopy(GetAddress(dst), GetAddress(src),                                  \
            DescribeCopy(GetRoute(dst, src),                                   \
                         count * sizeof(T) & -u64(kBlockBytes), 1, 0, 0));     \
  }                                                                            \
  template <typename T>                                                        \
  __aicore__ inline void DataCopy(const To<T> &dst, const From<T> &src,        \
                                  const DataCopyParams &params) {              \
    using namespace Detail;                                                    \
    RunCopy(GetAddress(dst), GetAddress(src),                                  \
            DescribeBlocks(GetRoute(dst, src), params));                       \
  }                                                                            \
  template <typename T>                                                        \
  __aicore__ inline void DataCopy(                                             \
      const To<T> &dst, const From<T> &src, const SliceInfo dstSliceInfo[],    \
      const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {                 \
    using namespace Detail;                                                    \
    CopySlices<sizeof(T)>(GetRoute(dst, src), GetAddress(dst),                 \
                          GetAddress(src), dstSliceInfo, srcSliceInfo,         \
                          dimValue);                                           \
  }
__MSDEBUG_DATA_COPY(LocalTensor, GlobalTensor)
__MSDEBUG_DATA_COPY(GlobalTensor, LocalTensor)
__MSDEBUG_DATA_COPY(LocalTensor, LocalTensor)
#undef __MSDEBUG_DATA_COPY

template <typename T, bool enableSmallC0 = false,
          template <typename> class Tensor>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const Tensor<T> &src,
                                const Nd2NzParams &params) {
  using namespace Detail;
  static_assert(!enableSmallC0, "DataCopy with enableSmallC0 is not supported");
  CopyToFractals<sizeof(T)>(GetRoute(dst, src), GetAddress(dst),
                            GetAddress(src), params);
}

template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T> &dst,
                                const LocalTensor<T> &src,
                                const Nz2NdParamsFull &params) {
  using namespace Detail;
  constexpr u32 size = sizeof(T), piece = BLOCK_CUBE * size;
  CopyDescriptor *copy =
      DescribeCopy(GetRoute(dst, src), piece, params.dValue / BLOCK_CUBE, piece,
                   params.srcNStride * piece);
  if (!copy)
    return;
  copy->loops[1] = {params.nValue, params.dstDStride * size, piece};
  copy->loops[2] = {params.ndNum, params.dstNdMatrixStride * size,
                    params.srcNdMatrixStride * BLOCK_CUBE * piece};
  RunCopy(GetAddress(dst), GetAddress(src), copy);
}

template <typename T, TPosition = TPosition::MAX>
__aicore__ inline void SetPadValue(T paddingValue) {
  Detail::pad_value = Detail::GetBits(paddingValue);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const LocalTensor<T> &dst,
                                   const GlobalTensor<T> &src,
                                   const DataCopyExtParams &params,
                                   const DataCopyPadExtParams<T> &padParams) {
  using namespace Detail;
  RunCopy(GetAddress(dst), GetAddress(src),
          DescribePaddedLoad<sizeof(T), mode>(
              GetRoute(dst, src), params,
              {padParams.isPad, padParams.leftPadding, padParams.rightPadding,
               GetBits(padParams.paddingValue)}));
}

/// `Pad` is deduced, so that a braced list picks the overload above.
template <typename T, PaddingMode mode = PaddingMode::Normal, typename Pad,
          typename = std::enable_if_t<std::is_same_v<Pad, DataCopyPadParams>>>
__aicore__ inline void
DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
            const DataCopyExtParams &params, const Pad &padParams) {
  using namespace Detail;
  RunCopy(GetAddress(dst), GetAddress(src),
          DescribePaddedLoad<sizeof(T), mode>(GetRoute(dst, src), params,
                                              padParams));
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const GlobalTensor<T> &dst,
                                   const LocalTensor<T> &src,
                                   const DataCopyExtParams &params) {
  using namespace Detail;
  CheckPaddedCopy<sizeof(T)>(params);
  u32 bytes = params.blockLen;
  RunCopy(GetAddress(dst), GetAddress(src),
          DescribeCopy(GetRoute(dst, src), bytes, params.blockCount,
                       bytes + params.dstStride,
                       mode == PaddingMode::Compact
                           ? bytes
                           : RoundUp(bytes) + params.srcStride * kBlockBytes));
}

} // namespace AscendC
