// Uses the simulated runtime in the way that its argument names.
#include "acl/acl.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define MUST(call)                                                             \
  if (aclError status = call) {                                                \
    std::printf("%s: %d: %s\n", #call, status, aclGetRecentErrMsg());          \
    std::exit(2);                                                              \
  }

namespace {

void Show(aclError status) {
  const char *text = aclGetRecentErrMsg();
  std::printf("%d %s\n", status, text ? text : "");
}

uint32_t *Allocate() {
  void *counter;
  MUST(aclrtMalloc(&counter, 64, ACL_MEM_MALLOC_HUGE_FIRST)); // Allocated.
  MUST(aclrtMemset(counter, 64, 0, 64));
  return static_cast<uint32_t *>(counter);
}

uint32_t Read(uint32_t *counter) {
  uint32_t value;
  MUST(aclrtMemcpy(&value, 4, counter, 4, ACL_MEMCPY_DEVICE_TO_HOST));
  return value;
}

void Launch(const char *name, void *pointer, uint64_t amount,
            aclrtStream stream = nullptr) {
  aclrtBinHandle binary;
  aclrtFuncHandle kernel;
  uint64_t arguments[] = {uint64_t(pointer), amount};
  MUST(aclrtBinaryLoadFromFile(std::filesystem::canonical("/proc/self/exe")
                                   .replace_filename("kernels.o")
                                   .c_str(),
                               nullptr, &binary));
  MUST(aclrtBinaryGetFunction(binary, name, &kernel));
  MUST(aclrtLaunchKernelWithHostArgs(kernel, 1, stream, nullptr, arguments,
                                     sizeof arguments, nullptr, 0));
  MUST(aclrtBinaryUnLoad(binary));
}

void Events() {
  aclrtStream slow, fast;
  aclrtEvent done;
  aclrtStreamStatus state;
  uint32_t *counter = Allocate();
  void *pinned;
  MUST(aclrtCreateStream(&slow));
  MUST(aclrtCreateStream(&fast));
  MUST(aclrtCreateEvent(&done));
  MUST(aclrtMallocHost(&pinned, 4));
  for (int i = 0; i < 50; ++i)
    Launch("add_to", counter, 2, slow);
  MUST(aclrtRecordEvent(done, slow));
  MUST(aclrtStreamWaitEvent(fast, done));
  MUST(
      aclrtMemcpyAsync(pinned, 4, counter, 4, ACL_MEMCPY_DEVICE_TO_HOST, fast));
  MUST(aclrtSynchronizeStream(fast));
  std::printf("after the event: %u\n", *static_cast<uint32_t *>(pinned));

  Launch("spin", nullptr, 0, slow);
  Launch("add_to", counter, 1, fast);
  MUST(aclrtSynchronizeStream(fast));
  MUST(aclrtStreamQuery(slow, &state));
  std::printf("beside an endless kernel: %u, busy %d\n", Read(counter), state);
  Show(aclrtSynchronizeStreamWithTimeout(slow, 1));
}

void Graph() {
  aclrtStream stream;
  aclmdlRI graph;
  uint32_t *counter = Allocate();
  MUST(aclrtCreateStream(&stream));
  MUST(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  MUST(aclrtMemsetAsync(counter, 4, 1, 1, stream));
  MUST(aclmdlRICaptureEnd(stream, &graph));
  std::printf("captured: %u\n", Read(counter));
  MUST(aclmdlRIExecuteAsync(graph, stream));
  MUST(aclrtSynchronizeStream(stream));
  std::printf("replayed: %u\n", Read(counter));
  MUST(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  Show(aclrtSynchronizeStream(stream));
  Show(aclmdlRICaptureEnd(stream, &graph));
}

void Threads() {
  std::vector<std::jthread> threads;
  for (int device = 0; device < 16; ++device)
    threads.emplace_back([device] {
      MUST(aclrtSetDevice(device));
      uint32_t *counter = Allocate();
      Launch("add_to", counter, device);
      MUST(aclrtSynchronizeDevice());
      std::printf("device %02d has %02u\n", device, Read(counter));
    });
}

void Mistakes() {
  uint32_t *counter = Allocate(), values[32];
  void *huge;
  Show(aclrtMemcpy(values, sizeof values, counter, sizeof values,
                   ACL_MEMCPY_DEVICE_TO_HOST)); // Too long.
  Show(aclrtMalloc(&huge, size_t{1} << 50, ACL_MEM_MALLOC_HUGE_FIRST));
  Show(aclrtBinaryLoadFromData(values, size_t{2} << 30, nullptr, &huge));
  Show(aclrtBinaryLoadFromFile("/dev/zero", nullptr, &huge));
  Show(aclrtSetDevice(16));
  Show(aclrtSynchronizeStream(values));
  MUST(aclrtFree(counter)); // Freed.
  Show(aclrtFree(counter)); // Again.
  Launch("add_to", counter, 1);
  Launch("asserts", nullptr, 0);
  std::printf("%d\n", aclrtSynchronizeStream(nullptr));
  Show(aclrtSynchronizeStream(nullptr));
}

void Fork() {
  uint32_t *counter = Allocate();
  if (fork() == 0) {
    MUST(aclrtSetDevice(0));
    std::printf("the child's own: %u\n", Read(Allocate()));
    std::exit(0);
  }
  int children = 0;
  while (wait(nullptr) > 0)
    ++children;
  std::printf("%d child, and %u\n", children, Read(counter));
}

void Killed() {
  Launch("spin", nullptr, 0);
  raise(SIGKILL);
}

} // namespace

int main(int, char **argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  MUST(aclInit(nullptr));
  MUST(aclrtSetDevice(0));
  std::map<std::string, void (*)()>{{"events", Events},
                                    {"fork", Fork},
                                    {"graph", Graph},
                                    {"killed", Killed},
                                    {"leak", [] { Allocate(); }},
                                    {"mistakes", Mistakes},
                                    {"threads", Threads}}
      .at(argv[1])();
}
