// The loop of test/ide/Inputs/scale.asc and its variables, among 48 threads. It
// lacks the tensors, which GDB could not show.
#include <pthread.h>
#include <unistd.h>
struct Tiling {
  unsigned tile;
  float factor;
};
pthread_barrier_t started;
void *Wait(void *) {
  pthread_barrier_wait(&started);
  pause();
  return nullptr;
}
int scale(float *x, Tiling tiling) {
  int block = 0, sizes[3] = {10, 20, 30}, count = 100;
  for (int i = 0; i < 40; i++)
    count += i; // loop
  return count;
}
int main() {
  pthread_barrier_init(&started, nullptr, 48);
  for (pthread_t i = 1, thread; i < 48; ++i)
    pthread_create(&thread, nullptr, Wait, nullptr);
  pthread_barrier_wait(&started);
  float x[64] = {};
  return scale(x, {64, 2});
}
