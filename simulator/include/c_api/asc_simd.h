// The vector core's part of the C API, over the C++ one.
#pragma once

#include "../kernel_operator.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

__aicore__ inline void asc_init() { AscendC::InitSocState(); }
__aicore__ inline int64_t asc_get_block_idx() { return AscendC::GetBlockIdx(); }
__aicore__ inline int64_t asc_get_block_num() { return AscendC::GetBlockNum(); }
__aicore__ inline int64_t asc_get_sub_block_id() {
  return AscendC::GetSubBlockIdx();
}
constexpr uint32_t asc_get_vf_len() { return AscendC::GetVecLen(); }

__aicore__ inline void asc_sync() { AscendC::PipeBarrier<PIPE_ALL>(); }
__aicore__ inline void asc_sync_data_barrier(mem_dsb_t) { asc_sync(); }
#define asc_sync_pipe(pipe) pipe_barrier(pipe)
#define asc_sync_notify(from, to, id) set_flag(from, to, id)
#define asc_sync_wait(from, to, id) wait_flag(from, to, id)
#define asc_lock(pipe, id) ::AscendC::Mutex::Lock<pipe>(id)
#define asc_unlock(pipe, id) ::AscendC::Mutex::Unlock<pipe>(id)

namespace AscendC::Detail {

template <typename T>
__MSDEBUG_INTRINSIC LocalTensor<T> Wrap(__ubuf__ T *address) {
  return LocalTensor<T>(
      {0, u32(u64(address)), nullptr, u8(TPosition::VECCALC)});
}
template <typename T>
__MSDEBUG_INTRINSIC GlobalTensor<T> Wrap(__gm__ T *address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

/// The 950 counts bytes and from start to start, the others blocks and gaps.
__MSDEBUG_INTRINSIC void CopyBursts(Route route, u64 to, u64 from, u32 count,
                                    u32 length, u32 to_step, u32 from_step) {
  if constexpr (kIs950)
    RunCopy(to, from, DescribeCopy(route, length, count, to_step, from_step));
  else
    RunCopy(to, from,
            DescribeBlocks(route,
                           DataCopyParams(count, length, from_step, to_step)));
}

} // namespace AscendC::Detail

// A name that ends in _sync waits for the work to be done.
#define __MSDEBUG_SYNCHRONOUS(name)                                            \
  template <typename... Arguments>                                             \
  __aicore__ inline void name##_sync(Arguments... arguments) {                 \
    name(arguments...);                                                        \
    asc_sync();                                                                \
  }

#define __MSDEBUG_COPY(name, To, From, to, from)                               \
  __aicore__ inline void name##_align(To void *dst, const From void *src,      \
                                      uint32_t size) {                         \
    using namespace AscendC::Detail;                                           \
    RunCopy(u64(dst), u64(src),                                                \
            DescribeCopy({Memory::to, Memory::from}, size, 1, 0, 0));          \
  }                                                                            \
  __aicore__ inline void name(To void *dst, const From void *src,              \
                              uint32_t size) {                                 \
    name##_align(dst, src,                                                     \
                 AscendC::Detail::kIs950 ? size                                \
                                         : size & -AscendC::ONE_BLK_SIZE);     \
  }
__MSDEBUG_COPY(asc_copy_gm2ub, __ubuf__, __gm__, UB, GM)
__MSDEBUG_COPY(asc_copy_ub2gm, __gm__, __ubuf__, GM, UB)
#undef __MSDEBUG_COPY

__aicore__ inline void asc_copy_gm2ub(__ubuf__ void *dst,
                                      const __gm__ void *src, uint16_t count,
                                      uint32_t length, uint64_t srcStep,
                                      uint32_t dstStep) {
  using namespace AscendC::Detail;
  CopyBursts({Memory::UB, Memory::GM}, u64(dst), u64(src), count, length,
             dstStep, srcStep);
}

/// The 950 takes the destination's step first.
__aicore__ inline void asc_copy_ub2gm(__gm__ void *dst,
                                      const __ubuf__ void *src, uint16_t count,
                                      uint32_t length, uint64_t first,
                                      uint32_t second) {
  using namespace AscendC::Detail;
  CopyBursts({Memory::GM, Memory::UB}, u64(dst), u64(src), count, length,
             kIs950 ? first : second, kIs950 ? second : first);
}

#if __MSDEBUG_ARCH__ == 3510
template <typename T>
__aicore__ inline void
asc_copy_gm2ub_align(__ubuf__ T *dst, const __gm__ void *src, uint16_t count,
                     uint32_t length, uint8_t left, uint8_t right, bool,
                     asc_load_l2_cache_mode, uint64_t srcStride,
                     uint32_t dstStride) {
  __MSDEBUG_REQUIRE(!left && !right,
                    "asc_copy_gm2ub_align with padding is not supported");
  asc_copy_gm2ub(dst, src, count, length, srcStride, dstStride);
}

__aicore__ inline void
asc_copy_ub2gm_align(__gm__ void *dst, const __ubuf__ void *src, uint16_t count,
                     uint32_t length, asc_store_l2_cache_mode,
                     uint64_t dstStride, uint32_t srcStride) {
  asc_copy_ub2gm(dst, src, count, length, dstStride, srcStride);
}
#endif
__MSDEBUG_SYNCHRONOUS(asc_copy_gm2ub)
__MSDEBUG_SYNCHRONOUS(asc_copy_ub2gm)
__MSDEBUG_SYNCHRONOUS(asc_copy_gm2ub_align)
__MSDEBUG_SYNCHRONOUS(asc_copy_ub2gm_align)

#if __MSDEBUG_ARCH__ == 3510
#define __MSDEBUG_ON_REGISTERS(name, ...)                                      \
  template <typename First, typename... Rest,                                  \
            typename = std::enable_if_t<std::is_class_v<First>>>               \
  __MSDEBUG_INTRINSIC void name(First &first, Rest &&...rest) {                \
    using namespace AscendC;                                                   \
    Reg::__VA_ARGS__(first, rest...);                                          \
  }
#else
#define __MSDEBUG_ON_REGISTERS(name, ...)
#endif

#define __MSDEBUG_UNARY(name, Name)                                            \
  template <typename T>                                                        \
  __aicore__ inline void name(__ubuf__ T *dst, __ubuf__ T *src,                \
                              uint32_t count) {                                \
    AscendC::Name(AscendC::Detail::Wrap(dst), AscendC::Detail::Wrap(src),      \
                  count);                                                      \
  }                                                                            \
  __MSDEBUG_SYNCHRONOUS(name) __MSDEBUG_ON_REGISTERS(name, Name)
#define __MSDEBUG_BINARY(name, Name)                                           \
  template <typename T>                                                        \
  __aicore__ inline void name(__ubuf__ T *dst, __ubuf__ T *src0,               \
                              __ubuf__ T *src1, uint32_t count) {              \
    using AscendC::Detail::Wrap;                                               \
    AscendC::Name(Wrap(dst), Wrap(src0), Wrap(src1), count);                   \
  }                                                                            \
  template <typename T, typename... Strides,                                   \
            typename = std::enable_if_t<sizeof...(Strides) == 6>>              \
  __aicore__ inline void name(__ubuf__ T *dst, __ubuf__ T *src0,               \
                              __ubuf__ T *src1, uint8_t repeat,                \
                              Strides... strides) {                            \
    using AscendC::Detail::Wrap;                                               \
    AscendC::Name<T, false>(Wrap(dst), Wrap(src0), Wrap(src1),                 \
                            AscendC::MASK_PLACEHOLDER, repeat,                 \
                            AscendC::BinaryRepeatParams(strides...));          \
  }                                                                            \
  __MSDEBUG_SYNCHRONOUS(name) __MSDEBUG_ON_REGISTERS(name, Name)
#define __MSDEBUG_WITH_SCALAR(name, Name)                                      \
  template <typename T>                                                        \
  __aicore__ inline void name(__ubuf__ T *dst, __ubuf__ T *src,                \
                              AscendC::Detail::Exactly<T> value,               \
                              uint32_t count) {                                \
    AscendC::Name(AscendC::Detail::Wrap(dst), AscendC::Detail::Wrap(src),      \
                  value, count);                                               \
  }                                                                            \
  __MSDEBUG_SYNCHRONOUS(name) __MSDEBUG_ON_REGISTERS(name, Name)
__MSDEBUG_UNARY(asc_abs, Abs)
__MSDEBUG_UNARY(asc_exp, Exp)
__MSDEBUG_UNARY(asc_relu, Relu)
__MSDEBUG_UNARY(asc_sqrt, Sqrt)
__MSDEBUG_BINARY(asc_add, Add)
__MSDEBUG_BINARY(asc_sub, Sub)
__MSDEBUG_BINARY(asc_mul, Mul)
__MSDEBUG_BINARY(asc_div, Div)
__MSDEBUG_BINARY(asc_max, Max)
__MSDEBUG_BINARY(asc_min, Min)
__MSDEBUG_BINARY(asc_and, And)
__MSDEBUG_BINARY(asc_or, Or)
__MSDEBUG_WITH_SCALAR(asc_add_scalar, Adds)
__MSDEBUG_WITH_SCALAR(asc_mul_scalar, Muls)
__MSDEBUG_WITH_SCALAR(asc_max_scalar, Maxs)
__MSDEBUG_WITH_SCALAR(asc_min_scalar, Mins)
#undef __MSDEBUG_UNARY
#undef __MSDEBUG_BINARY
#undef __MSDEBUG_WITH_SCALAR
#undef __MSDEBUG_SYNCHRONOUS

#if __MSDEBUG_ARCH__ == 3510
using vector_bool = AscendC::Reg::MaskReg;
using vector_half = AscendC::Reg::RegTensor<half>;
using vector_float = AscendC::Reg::RegTensor<float>;
using vector_bfloat16_t = AscendC::Reg::RegTensor<bfloat16_t>;

#define __MSDEBUG_WIDTH(bits)                                                  \
  using vector_int##bits##_t = AscendC::Reg::RegTensor<int##bits##_t>;         \
  using vector_uint##bits##_t = AscendC::Reg::RegTensor<uint##bits##_t>;       \
  __MSDEBUG_INTRINSIC vector_bool asc_update_mask_b##bits(uint32_t &count) {   \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                    \
  }
__MSDEBUG_WIDTH(8)
__MSDEBUG_WIDTH(16)
__MSDEBUG_WIDTH(32)
#undef __MSDEBUG_WIDTH

#define __MSDEBUG_PATTERN(name) PAT_##name = AscendC::Reg::MaskPattern::name
constexpr auto __MSDEBUG_PATTERN(ALL), __MSDEBUG_PATTERN(ALLF),
    __MSDEBUG_PATTERN(H), __MSDEBUG_PATTERN(Q), __MSDEBUG_PATTERN(M3),
    __MSDEBUG_PATTERN(M4), __MSDEBUG_PATTERN(VL1), __MSDEBUG_PATTERN(VL2),
    __MSDEBUG_PATTERN(VL3), __MSDEBUG_PATTERN(VL4), __MSDEBUG_PATTERN(VL8),
    __MSDEBUG_PATTERN(VL16), __MSDEBUG_PATTERN(VL32), __MSDEBUG_PATTERN(VL64),
    __MSDEBUG_PATTERN(VL128);
#undef __MSDEBUG_PATTERN
#define asc_create_mask_b8(pattern) AscendC::Reg::CreateMask<uint8_t, pattern>()
#define asc_create_mask_b16(pattern)                                           \
  AscendC::Reg::CreateMask<uint16_t, pattern>()
#define asc_create_mask_b32(pattern)                                           \
  AscendC::Reg::CreateMask<uint32_t, pattern>()

#define __MSDEBUG_COMPARISON(name, mode)                                       \
  __MSDEBUG_ON_REGISTERS(name, Compare<void, CMPMODE::mode>)                   \
  __MSDEBUG_ON_REGISTERS(name##_scalar, Compares<void, CMPMODE::mode>)
__MSDEBUG_COMPARISON(asc_lt, LT);
__MSDEBUG_COMPARISON(asc_gt, GT);
__MSDEBUG_COMPARISON(asc_eq, EQ);
__MSDEBUG_COMPARISON(asc_le, LE);
__MSDEBUG_COMPARISON(asc_ge, GE);
__MSDEBUG_COMPARISON(asc_ne, NE);
#undef __MSDEBUG_COMPARISON
__MSDEBUG_ON_REGISTERS(asc_arange, Arange);
__MSDEBUG_ON_REGISTERS(asc_ceil, Truncate<void, RoundMode::CAST_CEIL>);
__MSDEBUG_ON_REGISTERS(asc_copy, Move);
__MSDEBUG_ON_REGISTERS(asc_deintlv, DeInterleave);
__MSDEBUG_ON_REGISTERS(asc_duplicate_scalar, Duplicate);
__MSDEBUG_ON_REGISTERS(asc_floor, Truncate<void, RoundMode::CAST_FLOOR>);
__MSDEBUG_ON_REGISTERS(asc_gather, Gather);
__MSDEBUG_ON_REGISTERS(asc_intlv, Interleave);
__MSDEBUG_ON_REGISTERS(asc_ln, Ln);
__MSDEBUG_ON_REGISTERS(asc_load, Load);
__MSDEBUG_ON_REGISTERS(asc_loadalign, LoadAlign);
__MSDEBUG_ON_REGISTERS(asc_neg, Neg);
__MSDEBUG_ON_REGISTERS(asc_pack_to_low, Pack);
__MSDEBUG_ON_REGISTERS(asc_pair_reduce_sum, PairReduceElem);
__MSDEBUG_ON_REGISTERS(asc_reduce_max, Reduce<ReduceType::MAX>);
__MSDEBUG_ON_REGISTERS(asc_reduce_min, Reduce<ReduceType::MIN>);
__MSDEBUG_ON_REGISTERS(asc_reduce_sum, Reduce<ReduceType::SUM>);
__MSDEBUG_ON_REGISTERS(asc_reduce_sum_datablock,
                       ReduceDataBlock<ReduceType::SUM>);
__MSDEBUG_ON_REGISTERS(asc_select, Select);
__MSDEBUG_ON_REGISTERS(asc_squeeze, Squeeze);

template <typename T, typename... Rest>
__MSDEBUG_INTRINSIC void asc_store(__ubuf__ T *dst, const Rest &...rest) {
  AscendC::Reg::Store(dst, rest...);
}
template <typename T, typename... Rest>
__MSDEBUG_INTRINSIC void asc_storealign(__ubuf__ T *dst, const Rest &...rest) {
  AscendC::Reg::StoreAlign(dst, rest...);
}
template <typename U, typename T>
__MSDEBUG_INTRINSIC void asc_loadalign_postupdate(U &dst, __ubuf__ T *&src,
                                                  int32_t offset) {
  AscendC::Reg::LoadAlign<T, AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(
      dst, src, offset);
}
template <typename T, typename... Rest>
__MSDEBUG_INTRINSIC void asc_storealign_postupdate(__ubuf__ T *&dst,
                                                   const Rest &...rest) {
  AscendC::Reg::StoreAlign<T, AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(
      dst, rest...);
}
#endif
#undef __MSDEBUG_ON_REGISTERS
