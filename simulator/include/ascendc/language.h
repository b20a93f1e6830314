// The keywords and built-in types of Ascend C. msdebug-cc reads this file ahead
// of every source.
#pragma once
#pragma clang system_header

#include <stddef.h>
#include <stdint.h>

#define __global__ __attribute__((ascend_kernel))
#define __host__ __attribute__((host))
#if __MSDEBUG_ALWAYS_INLINE__
#define __aicore__ __attribute__((ascend_core_inlining))
#else
#define __aicore__ __attribute__((ascend_core))
#endif
#define __host_aicore__ __host__ __aicore__
#define __forceinline__ __attribute__((always_inline)) inline

// Cube cores to a block, vector cores, and whether the symbols get mix
// suffixes.
#define __MSDEBUG_CORES(...)                                                   \
  __attribute__((annotate("msdebug.cores", __VA_ARGS__)))
#define __vector__ __aicore__ __MSDEBUG_CORES(0, 1, false)
#define __cube__ __aicore__ __MSDEBUG_CORES(1, 0, false)
#define __mix__(cube, vector) __aicore__ __MSDEBUG_CORES(cube, vector, true)

#if __MSDEBUG_ARCH__ == 3510
// The numbers are the compiler's VectorRole.
#define __MSDEBUG_VECTOR(role) __attribute__((annotate("msdebug.vector", role)))
#define __simt_vf__ __aicore__ __MSDEBUG_VECTOR(0)
#define __simt_callee__ __aicore__ __MSDEBUG_VECTOR(1)
#define __simd_vf__ __aicore__ __MSDEBUG_VECTOR(2)
#define __simd_callee__ __aicore__ __MSDEBUG_VECTOR(3)
#endif

// These only guide the vendor's register allocation and scheduling.
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __schedmode__(...)
#define LAUNCH_BOUND(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __NPU_HOST__
#define __gm__
#else
#define __gm__ __attribute__((address_space(1)))
#endif
#define __cbuf__ __attribute__((address_space(2)))
#define __ca__ __attribute__((address_space(3)))
#define __cb__ __attribute__((address_space(4)))
#define __cc__ __attribute__((address_space(5)))
#define __ubuf__ __attribute__((address_space(6), ascend_ub))
#define __local_mem__ __ubuf__
#define __fbuf__ __attribute__((address_space(7)))
#define __kfc_workspace__ __attribute__((annotate("msdebug.workspace")))
#define __BLOCK_LOCAL__ __attribute__((device, section(".block_local")))
#define GM_ADDR __gm__ uint8_t *

typedef __fp16 half;
typedef __bf16 bfloat16_t;

// For the library: a few instructions, which belong to their caller's line, and
// a helper that is worth a real call. `minsize` has them optimised at -O0 too.
#define __MSDEBUG_INTRINSIC                                                    \
  __attribute__((ascend_core, always_inline, nodebug, minsize)) inline
#define __MSDEBUG_SUBROUTINE __attribute__((ascend_core, minsize)) inline

#include "builtins.h"
#include "launch.h"

// The compiler sets these when a kernel starts.
__BLOCK_LOCAL__ inline int64_t block_idx __asm__("__msdebug_block_idx");
__BLOCK_LOCAL__ inline int64_t block_num __asm__("__msdebug_block_num");

#if __MSDEBUG_SIMT__
#include "simt.h"
#endif
