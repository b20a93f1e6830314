// A program that has the stub loaded, with a mock runtime below it and a
// debugger that notes what it hears.
#pragma once

#include "libascend/binary/Container.h"
#include "libascend/stub/StubServer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <mutex>

namespace ascend::mock {

using Words = std::array<long, 12>;

constexpr char kStub[] = STUB;
constexpr char kKernels[] = BUILD "/test/application/keyed.o";
constexpr long kBase = 0x12c0c0000000, kMemory = 0x12c0d0000000;
constexpr long kFunction = 0xf0, kSymbol = 0x5f0, kStream = 3, kBlocks = 6;
constexpr long kKey = 20, kRefusal = 107000, kSyncAddress = 0x77;
constexpr long kOverflowAddress = 0x66;

template <typename T> T &At(long word) { return *reinterpret_cast<T *>(word); }

/// The stub keeps its state for the life of a process, so there is one of this.
class Program : StubListener {
public:
  Program() {
    void *runtime = dlopen(RUNTIME, RTLD_NOW);
    At<long (*)(const char *, const long *)>(long(dlsym(runtime, "answer"))) =
        [](const char *name, const long *words) {
          return s_program->Answer(name, words);
        };
    s_program = this;
    StubOptions options{kStub, /*kernel_timeout=*/9};
    m_server = cantFail(StubServer::Start(*this, options));
    for (auto &[name, value] : m_server->GetEnvironment(""))
      if (name == stub::kSocketVariable)
        setenv(name.c_str(), value.c_str(), 1);
  }

  /// Gives what the runtime got, if it was called. Every argument is passed as
  /// a word, whatever the hook's type.
  template <typename... Values>
  [[clang::no_sanitize("function")]] std::optional<Words>
  Try(llvm::StringRef name, Values... values) {
    t_awaited = name;
    t_received.reset();
    reinterpret_cast<int (*)(decltype(long(values))...)>(
        dlsym(m_stub, name.str().c_str()))(long(values)...);
    EXPECT_EQ(t_last_error, 0) << name.str();
    std::scoped_lock lock(m_mutex);
    m_called.insert(name);
    return t_received;
  }
  /// The runtime must get what the hook was given. Some are 32 bits wide.
  template <typename... Values>
  void Call(llvm::StringRef name, Values... values) {
    Words words = Try(name, values...).value();
    size_t index = 0;
    for (long value : {long(values)...})
      EXPECT_EQ(int(words[index++]), int(value)) << name.str();
  }

  /// What the debugger has heard since the last time.
  std::vector<std::string> Heard() {
    m_server->Drain();
    std::scoped_lock lock(m_mutex);
    return std::exchange(m_heard, {});
  }
  bool HasCalled(llvm::StringRef name) const { return m_called.contains(name); }

  void StopServer() { m_server.reset(); }

  const DeviceImage image = cantFail(ReadDeviceImages(kKernels)).front();
  long binary = 0xb0, function = kFunction;
  bool hides_sync_address = false;
  /// Of the argument list that was last begun in the caller's memory, until its
  /// first value.
  long list_end = 0;

private:
  long Answer(llvm::StringRef name, const long *words) {
    if (name == t_awaited && !t_received)
      std::copy_n(words, Words().size(), t_received.emplace().begin());
    long entry = kBase + image.FindKernelByTilingKey(kKey)->entries[0].address;
    if (name == "rtPeekAtLastError")
      return t_last_error;
    if (name == "rtGetLastError")
      return std::exchange(t_last_error, 0);
    if (name == "rtGetFuncBySymbol" && words[0] != kSymbol)
      return t_last_error = kRefusal;

    if (name == "rtGetDevice")
      At<int>(words[0]) = 0;
    else if (name == "rtGetVisibleDeviceIdByLogicDeviceId")
      At<int>(words[1]) = int(words[0]) + 4;
    else if (name == "rtGetSocVersion")
      strcpy(&At<char>(words[0]), "Ascend910B1");
    else if (name == "rtGetStreamId")
      At<int>(words[1]) = words[0];
    else if (name == "rtGetFuncBySymbol")
      At<long>(words[1]) = kFunction;
    else if (name == "rtKernelGetAddrAndPrefCnt")
      At<long>(words[4]) = entry;
    else if (name == "aclrtGetFunctionAddrImpl")
      At<long>(words[2]) = entry;
    else if (name == "aclrtFunctionGetBinaryImpl")
      At<long>(words[1]) = binary;
    else if (name == "aclrtGetFunctionNameImpl")
      strcpy(&At<char>(words[2]), "keyed_20");
    else
      AnswerAboutArguments(name, words);
    return 0;
  }

  void AnswerAboutArguments(llvm::StringRef name, const long *words) {
    if (name == "rtFunctionGetParamCount") {
      At<long>(words[1]) = 2;
    } else if (name == "rtFunctionGetParamInfo") {
      At<long>(words[2]) = 2 * words[1];
      At<long>(words[3]) = 1;
    } else if (name == "rtGetC2cCtrlAddr") {
      At<long>(words[0]) = kSyncAddress;
    } else if (name == "rtsCtxGetFloatOverflowAddr") {
      At<long>(words[0]) = kOverflowAddress;
    } else if (name == "rtsKernelArgsGetHandleMemSize") {
      At<long>(words[1]) = 64;
    } else if (name == "rtsKernelArgsInitByUserMem") {
      list_end = words[2] + 8 * hides_sync_address;
    } else if (name == "rtsKernelArgsAppend" && list_end) {
      memcpy(&At<char>(std::exchange(list_end, 0)), &At<char>(words[1]),
             words[2]);
    }
  }

  void Hear(std::string text) {
    std::scoped_lock lock(m_mutex);
    m_heard.push_back(std::move(text));
  }
  Error OnDeviceSelected(const DeviceIdentity &device) override {
    Hear(llvm::formatv("device {0} is {1}", device.id, device.driver_id));
    return Error::success();
  }
  void OnImageLoaded(const DeviceIdentity &,
                     std::shared_ptr<const LoadedImage> loaded) override {
    Hear(loaded->base == kBase ? "load" : "load elsewhere");
  }
  void OnImageUnloaded(const DeviceIdentity &, const LoadedImage &) override {
    Hear("unload");
  }
  void OnLaunch(const DeviceIdentity &, KernelLaunch launch) override {
    EXPECT_EQ(launch.kernel->name, "keyed_20");
    EXPECT_EQ(launch.stream, kStream);
    EXPECT_EQ(launch.blocks, kBlocks);
    std::string text = launch.arguments_address == kMemory
                           ? "on device"
                           : "(" + llvm::toHex(launch.arguments) + ")";
    for (auto [pointer, data] : launch.placeholders)
      text += llvm::formatv(" {0}>{1}", pointer, data);
    if (!launch.preamble.empty())
      text += " after " + llvm::toHex(launch.preamble);
    Hear(text);
  }
  void OnAllocated(const DeviceIdentity &, const Allocation &range) override {
    Hear(llvm::formatv("{0} at {1}", range.size, range.address - kMemory));
  }
  void OnFreed(const DeviceIdentity &, uint64_t) override { Hear("free"); }
  void OnProblem(int, Error problem) override {
    Hear(toString(std::move(problem)));
  }

  static inline Program *s_program;
  static inline thread_local llvm::StringRef t_awaited;
  static inline thread_local std::optional<Words> t_received;
  static inline thread_local long t_last_error;
  void *m_stub = dlopen(kStub, RTLD_NOW);
  std::mutex m_mutex;
  std::vector<std::string> m_heard;
  llvm::StringSet<> m_called;
  std::unique_ptr<StubServer> m_server;
};

} // namespace ascend::mock
