// Which core a kernel runs on, its workspace, and how it is built.
#pragma once

#include "atomic.h"
#include "vector.h"

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}

constexpr int32_t g_coreType = !AscendC::Detail::kOnCubeCore     ? AscendC::AIV
                               : !AscendC::Detail::kOnVectorCore ? AscendC::AIC
                                                                 : AscendC::MIX;
#define ASCEND_IS_AIC constexpr(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != ::AscendC::AIV)

namespace AscendC {

__aicore__ inline int64_t GetBlockNum() {
  return Detail::ReadSpecial<Detail::Special::BlockCount>();
}

__aicore__ inline int64_t GetSubBlockIdx() {
  return Detail::ReadSpecial<Detail::Special::SubBlockId>();
}

__aicore__ inline int64_t GetSubBlockNum() {
  return Detail::ReadSpecial<Detail::Special::SubBlockCount>();
}

__aicore__ inline int64_t GetTaskRation() { return GetSubBlockNum(); }
__aicore__ inline int64_t GetTaskRatio() { return GetSubBlockNum(); }

__aicore__ inline int64_t GetBlockIdx() { return Detail::ReadBlockIndex(); }

__aicore__ inline int64_t GetSystemCycle() {
  return Detail::ReadSpecial<Detail::Special::Cycles>();
}

/// Resets what an earlier kernel may have left set.
__aicore__ inline void InitSocState() {
  SetAtomicNone();
  Detail::mask_register = {};
}

__aicore__ inline void GetArchVersion(uint32_t &coreVersion) {
  coreVersion = __MSDEBUG_ARCH__ / 10;
}
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
constexpr uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }
constexpr uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }
constexpr uint32_t VECTOR_REG_WIDTH = GetVecLen();

// The simulator has no caches and no profiler, so these have nothing to do.
enum class CacheLine { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst {
  CACHELINE_ALL,
  CACHELINE_UB,
  CACHELINE_OUT,
  CACHELINE_ATOMIC
};
template <typename T, CacheLine, DcciDst = DcciDst::CACHELINE_ALL,
          template <typename> class Tensor>
__aicore__ inline void DataCacheCleanAndInvalid(const Tensor<T> &) {}
template <typename T>
__aicore__ inline void DataCachePreload(const GlobalTensor<uint64_t> &, T) {}
__aicore__ inline void ICachePreLoad(int64_t) {}
__aicore__ inline void MetricsProfStart() {}
__aicore__ inline void MetricsProfStop() {}
template <int = 1> __aicore__ inline void Nop() {}

template <typename T> __aicore__ inline T ReadGmByPassDCache(__gm__ T *addr) {
  return *static_cast<volatile __gm__ T *>(addr);
}
template <typename T>
__aicore__ inline void WriteGmByPassDCache(__gm__ T *addr,
                                           Detail::Exactly<T> value) {
  *static_cast<volatile __gm__ T *>(addr) = value;
}

constexpr uint32_t RESERVED_WORKSPACE = 16 << 20;

namespace Detail {
/// The compiler sets it to the argument that is marked `__kfc_workspace__`, or
/// else named `workspace`.
__BLOCK_LOCAL__ inline GM_ADDR workspace __asm__("__msdebug_workspace");
} // namespace Detail

__aicore__ inline void SetSysWorkspace(GM_ADDR workspace) {
  Detail::workspace = workspace;
}
__aicore__ inline void SetSysWorkSpace(GM_ADDR workspace) {
  SetSysWorkspace(workspace);
}
__aicore__ inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  return (Detail::workspace ? Detail::workspace : workspace) +
         RESERVED_WORKSPACE;
}

} // namespace AscendC

__aicore__ inline GM_ADDR GetSysWorkSpacePtr() {
  return AscendC::Detail::workspace;
}
__aicore__ inline int64_t get_block_idx() { return block_idx; }
__aicore__ inline int64_t get_block_num() { return block_num; }
__aicore__ inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }

namespace AscendC {
using ::GetSysWorkSpacePtr;
}
