// The debugger's side, against a stub that the test plays itself.
#include "libascend/stub/StubServer.h"
#include "libascend/binary/Container.h"
#include "libascend/capture/Capture.h"
#include "libascend/capture/CaptureFile.h"
#include "libascend/core/CoreFile.h"
#include "libascend/support/LocalSocket.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"

#include <filesystem>
#include <future>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ascend;
using namespace ascend::stub;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

constexpr uint64_t kBase = 0x12c0c0000000;

class Stub : public testing::Test, StubListener {
protected:
  Stub() { Start(BUILD "/lib"); }

  void TearDown() override { server.reset(); }

  void Start(llvm::StringRef folder) {
    server = cantFail(
        StubServer::Start(*this, cantFail(StubOptions::Create(folder))));
    socket = LocalSocket::Connect(GetVariable(kSocketVariable));
    ring = SharedMemory::Take(socket, sizeof(Ring));
    Ask(DeviceSelected{.soc = "Ascend910B1"});
  }

  std::string GetVariable(llvm::StringRef name, llvm::StringRef preload = "") {
    for (auto &[known, value] : server->GetEnvironment(preload))
      if (known == name)
        return value;
    return "";
  }

  static std::string Frame(const Message &message) {
    std::string frame;
    Encode(message, frame);
    return frame;
  }
  bool Tell(const Message &message) {
    return ring.As<Ring>().Push(Frame(message));
  }
  /// Says whether a reply came, and not the end of the connection.
  bool Send(const std::string &bytes) {
    FrameSize size;
    char reply[256];
    return socket.Send(bytes.data(), bytes.size()) &&
           socket.Receive(&size, sizeof size) && socket.Receive(reply, size);
  }
  bool Ask(const Message &message) { return Send(Frame(message)); }

  /// A binary's first launch, as the stub makes it.
  void Launch(uint64_t id, const char *name, uint64_t base) {
    const Kernel *kernel = image.FindKernel(name);
    Ask(KernelFound{0, id, id, base + (kernel ? kernel->entries[0].address : 0),
                    0, name, "", llvm::toStringRef(image.GetBytes())});
    Tell(Launched{id});
    Ask(Flush{});
  }

  void Record(std::string call) {
    std::scoped_lock lock(mutex);
    calls.push_back(std::move(call));
  }
  std::vector<std::string> TakeCalls() {
    std::scoped_lock lock(mutex);
    return std::exchange(calls, {});
  }

  Error OnDeviceSelected(const DeviceIdentity &) override {
    return Error::success();
  }
  void OnImageLoaded(const DeviceIdentity &,
                     std::shared_ptr<const LoadedImage> loaded) override {
    std::async([&] { server->Drain(); }).wait();
    Record(llvm::formatv("load {0}", loaded->base - kBase));
  }
  void OnImageUnloaded(const DeviceIdentity &,
                       const LoadedImage &loaded) override {
    Record(llvm::formatv("unload {0}", loaded.base - kBase));
  }
  void OnLaunch(const DeviceIdentity &, KernelLaunch launch) override {
    Record(launch.kernel->name);
  }
  void OnProblem(int, Error problem) override {
    Record(toString(std::move(problem)));
  }

  DeviceImage image =
      cantFail(ReadDeviceImages(BUILD "/test/application/kernels.o")).front();
  std::mutex mutex;
  std::vector<std::string> calls;
  std::unique_ptr<StubServer> server;
  LocalSocket socket;
  SharedMemory ring;
};

TEST_F(Stub, TellsOfALaunchBeforeTheLoadThatItCauses) {
  Launch(1, "twice", kBase);
  Ask(BinaryUnloading{1});
  EXPECT_THAT(TakeCalls(), ElementsAre("twice", "load 0", "unload 0"));
}

TEST_F(Stub, DropsAnImageWhosePlaceAnotherTakes) {
  Launch(1, "bump", kBase);
  Launch(2, "bump", kBase + 64);
  EXPECT_THAT(TakeCalls(),
              ElementsAre("bump", "load 0", "unload 0", "bump", "load 64"));
}

TEST_F(Stub, GuessesNoBaseForAnUnknownKernel) {
  Launch(1, "x\x1b[2J", kBase);
  Ask(KernelFound{0, 2, 2, kBase, 0, "bump", "",
                  "\x7f"
                  "ELF"});
  EXPECT_THAT(TakeCalls(),
              ElementsAre(testing::ContainsRegex("kernel x.x1.*no such kernel"),
                          HasSubstr("kernel bump runs undebugged")));
}

TEST_F(Stub, LosesNothingWhenTheRingWraps) {
  Launch(1, "bump", kBase);
  std::string arguments(kMaxShownArguments - 1, 'x');
  for (int count = 0; count < 1000; ++count)
    while (!Tell(Launched{.kernel = 1, .arguments = arguments}))
      Ask(Flush{});
  server->Drain();
  EXPECT_EQ(std::ranges::count(TakeCalls(), "bump"), 1001);
}

TEST_F(Stub, IsNotHeldUpByAProcessThatStopsInMidMessage) {
  std::string frame = Frame(Flush{});
  socket.Send(frame.data(), 3);
  LocalSocket stalled = std::move(socket);
  socket = LocalSocket::Connect(GetVariable(kSocketVariable));
  ring = SharedMemory::Take(socket, sizeof(Ring));
  EXPECT_TRUE(Ask(Flush{}));
}

TEST_F(Stub, DismissesWhatIsMalformed) {
  std::string cut = Frame(Problem{"text"});
  --cut[0];
  cut.pop_back();
  for (const std::string &bytes :
       {cut, std::string("\1\0\0\0\x7f", 5), std::string(4, 0), Frame(Reply{}),
        Frame(LaunchEnded{})}) {
    EXPECT_FALSE(Send(bytes));
    EXPECT_THAT(TakeCalls(), ElementsAre(HasSubstr("malformed message")));
    Start(BUILD "/lib");
  }
  ring.As<uint64_t>() = UINT32_MAX;
  EXPECT_FALSE(Ask(Flush{}));
}

TEST_F(Stub, ReleasesTheProgramWhenTheDebuggerLeaves) {
  server.reset();
  EXPECT_TRUE(ring.As<Ring>().IsClosed());
  EXPECT_FALSE(Ask(Flush{}));
}

TEST_F(Stub, ShutsOutOtherUsers) {
  if (geteuid() != 0)
    GTEST_SKIP() << "only root can play another user";
  sockaddr_un address{AF_UNIX};
  size_t size = GetVariable(kSocketVariable).copy(address.sun_path + 1, 100);
  pid_t child = fork();
  if (child == 0) {
    int fd = setuid(65534) == 0 ? ::socket(AF_UNIX, SOCK_STREAM, 0) : -1;
    char byte;
    _exit(connect(fd, reinterpret_cast<sockaddr *>(&address),
                  offsetof(sockaddr_un, sun_path) + 1 + size) != 0 ||
          read(fd, &byte, 1) != 0);
  }
  int status;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Stub, IsPreloadedFirstAndOnce) {
  EXPECT_THAT(GetVariable("LD_PRELOAD", " a.so /cann/libruntime_stub.so:b.so"),
              testing::EndsWith("/libruntime_stub.so:a.so:b.so"));
}

TEST_F(Stub, IsPreloadedFromAPathWithABlank) {
  std::string folder = testing::TempDir() + "a b" + std::to_string(getpid());
  std::filesystem::create_directory_symlink(BUILD "/lib", folder);
  Start(folder);
  std::filesystem::remove(folder);
  EXPECT_THAT(GetVariable("LD_PRELOAD"), testing::Not(HasSubstr(" ")));
  EXPECT_EQ(access(GetVariable("LD_PRELOAD").c_str(), R_OK), 0);
}

TEST(Capture, HasWhatLiesAheadOfASimtKernelsArguments) {
  DeviceImage image =
      cantFail(ReadDeviceImages(BUILD "/test/application/keyed.o")).front();
  // The arguments go above this image, which ends just short of a round number.
  uint64_t size = cantFail(image.GetLoadImage()).size();
  auto loaded = std::make_shared<LoadedImage>(kBase - size - 1, size,
                                              image.GetBytes().vec());
  KernelLaunch launch{.kernel =
                          std::make_shared<LoadedKernel>("keyed_20", loaded),
                      .arguments = {3, 4},
                      .arguments_size = 2,
                      .preamble = {1, 2}};
  llvm::SmallString<64> path;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("capture", "core", path));
  llvm::FileRemover remover(path);
  cantFail(WriteCapture({.soc = "Ascend910B1"}, {launch}, {}, path));

  std::unique_ptr<CoreFile> core = cantFail(CoreFile::Open(path));
  const CoreDescription &description = core->GetDescription();
  EXPECT_THAT(description.arguments, ElementsAre(3, 4));
  uint64_t start = description.FindRegion(RegionKind::Arguments)->address - 2;
  EXPECT_GE(start, kBase);
  uint8_t bytes[4];
  cantFail(core->ReadGlobal(start, bytes));
  EXPECT_THAT(bytes, ElementsAre(1, 2, 3, 4));
}

TEST(CaptureRequest, TellsANumberFromAScope) {
  EXPECT_EQ(cantFail(CaptureRequest::Parse("ops::add")).pattern, "ops::add");
  EXPECT_EQ(cantFail(CaptureRequest::Parse("ops::add:12")).number, 12u);
  for (const char *text : {"", ":1", "add:", "add:0", "add:-1", "add:x"})
    EXPECT_TRUE(errorToBool(CaptureRequest::Parse(text).takeError())) << text;
}

} // namespace
