// The stub itself, between a mock runtime and the debugger's side. The calls
// are made as words, in the order that CANN's headers give.
#include "test/unit/stub/MockProgram.h"

#include "llvm/Object/ELFObjectFile.h"

#include <thread>

using namespace ascend;
using namespace ascend::mock;
using testing::IsEmpty;

namespace {

using Names = std::initializer_list<llvm::StringRef>;

/// A dim3 takes two words.
constexpr long kTwoByThree = 2 | 3L << 32;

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
    Call("rtConfigureCall", kBlocks, 1, kStream);
    Call("rtSetupArgument", &bytes[1], 1, 2);
    Call("rtSetupArgument", &bytes[0], 1, 0);
    Expect("(AB00CD)", {"rtLaunch"}, kHost);
    Call("rtConfigureCall", kBlocks, 1, kStream);
    Call("rtSetupArgument", &bytes[1], 1, 1);
    Expect("(ABCD)", {"rtLaunch"}, kHost);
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

    // A counter, then the block and the grid, each as z, y and x.
    const std::string preamble = " after 0000000000000000"
                                 "040000000500000020000000"
                                 "010000000300000002000000";
    const char *values[] = {&bytes[0], &bytes[1]};
    for (long kernel : {function, kSymbol, ++function}) {
      Expect(
          "(AB00CD)",
          {"rtLaunchKernelWithArgsArray", "aclrtLaunchKernelWithArgsArrayImpl"},
          kernel, kBlocks, kStream, 1, values);
      Expect("(AB00CD)" + preamble,
             {"rtLaunchSIMTKernelWithArgsArray",
              "aclrtLaunchSIMTKernelWithArgsArrayImpl"},
             kernel, kTwoByThree, 1, 32 | 5L << 32, 4, 256, kStream, 1, values);
      Expect(from_host + preamble,
             {"rtLaunchSIMTKernelWithHostArgs",
              "aclrtLaunchSIMTKernelWithHostArgsImpl"},
             kernel, kTwoByThree, 1, 32 | 5L << 32, 4, 256, kStream, 1, bytes,
             2, holes, 1);
    }
  }

  void LaunchFused() {
    constexpr long kHost = 0x500, kAiCore = 2, kCcu = 3;
    Call("rtFunctionRegister", binary, kHost, "stub", "keyed_20", 0);
    const uint32_t attributes[] = {3, 1, 0, 0, kBlocks, 0}, holes[] = {8, 16};
    const long config[] = {long(attributes), 2};
    const long info[] = {long("\xab\xcd"), long(holes), 2 | 1L << 32};
    // rtFunsionTaskInfo_t: a count, and two parts of 122 words.
    long fusion[245] = {2, kCcu};
    auto second = [&](std::initializer_list<long> words) {
      llvm::copy(words, &fusion[123]);
    };
    second({kAiCore, binary, kKey, long(config), 0});
    Expect("(ABCD) 8>16", {"rtFusionLaunch"}, fusion, kStream, info);
    second({kAiCore, 0, 0, long(config), kHost});
    Expect("(ABCD) 8>16", {"rtFusionLaunch"}, fusion, kStream, info);
    fusion[0] = 1;
    Expect("", {"rtFusionLaunch"}, fusion, kStream, info);
    Expect("", {"rtFusionLaunch"}, 0, kStream, 0);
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
      std::string words = "02000000000000000000000000000000"
                          "66000000000000000300000000000000)";
      Expect(hides ? "(7700000000000000" + words + " 16>32"
                   : "(" + words + " 8>24",
             {"rtsLaunchKernelWithConfig", "aclrtLaunchKernelWithConfigImpl"},
             function, kBlocks, kStream, 1, list, 0);
    }
    hides_sync_address = false;
    call("Init", function, &list);
    call("Append", list, "\x01", 1, &value);
    Expect("(01000000000000006600000000000000)",
           {"rtsLaunchKernelWithConfig", "aclrtLaunchKernelWithConfigImpl"},
           function, kBlocks, kStream, 1, list, 0);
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
  LaunchFused();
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
