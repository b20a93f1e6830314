// Nearly all of its time goes to a vector function.
#include "kernel_operator.h"

__simt_vf__ inline void Count(__gm__ volatile uint32_t *words) {
  for (uint32_t turn = 0; turn < 3000; ++turn)
    words[1] = turn;
}

extern "C" __global__ __vector__ void busy(__gm__ volatile uint32_t *words) {
  while (words[0] == 0)
    asc_vf_call<Count>(dim3(32), words);
}
