#include "kernel_operator.h"

extern "C" __global__ __aicore__ void sums(__gm__ volatile int32_t *out) {
  int32_t sum = 0;
  for (int32_t i = 0; i < 4; i++) {
    sum += out[i + 8] * i + 3;
    out[i] = sum;
  }
}
