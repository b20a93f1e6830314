// Kernels that do not end by themselves.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void spin(GM_ADDR result) {
  volatile __gm__ int32_t *flag = (__gm__ int32_t *)result;
  uint64_t turns = 0;
  // clang-format off
  while (flag[0] == 0) turns++;
  // clang-format on
  flag[16 + 16 * AscendC::GetBlockIdx()] = turns > 0;
}

extern "C" __global__ __aicore__ void blocked(GM_ADDR result) {
  AscendC::WaitFlag<AscendC::HardEvent::MTE2_S>(EVENT_ID0);
  result[0] = 1;
}

extern "C" __global__ __aicore__ void meet(GM_ADDR workspace, GM_ADDR result) {
  AscendC::GlobalTensor<int32_t> counters;
  counters.SetGlobalBuffer((__gm__ int32_t *)workspace, 256);
  __gm__ int32_t *out = (__gm__ int32_t *)result;
  int32_t block = AscendC::GetBlockIdx();
  out[block * 16] = block + 1;
  AscendC::SyncAll(counters, AscendC::LocalTensor<int32_t>());
  out[block * 16 + 1] = out[(block + 1) % 3 * 16];
}

// Most of its loop belongs to no line.
extern "C" __global__ __aicore__ void lineless(GM_ADDR result) {
  volatile __gm__ int32_t *flag = (__gm__ int32_t *)result;
  while (flag[0] == 0) {
#line 0
    flag[16 + 16 * AscendC::GetBlockIdx()] = flag[1] + flag[2] + flag[3];
#line 35
  }
}

__attribute__((noinline)) __aicore__ uint8_t One() { return 1; }

extern "C" __global__ __aicore__ void returns(GM_ADDR result) {
#line 0
  result[0] = One();
#line 44
  result[1] = 2;
}

extern "C" __global__ __aicore__ void staggered(GM_ADDR result) {
  int32_t block = AscendC::GetBlockIdx();
  for (volatile int32_t i = 0; i < block * 3000; i = i + 1) {
  }
  AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(3);
  AscendC::CrossCoreWaitFlag(3);
  result[block * 64] = 1;
}

// The wait is the target of a branch, which late blocks take.
extern "C" __global__ __aicore__ void branches(GM_ADDR result) {
  int32_t block = AscendC::GetBlockIdx();
  for (volatile int32_t i = 0; i < block * 3000; i = i + 1) {
  }
  AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(3);
  if (block == 0)
    *(volatile __gm__ uint8_t *)result = 2;
  AscendC::CrossCoreWaitFlag(3);
  result[block * 64] = 1;
}

// Each block but the first adds to one word, before a wait and after it.
extern "C" __global__ __aicore__ void shares(__gm__ int32_t *word) {
  int32_t block = AscendC::GetBlockIdx();
  *word += block;
  AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(3);
  AscendC::CrossCoreWaitFlag(3);
  *word += 10 * block;
}

extern "C" __global__ __aicore__ void crowd(__gm__ int32_t *word) {
  if (AscendC::GetBlockIdx() == 49)
    *word = 49;
}

// `step` follows each call through a pointer, so no run of the loop is long.
extern "C" __global__ __aicore__ void follows(__gm__ volatile int32_t *flag) {
  if (AscendC::GetBlockIdx() == 1) {
    for (volatile int32_t i = 0; i < 3000; i = i + 1) {
    }
    *flag = 1;
    return;
  }
  // clang-format off
  for (auto *volatile one = One; *flag != one();) {}
  // clang-format on
  flag[16] = 1;
}

extern "C" __global__ __aicore__ void count(GM_ADDR result) {
  for (uint64_t turns = 0;; turns++)
    result[0] = turns; // each turn
}
