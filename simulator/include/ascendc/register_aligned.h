// The aligned loads and stores of the 950's SIMD functions.
#pragma once

#include "register.h"

namespace AscendC::Reg {

// The earlier name of both is DataCopy.
#define __MSDEBUG_LOADS(Name)                                                  \
  template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM,     \
            typename U, typename = Detail::IfRegister<U>>                      \
  __MSDEBUG_INTRINSIC void Name(U &dst, __ubuf__ T *src,                       \
                                AddrReg offset = {}) {                         \
    Detail::LoadLanes<dist>(                                                   \
        dst.lanes,                                                             \
        Detail::GetBytes<Detail::kLoadAlignment<dist>>(src, offset.bytes));    \
  }                                                                            \
  template <typename T = DefaultType, PostLiteral post,                        \
            LoadDist dist = LoadDist::DIST_NORM, typename U,                   \
            typename = Detail::IfRegister<U>>                                  \
  __MSDEBUG_INTRINSIC void Name(U &dst, __ubuf__ T *&src, int32_t stride) {    \
    Name<T, dist>(dst, src);                                                   \
    Detail::Advance<post>(src, stride);                                        \
  }                                                                            \
  template <typename T = DefaultType, LoadDist dist, typename U>               \
  __MSDEBUG_INTRINSIC void Name(U &even, U &odd, __ubuf__ T *src,              \
                                AddrReg offset = {}) {                         \
    uint8_t *bytes = Detail::GetBytes<ONE_BLK_SIZE>(src, offset.bytes);        \
    Detail::LoadLanes<dist>(even.lanes, bytes);                                \
    Detail::LoadLanes<dist>(odd.lanes, bytes + uint8_t(dist));                 \
  }                                                                            \
  template <typename T = DefaultType, PostLiteral post, LoadDist dist,         \
            typename U>                                                        \
  __MSDEBUG_INTRINSIC void Name(U &even, U &odd, __ubuf__ T *&src,             \
                                int32_t stride) {                              \
    Name<T, dist>(even, odd, src);                                             \
    Detail::Advance<post>(src, stride);                                        \
  }                                                                            \
  template <typename T = DefaultType, DataCopyMode, typename U,                \
            typename = Detail::IfRegister<U>>                                  \
  __MSDEBUG_INTRINSIC void Name(U &dst, __ubuf__ T *src, uint32_t blockStride, \
                                const MaskReg &mask) {                         \
    auto *from =                                                               \
        reinterpret_cast<uint64_t *>(Detail::GetBytes<ONE_BLK_SIZE>(src));     \
    Detail::ForLanes(                                                          \
        32, __MSDEBUG_LAMBDA(uint32_t i) {                                     \
          reinterpret_cast<uint64_t *>(dst.lanes)[i] =                         \
              reinterpret_cast<const uint32_t *>(mask.bits)[i / 4]             \
                  ? from[i / 4 * 4 * blockStride + i % 4]                      \
                  : 0;                                                         \
        });                                                                    \
  }                                                                            \
  template <typename T = DefaultType, DataCopyMode mode, PostLiteral post,     \
            typename U, typename = Detail::IfRegister<U>>                      \
  __MSDEBUG_INTRINSIC void Name(U &dst, __ubuf__ T *&src,                      \
                                uint32_t blockStride, uint32_t repeatStride,   \
                                const MaskReg &mask) {                         \
    __ubuf__ T *next = src + repeatStride * ONE_BLK_SIZE / sizeof(T);          \
    Name<T, mode>(dst, post == PostLiteral::POST_MODE_UPDATE ? src : next,     \
                  blockStride, mask);                                          \
    src = post == PostLiteral::POST_MODE_UPDATE ? next : src;                  \
  }                                                                            \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                   \
  __MSDEBUG_INTRINSIC void Name(MaskReg &mask, __ubuf__ T *src,                \
                                AddrReg offset = {}) {                         \
    Detail::LoadMask<dist>(mask, Detail::GetBytes(src, offset.bytes));         \
  }                                                                            \
  template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM> \
  __MSDEBUG_INTRINSIC void Name(MaskReg &mask, __ubuf__ T *&src,               \
                                int32_t bytes) {                               \
    Name<T, dist>(mask, src);                                                  \
    Detail::Advance<post>(src, bytes / sizeof(T));                             \
  }

#define __MSDEBUG_STORES(Name)                                                 \
  template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM,   \
            typename U, typename = Detail::IfRegister<U>>                      \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *dst, const U &src, AddrReg offset, \
                                const MaskReg &mask) {                         \
    Detail::StoreLanes<dist>(                                                  \
        Detail::GetBytes<Detail::kStoreAlignment<dist>>(dst, offset.bytes),    \
        src.lanes, mask);                                                      \
  }                                                                            \
  template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM,   \
            typename U, typename = Detail::IfRegister<U>>                      \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *dst, const U &src,                 \
                                const MaskReg &mask) {                         \
    Name<T, dist>(dst, src, AddrReg(), mask);                                  \
  }                                                                            \
  template <typename T = DefaultType, PostLiteral post,                        \
            StoreDist dist = StoreDist::DIST_NORM, typename U,                 \
            typename = Detail::IfRegister<U>>                                  \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *&dst, const U &src,                \
                                int32_t stride, const MaskReg &mask) {         \
    Name<T, dist>(dst, src, mask);                                             \
    Detail::Advance<post>(dst, stride);                                        \
  }                                                                            \
  template <typename T = DefaultType, StoreDist dist, typename U>              \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *dst, const U &even, const U &odd,  \
                                const MaskReg &mask) {                         \
    uint8_t *bytes = Detail::GetBytes<ONE_BLK_SIZE>(dst);                      \
    Detail::StoreLanes<dist>(bytes, even.lanes, mask);                         \
    Detail::StoreLanes<dist>(bytes + uint8_t(dist), odd.lanes, mask);          \
  }                                                                            \
  template <typename T = DefaultType, DataCopyMode, typename U,                \
            typename = Detail::IfRegister<U>>                                  \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *dst, const U &src,                 \
                                uint32_t blockStride, const MaskReg &mask) {   \
    auto *to =                                                                 \
        reinterpret_cast<uint64_t *>(Detail::GetBytes<ONE_BLK_SIZE>(dst));     \
    Detail::ForLanes(                                                          \
        32, __MSDEBUG_LAMBDA(uint32_t i) {                                     \
          if (reinterpret_cast<const uint32_t *>(mask.bits)[i / 4])            \
            to[i / 4 * 4 * blockStride + i % 4] =                              \
                reinterpret_cast<const uint64_t *>(src.lanes)[i];              \
        });                                                                    \
  }                                                                            \
  template <typename T = DefaultType, DataCopyMode mode, PostLiteral post,     \
            typename U, typename = Detail::IfRegister<U>>                      \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *&dst, const U &src,                \
                                uint32_t blockStride, uint32_t repeatStride,   \
                                const MaskReg &mask) {                         \
    __ubuf__ T *next = dst + repeatStride * ONE_BLK_SIZE / sizeof(T);          \
    Name<T, mode>(post == PostLiteral::POST_MODE_UPDATE ? dst : next, src,     \
                  blockStride, mask);                                          \
    dst = post == PostLiteral::POST_MODE_UPDATE ? next : dst;                  \
  }                                                                            \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                   \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *dst, const MaskReg &mask,          \
                                AddrReg offset = {}) {                         \
    Detail::StoreMask<dist>(Detail::GetBytes(dst, offset.bytes), mask);        \
  }                                                                            \
  template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM> \
  __MSDEBUG_INTRINSIC void Name(__ubuf__ T *&dst, const MaskReg &mask,         \
                                int32_t bytes) {                               \
    Name<T, dist>(dst, mask);                                                  \
    Detail::Advance<post>(dst, bytes / sizeof(T));                             \
  }
__MSDEBUG_LOADS(LoadAlign)
__MSDEBUG_STORES(StoreAlign)
__MSDEBUG_LOADS(DataCopy)
__MSDEBUG_STORES(DataCopy)
#undef __MSDEBUG_LOADS
#undef __MSDEBUG_STORES

} // namespace AscendC::Reg
