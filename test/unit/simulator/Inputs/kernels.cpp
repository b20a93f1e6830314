#include "kernel_operator.h"

using namespace AscendC;

extern "C" __aicore__ uint32_t triple(uint32_t value) { return 3 * value; }

extern "C" __global__ __aicore__ void count(__gm__ uint32_t *out) {
  out[GetBlockIdx()] = triple(GetBlockIdx() + 1);
}

extern "C" __global__ __aicore__ void by_pointer(__gm__ uint32_t *out) {
  auto *volatile function = triple;
  out[0] = function(1);
}

extern "C" __global__ __aicore__ void stuck(__gm__ uint32_t *) {
  SetFlag<HardEvent::MTE2_S>(EVENT_ID3);
  WaitFlag<HardEvent::V_S>(EVENT_ID1);
}

extern "C" __global__ __aicore__ void overrun(__gm__ uint32_t *in) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 256);
  GlobalTensor<uint32_t> tensor;
  tensor.SetGlobalBuffer(in);
  Duplicate(buffer.Get<uint32_t>(), 7u, 64);
  DataCopy(buffer.Get<uint32_t>(), tensor[1 << 16], 64);
}

#if __NPU_ARCH__ > 2100
extern "C" __global__ __vector__ void meet(__gm__ uint32_t *out) {
  for (int round = 0; round < 2; ++round) {
    CrossCoreSetFlag<0, PIPE_MTE3>(3);
    CrossCoreWaitFlag(3);
  }
  out[0] = triple(1);
}
#endif

#if __NPU_ARCH__ > 3000
extern "C" __simt_callee__ uint32_t odd_lane(uint32_t thread) {
  return thread + 1000;
}

__simt_vf__ inline void Diverge(__gm__ uint32_t *out) {
  uint32_t thread = threadIdx.x;
  out[thread] = thread % 2 && thread >= 32 ? odd_lane(thread) : thread;
  asc_syncthreads();
  uint32_t mirrored = out[blockDim.x - 1 - thread];
  asc_syncthreads();
  out[thread] = mirrored;
}

extern "C" __global__ __vector__ void threads(__gm__ uint32_t *out) {
  asc_vf_call<Diverge>(dim3(out[0]), out);
}

extern "C" __simd_callee__ uint32_t in_simd(uint32_t value) {
  return value + 1;
}
__simd_vf__ inline void Widely(uint32_t value) { in_simd(value); }
extern "C" __global__ __vector__ void lanes(__gm__ uint32_t *) {
  asc_vf_call<Widely>(41u);
}
#endif
