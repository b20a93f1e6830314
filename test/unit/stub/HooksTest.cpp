// The stub itself, between a mock runtime and the debugger's side. The calls
// are made as words, in the order that CANN's headers give.
#include "libascend/binary/Container.h"
#include "libascend/stub/StubServer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELFObjectFile.h"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <mutex>
#include <thread>

using namespace ascend;
using testing::IsEmpty;

namespace {

using Words = std::array<long, 12>;
using Names = std::initializer_list<llvm::StringRef>;

constexpr char kStub[] = STUB;
constexpr char kKernels[] = BUILD "/test/application/keyed.o";
constexpr long kBase = 0x12c0c0000000, kMemory = 0x12c0d0000000;
constexpr long kFunction = 0xf0, kSymbol = 0x5f0, kStream = 3, kBlocks = 6;
constexpr long kKey = 20, kRefusal = 107000, kSyncAddress = 0x77;
/// A dim3 takes two words.
constexpr long kTwoByThree = 2 | 3L << 32;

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

class Hooks : public testing::Test, protected Program {
protected:
  void TearDown() override { StopServer(); }

  template <typename... Values>
  void Expect(const std::string &heard, Names names, Values... values) {
    for (llvm::StringRef name : names) {
      Call(name, values...);
      EXPECT_EQ(llvm::join(Heard(), ", "), heard) << name.str();
    }
  }

  void LaunchFirst(const char *why) {
    SCOPED_TRACE(why);
    Expect("(), load", {"rtLaunchKernelByFuncHandle"}, function, kBlocks, 1,
           kStream);
  }

  void LoadAndUnload() {
    auto cycle = [&](Names loaders, auto... values) {
      for (llvm::StringRef loader : loaders)
        for (const char *unloader :
             {"rtDevBinaryUnRegister", "rtBinaryUnLoad", "rtsBinaryUnload",
              "aclrtBinaryUnLoadImpl"}) {
          Call(loader, values..., &binary);
          LaunchFirst(loader.data());
          Expect("unload", {unloader}, binary);
        }
    };
    const long descriptor[] = {0x43554245, long(m_elf.data()),
                               long(m_elf.size())};
    cycle({"rtDevBinaryRegister", "rtRegisterAllKernel", "rtBinaryLoad"},
          descriptor);
    cycle({"rtBinaryLoadWithoutTilingKey"}, m_elf.data(), m_elf.size());
    cycle({"rtsBinaryLoadFromData", "aclrtBinaryLoadFromDataImpl"},
          m_elf.data(), m_elf.size(), 1);
    cycle({"rtsBinaryLoadFromFile", "aclrtBinaryLoadFromFileImpl"}, kKernels,
          1);
    Call("aclrtCreateBinaryImpl", m_elf.data(), m_elf.size());
    cycle({"aclrtBinaryLoadImpl"}, 0);
    Call("aclrtDestroyBinaryImpl", 0);
  }

  void NameFunctions() {
    Call("rtsBinaryLoadFromFile", kKernels, 1, &binary);
    LaunchFirst("a handle that no hook gave");
    auto name = [&](Names finders, auto by) {
      for (llvm::StringRef finder : finders) {
        ++function;
        Call(finder, binary, by, &function);
        Expect("()", {"rtLaunchKernelByFuncHandleV2"}, function, kBlocks, 1,
               kStream, 2);
      }
    };
    name({"rtBinaryGetFunctionByName", "rtsFuncGetByName",
          "aclrtBinaryGetFunctionImpl"},
         "keyed_20");
    name({"rtBinaryGetFunction", "rtsFuncGetByEntry",
          "aclrtBinaryGetFunctionByEntryImpl"},
         kKey);
  }

  void Launch() {
    const char bytes[] = "\xab\xcd";
    const uint32_t holes[] = {8, 16};
    // rtArgsEx_t, with one placeholder and with tiling.
    const long info[] = {long(bytes), long(holes), 2 | 24L << 32,
                         32 | 1L << 32 | 1L << 48, 0};
    const char *from_info = "(ABCD) 8>16 24>32", *from_host = "(ABCD) 8>16";
    constexpr long kHost = 0x400;
    Call("rtFunctionRegister", binary, kHost, "stub", "keyed_20", 0);
    Expect("(ABCD)", {"rtKernelLaunch"}, kHost, kBlocks, bytes, 2, 1, kStream);
    Expect(from_info, {"rtKernelLaunchWithFlag"}, kHost, kBlocks, info, 1,
           kStream, 2);
    Expect(from_info, {"rtKernelLaunchWithFlagV2", "rtVectorCoreKernelLaunch"},
           kHost, kBlocks, info, 1, kStream, 2, 4);
    Expect(from_info,
           {"rtKernelLaunchWithHandle", "rtKernelLaunchWithHandleV2",
            "rtVectorCoreKernelLaunchWithHandle"},
           binary, kKey, kBlocks, info, 1, kStream, 2);
    Expect(from_info, {"rtLaunchKernelByFuncHandleV3"}, function, kBlocks, info,
           kStream, 1);
    Expect("on device", {"rtsLaunchKernelWithDevArgs"}, function, kBlocks,
           kStream, 1, kMemory, 8, 2);
    Expect("on device", {"aclrtLaunchKernelImpl"}, function, kBlocks, kMemory,
           8, kStream);
    Expect("on device", {"aclrtLaunchKernelV2Impl"}, function, kBlocks, kMemory,
           8, 1, kStream);
    Expect(from_host,
           {"rtsLaunchKernelWithHostArgs", "aclrtLaunchKernelWithHostArgsImpl"},
           function, kBlocks, kStream, 1, bytes, 2, holes, 1);

    const char *values[] = {&bytes[0], &bytes[1]};
    for (long kernel : {function, kSymbol, ++function}) {
      Expect(
          "(AB00CD)",
          {"rtLaunchKernelWithArgsArray", "aclrtLaunchKernelWithArgsArrayImpl"},
          kernel, kBlocks, kStream, 1, values);
      Expect("(AB00CD)",
             {"rtLaunchSIMTKernelWithArgsArray",
              "aclrtLaunchSIMTKernelWithArgsArrayImpl"},
             kernel, kTwoByThree, 1, 32, 4, 256, kStream, 1, values);
      Expect(from_host,
             {"rtLaunchSIMTKernelWithHostArgs",
              "aclrtLaunchSIMTKernelWithHostArgsImpl"},
             kernel, kTwoByThree, 1, 32, 4, 256, kStream, 1, bytes, 2, holes,
             1);
    }
  }

  void BuildList(const std::string &prefix, const std::string &suffix) {
    auto call = [&](const char *name, auto... values) {
      Call(prefix + "KernelArgs" + name + suffix, values...);
    };
    long list = 0x11, value = 0x21, hole = 0x22;
    char data[1], *buffer = data;
    for (bool hides : {false, true}) {
      hides_sync_address = hides;
      if (hides)
        call("InitByUserMem", function, list, data, 64);
      else
        call("Init", function, &list);
      call("Append", list, "\x01", 1, &value);
      call("AppendPlaceHolder", list, &hole);
      call("GetPlaceHolderBuffer", list, hole, 1, &buffer);
      *buffer = 3;
      call("ParaUpdate", list, value, "\x02", 1);
      std::string words = "020000000000000000000000000000000300000000000000)";
      Expect(hides ? "(7700000000000000" + words + " 16>24"
                   : "(" + words + " 8>16",
             {"rtsLaunchKernelWithConfig", "aclrtLaunchKernelWithConfigImpl"},
             function, kBlocks, kStream, 1, list, 0);
    }
  }

  void Allocate() {
    long pointer = kMemory;
    const char *heard = "96 at 0";
    Expect(heard, {"rtMalloc", "rtMallocCached"}, &pointer, 96, 1, 2);
    Expect(heard, {"rtMemAlloc", "rtsMalloc"}, &pointer, 96, 1, 2, 3);
    Expect(
        heard,
        {"aclrtMallocImpl", "aclrtMallocAlign32Impl", "aclrtMallocCachedImpl"},
        &pointer, 96, 1);
    Expect(heard, {"aclrtMallocWithCfgImpl", "aclrtMemPoolMallocAsyncImpl"},
           &pointer, 96, 1, 2);
    Expect(heard, {"rtMapMem", "rtsMemMap", "aclrtMapMemImpl"}, pointer, 96, 1,
           2, 3);
    Expect(heard, {"rtSimulatorAllocateAt"}, pointer, 96);
    Expect("free", {"aclrtMemPoolFreeAsyncImpl"}, pointer, kStream);
    for (const char *name :
         {"rtFree", "rtsFree", "rtFreeWithDevSync", "rtUnmapMem", "rtsMemUnmap",
          "aclrtFreeImpl", "aclrtFreeWithDevSyncImpl", "aclrtUnmapMemImpl"}) {
      Expect(heard, {"aclrtMallocImpl"}, &pointer, 96, 1);
      Expect("free", {name}, pointer);
    }
    Call("halMemAdvise", pointer, 96, 2, 4);
  }

  void Wait() {
    for (const char *name :
         {"rtStreamSynchronizeWithTimeout", "rtsStreamSynchronize",
          "aclrtSynchronizeStreamWithTimeoutImpl",
          "rtEventSynchronizeWithTimeout", "rtsEventSynchronize",
          "aclrtSynchronizeEventWithTimeoutImpl"})
      EXPECT_EQ(int(Try(name, kStream, 50).value()[1]), -1) << name;
    for (const char *name :
         {"rtDeviceSynchronizeWithTimeout", "rtsDeviceSynchronize",
          "aclrtSynchronizeDeviceWithTimeoutImpl"})
      EXPECT_EQ(int(Try(name, 50).value()[0]), -1) << name;
    for (const char *name :
         {"rtSetOpExecuteTimeOut", "rtsSetOpExecuteTimeOut",
          "aclrtSetOpExecuteTimeOutImpl", "rtSetOpExecuteTimeOutWithMs",
          "rtsSetOpExecuteTimeOutWithMs", "aclrtSetOpExecuteTimeOutWithMsImpl"})
      EXPECT_FALSE(Try(name, 1)) << name;
    for (const char *name :
         {"rtSetOpExecuteTimeOutV2", "aclrtSetOpExecuteTimeOutV2Impl"})
      EXPECT_EQ(Try(name, 1, 0).value()[0], 9'000'000) << name;
  }

  void LaunchFromThreads() {
    constexpr int kThreads = 4, kLaunches = 200;
    std::vector<std::thread> threads;
    for (long number = 1; number <= kThreads; ++number)
      threads.emplace_back([=, this] {
        long pointer = kMemory + number;
        for (int count = 0; count < kLaunches; ++count) {
          Call("aclrtMallocImpl", &pointer, 1, 1);
          Call("rtLaunchKernelByFuncHandle", 0x1000 + count, kBlocks, 1,
               kStream);
          Call("aclrtFreeImpl", pointer);
        }
      });
    std::vector<std::string> heard = Heard();
    for (std::thread &thread : threads)
      thread.join();
    llvm::append_range(heard, Heard());
    EXPECT_EQ(llvm::count(heard, "()"), kThreads * kLaunches);
    EXPECT_EQ(llvm::count(heard, "free"), kThreads * kLaunches);
  }

  /// The last user to leave takes the device's code with it.
  void SelectAndReset() {
    long context = 0xc0;
    auto leave = [&](Names names, long who, auto enter) {
      for (llvm::StringRef name : names) {
        Expect("unload", {name}, who);
        enter();
        LaunchFirst(name.data());
      }
    };
    for (const char *name :
         {"rtSetDeviceEx", "rtsSetDevice", "aclrtSetDeviceImpl"})
      leave({"rtDeviceReset", "rtDeviceResetEx", "rtsResetDevice",
             "aclrtResetDeviceImpl"},
            0, [&] { Call(name, 0); });
    Call("rtSetDeviceWithFlags", 0, 1);
    Expect("", {"rtDeviceReset"}, 0);
    Call("rtSetDevice", 0);
    leave({"rtDeviceResetForce", "rtsDeviceResetForce",
           "aclrtResetDeviceForceImpl"},
          0, [&] { Call("aclrtCreateContextImpl", &context, 0); });
    for (const char *name : {"rtCtxCreate", "rtCtxCreateEx", "rtsCtxCreate"})
      leave({"rtCtxDestroy", "rtCtxDestroyEx", "rtsCtxDestroy",
             "aclrtDestroyContextImpl"},
            context, [&] { Call(name, &context, 1, 0); });
  }

  llvm::ArrayRef<uint8_t> m_elf = image.GetBytes();
};

TEST_F(Hooks, EachPassesItsCallOnAndTellsTheDebugger) {
  Expect("device 0 is 4", {"rtSetDevice"}, 0);
  LoadAndUnload();
  NameFunctions();
  Launch();
  BuildList("rts", "");
  BuildList("aclrt", "Impl");
  Allocate();
  Wait();
  LaunchFromThreads();
  SelectAndReset();

  auto file = cantFail(llvm::object::ObjectFile::createObjectFile(kStub));
  std::vector<std::string> untried;
  for (llvm::object::ELFSymbolRef symbol :
       llvm::cast<llvm::object::ELFObjectFileBase>(file.getBinary())
           ->getDynamicSymbolIterators())
    if (llvm::StringRef name = cantFail(symbol.getName());
        (name.starts_with("rt") || name.starts_with("acl")) && !HasCalled(name))
      untried.push_back(name.str());
  EXPECT_THAT(untried, IsEmpty());
}

} // namespace
