// The registers of the 950's SIMD functions, their masks and their unaligned
// accesses. Here a register is a variable like any other, so a debugger shows
// its lanes.
#pragma once

#include "compare.h"
#include "vector_function.h"

#define __MSDEBUG_LANEWISE __MSDEBUG_SUBROUTINE __MSDEBUG_VECTOR(3)

namespace AscendC::Reg {

using DefaultType = void;
struct RegTrait {
  int count;
};
constexpr RegTrait RegTraitNumOne{1};

template <typename T, const RegTrait & = RegTraitNumOne> struct RegTensor {
  using ActualT = T;
  static constexpr uint32_t kLanes = Detail::kPerRepeat<T>;
  T lanes[kLanes];
};

/// One bit for each byte of a register. An element goes by its first byte.
struct MaskReg {
  template <typename T> __MSDEBUG_INTRINSIC bool Has(uint32_t lane) const {
    return Detail::GetBit(bits, lane * sizeof(T));
  }
  uint8_t bits[ONE_REPEAT_BYTE_SIZE / 8];
};

struct AddrReg {
  uint32_t bytes;
};

/// Unaligned accesses need no help from these here.
struct UnalignReg {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

/// From 1 on, so many lanes.
enum class MaskPattern {
  ALL = -1,
  M3 = -2,
  M4 = -3,
  H = -4,
  Q = -5,
  ALLF = 0,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8 = 8,
  VL16 = 16,
  VL32 = 32,
  VL64 = 64,
  VL128 = 128
};
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType {
  VEC_STORE,
  VEC_LOAD,
  SCALAR_STORE,
  SCALAR_LOAD,
  VEC_ALL,
  SCALAR_ALL
};

// A distribution's low byte is the size of the units that it moves.
enum class LoadDist {
  DIST_NORM = 0x020,
  DIST_BRC_B8 = 0x101,
  DIST_BRC_B16,
  DIST_BRC_B32 = 0x104,
  DIST_BLK = 0x120,
  DIST_US_B8 = 0x201,
  DIST_US_B16,
  DIST_DS_B8 = 0x301,
  DIST_DS_B16,
  DIST_E2B_B16 = 0x402,
  DIST_E2B_B32 = 0x404,
  DIST_UNPACK_B8 = 0x501,
  DIST_UNPACK_B16,
  DIST_UNPACK_B32 = 0x504,
  DIST_UNPACK4_B8 = 0x601,
  DIST_DINTLV_B8 = 0x701,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32 = 0x704,
};
enum class StoreDist {
  DIST_NORM = 0,
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32 = 4,
  DIST_FIRST_ELEMENT_B8 = 0x101,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32 = 0x104,
  DIST_PACK_B16 = 0x201,
  DIST_PACK_B32,
  DIST_PACK_B64 = 0x204,
  DIST_PACK4_B32 = 0x401,
  DIST_INTLV_B8 = 0x701,
  DIST_INTLV_B16,
  DIST_INTLV_B32 = 0x704,
};

} // namespace AscendC::Reg

namespace AscendC::Detail {

template <typename Body>
__MSDEBUG_LANEWISE void ForLanes(u32 count, Body body) {
  for (u32 lane = 0; lane < count; ++lane)
    body(lane);
}

template <typename T, typename Predicate>
__MSDEBUG_INTRINSIC Reg::MaskReg MakeMask(Predicate predicate) {
  Reg::MaskReg mask{};
  ForLanes(
      kPerRepeat<T>, __MSDEBUG_LAMBDA(u32 lane) {
        mask.bits[lane * sizeof(T) / 8] |= predicate(lane)
                                           << lane * sizeof(T) % 8;
      });
  return mask;
}

/// A pointer of any type as the scalar unit addresses it, so many bytes on.
template <u32 alignment = 1, typename T>
__MSDEBUG_INTRINSIC u8 *GetBytes(__ubuf__ T *address, u32 offset = 0) {
  __MSDEBUG_REQUIRE(
      (u64(address) + offset) % alignment == 0,
      "an aligned load or store needs an address that is a multiple of 32");
  return reinterpret_cast<u8 *>(kUbWindow + u64(address) + offset);
}

template <Reg::LoadDist dist>
constexpr u32 kLoadAlignment = u32(dist) >> 8 == 1   ? u8(dist)
                               : u32(dist) >> 8 == 4 ? 16
                                                     : kBlockBytes;
template <Reg::StoreDist dist>
constexpr u32 kStoreAlignment = u32(dist) >> 8 == 1 ? u8(dist) : kBlockBytes;

template <Reg::LoadDist dist>
__MSDEBUG_LANEWISE void LoadLanes(void *lanes, const void *from) {
  constexpr u32 kind = u32(dist) >> 8, size = u8(dist) < 8 ? u8(dist) : 8,
                spread = kind == 5   ? 2
                         : kind == 6 ? 4
                                     : 1;
  auto *to = static_cast<Unsigned<size * spread> *>(lanes);
  for (u32 i = 0; i < kRepeatBytes / sizeof(*to); ++i)
    to[i] = static_cast<const Unsigned<size> *>(
        from)[kind == 1                ? i % (u8(dist) / size)
              : kind == 2              ? i / 2
              : kind == 3 || kind == 7 ? i * 2
              : kind == 4              ? i * size / kBlockBytes
                                       : i];
}

template <Reg::StoreDist dist, typename T>
__MSDEBUG_LANEWISE void StoreLanes(void *to, const T *lanes,
                                   const Reg::MaskReg &mask) {
  constexpr u32 kind = u32(dist) >> 8, size = u8(dist) ? u8(dist) : sizeof(T);
  using Lane = Unsigned<size *(kind == 2 || kind == 4 ? kind : 1)>;
  for (u32 i = 0; i < (kind == 1 ? 1 : kPerRepeat<Lane>); ++i)
    if (kind == 1 || kind == 7 || mask.Has<Lane>(i))
      static_cast<Unsigned<size> *>(to)[kind == 7 ? 2 * i : i] =
          reinterpret_cast<const Lane *>(lanes)[i];
}

template <Reg::MaskDist dist>
__MSDEBUG_INTRINSIC void LoadMask(Reg::MaskReg &mask, const u8 *from) {
  mask = MakeMask<u8>(__MSDEBUG_LAMBDA(u32 i) {
    return GetBit(from, dist == Reg::MaskDist::DIST_US   ? i / 2
                        : dist == Reg::MaskDist::DIST_DS ? 2 * i
                                                         : i);
  });
}

template <Reg::MaskDist dist>
__MSDEBUG_INTRINSIC void StoreMask(u8 *to, const Reg::MaskReg &mask) {
  constexpr u32 step = dist == Reg::MaskDist::DIST_PACK ? 2 : 1;
  ForLanes(
      kRepeatBytes / step,
      __MSDEBUG_LAMBDA(u32 i) { SetBit(to, i, GetBit(mask.bits, step * i)); });
}

template <Reg::PostLiteral post, typename T>
__MSDEBUG_INTRINSIC void Advance(__ubuf__ T *&address, int64_t elements) {
  static_assert(post == Reg::PostLiteral::POST_MODE_UPDATE,
                "only accesses by blocks support POST_MODE_NORMAL");
  address += elements;
}

template <typename U> using IfRegister = typename U::ActualT;

} // namespace AscendC::Detail

namespace AscendC::Reg {

template <typename T, MaskPattern pattern = MaskPattern::ALL,
          const RegTrait & = RegTraitNumOne>
__MSDEBUG_INTRINSIC MaskReg CreateMask() {
  constexpr uint32_t lanes = Detail::kPerRepeat<T>;
  constexpr uint32_t count = pattern == MaskPattern::H   ? lanes / 2
                             : pattern == MaskPattern::Q ? lanes / 4
                                                         : uint32_t(pattern);
  constexpr uint32_t step = pattern == MaskPattern::M3   ? 3
                            : pattern == MaskPattern::M4 ? 4
                                                         : 1;
  return Detail::MakeMask<T>(__MSDEBUG_LAMBDA(uint32_t lane) {
    return lane < count && lane % step == 0;
  });
}

/// Selects the next lanes of `count`, and takes them off it.
template <typename T, const RegTrait & = RegTraitNumOne>
__MSDEBUG_INTRINSIC MaskReg UpdateMask(uint32_t &count) {
  MaskReg mask = Detail::MakeMask<T>(
      __MSDEBUG_LAMBDA(uint32_t lane) { return lane < count; });
  count = count < Detail::kPerRepeat<T> ? 0 : count - Detail::kPerRepeat<T>;
  return mask;
}

template <typename T> __MSDEBUG_INTRINSIC MaskReg MoveMask() {
  return Detail::MakeMask<T>(__MSDEBUG_LAMBDA(uint32_t lane) {
    return Detail::Selection<T>(1).Has(0, lane);
  });
}

template <typename T>
__MSDEBUG_INTRINSIC AddrReg
CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0,
              uint32_t stride1 = 0, uint16_t index2 = 0, uint32_t stride2 = 0,
              uint16_t index3 = 0, uint32_t stride3 = 0) {
  return {uint32_t((index0 * stride0 + index1 * stride1 + index2 * stride2 +
                    index3 * stride3) *
                   sizeof(T))};
}

/// Accesses happen in order here.
template <MemType, MemType> __MSDEBUG_INTRINSIC void LocalMemBar() {}

template <typename T = DefaultType, typename U>
__MSDEBUG_INTRINSIC void Load(U &dst, __ubuf__ T *src) {
  Detail::ForLanes(
      U::kLanes, __MSDEBUG_LAMBDA(uint32_t i) { dst.lanes[i] = src[i]; });
}
template <typename T = DefaultType, typename U>
__MSDEBUG_INTRINSIC void Store(__ubuf__ T *dst, const U &src,
                               uint32_t count = U::kLanes) {
  Detail::ForLanes(
      count < U::kLanes ? count : U::kLanes,
      __MSDEBUG_LAMBDA(uint32_t i) { dst[i] = src.lanes[i]; });
}

template <typename T>
__MSDEBUG_INTRINSIC void LoadUnAlignPre(UnalignReg &, __ubuf__ T *,
                                        AddrReg = {}) {}
template <typename T = DefaultType, typename U>
__MSDEBUG_INTRINSIC void LoadUnAlign(U &dst, UnalignReg &, __ubuf__ T *src) {
  Load(dst, src);
}
template <typename T = DefaultType,
          PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename U>
__MSDEBUG_INTRINSIC void LoadUnAlign(U &dst, UnalignReg &, __ubuf__ T *&src,
                                     uint32_t stride) {
  Load(dst, src);
  Detail::Advance<post>(src, stride);
}
template <typename T = DefaultType,
          PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename U>
__MSDEBUG_INTRINSIC void StoreUnAlign(__ubuf__ T *&dst, const U &src,
                                      UnalignReg &, uint32_t stride) {
  Store(dst, src, stride);
  Detail::Advance<post>(dst, stride);
}
template <typename T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>
__MSDEBUG_INTRINSIC void StoreUnAlignPost(__ubuf__ T *&dst, UnalignReg &,
                                          int32_t stride) {
  Detail::Advance<post>(dst, stride);
}

template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType,
          typename U, typename Index>
__MSDEBUG_INTRINSIC void Gather(U &dst, __ubuf__ T1 *base, const Index &index,
                                const MaskReg &mask) {
  using T = typename U::ActualT;
  Detail::ForLanes(
      U::kLanes, __MSDEBUG_LAMBDA(uint32_t i) {
        dst.lanes[i] = mask.Has<T>(i) ? T(base[index.lanes[i]]) : T(0);
      });
}

template <typename T = DefaultType, typename = DefaultType, typename U,
          typename Index>
__MSDEBUG_INTRINSIC void Scatter(__ubuf__ T *base, const U &src,
                                 const Index &index, const MaskReg &mask) {
  Detail::ForLanes(
      U::kLanes, __MSDEBUG_LAMBDA(uint32_t i) {
        if (mask.Has<T>(i))
          base[index.lanes[i]] = src.lanes[i];
      });
}

} // namespace AscendC::Reg

namespace AscendC {
namespace MicroAPI = Reg;
}

/// The earlier way to write a SIMD function. Its body runs on the scalar unit.
#define __VEC_SCOPE__ if (auto emulation = ::AscendC::Detail::Emulate())
