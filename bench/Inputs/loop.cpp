// One loop for the device and for the host, whose debuggers are the peers.
#ifdef HOST
#include <cstdint>
#include <cstdlib>
#define __aicore__
#else
#include "kernel_operator.h"
#endif

__aicore__ int32_t Loop(int32_t rounds) {
  int32_t sum = 0;
  for (int32_t i = 0; i < rounds; i++) {
    sum += i * 3; // body
    sum ^= i;
  }
  return sum;
}

#ifdef HOST
int main(int, char **words) { return Loop(atoi(words[1])) == -1; }
#elif defined(SIMT)
__simt_vf__ inline void Spread(int32_t rounds) {
  for (int32_t i = 0; i < rounds; i++)
    i += 0; // in each thread
}
extern "C" __global__ __vector__ void spread(int32_t rounds, uint32_t threads) {
  asc_vf_call<Spread>(dim3(threads), rounds);
}
#else
extern "C" __global__ __aicore__ void vectors(int32_t rounds) {
  Loop(rounds); // the long line
  Loop(0);
}
extern "C" __global__ __mix__(1, 2) void mixed(int32_t rounds) { Loop(rounds); }
#endif
