// The kernel in saved_*.core.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void
gather(__gm__ uint32_t *in, __gm__ uint32_t *out, uint32_t stride) {
  uint32_t index = in[0] * stride;
  out[0] = in[index] + 1;
}
