#include "libascend/capture/Capture.h"

#include "libascend/capture/CaptureFile.h"
#include "libascend/stub/KernelPattern.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <map>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ascend {
namespace {

/// A new name in the working folder, so that no earlier capture is lost.
std::string MakePath(llvm::StringRef kernel) {
  std::string stem = kernel.take_front(128).str();
  std::ranges::replace_if(stem, std::not_fn(llvm::isAlnum), '_');
  std::string path = stem + ".capture.core";
  for (unsigned number = 2; llvm::sys::fs::exists(path); ++number)
    path = llvm::formatv("{0}.capture.{1}.core", stem, number);
  return path;
}

class Recorder final : public StubListener {
public:
  Recorder(const CaptureRequest &request, llvm::raw_ostream &log)
      : m_request(request), m_log(log) {}

  Error OnDeviceSelected(const DeviceIdentity &) override {
    return Error::success();
  }

  void OnLaunch(const DeviceIdentity &, KernelLaunch launch) override {
    ++m_launches[launch.kernel->name];
  }

  bool Watches(const LoadedKernel &kernel) override {
    return KernelPattern(m_request.pattern).Matches(kernel.name);
  }

  bool WantsCopy(const LoadedKernel &) override {
    return ++m_matches == m_request.number;
  }

  /// The file is written now as well, in case the kernel never ends.
  void OnCopiedBefore(const DeviceIdentity &device, LaunchCopy copy) override {
    m_device = device;
    m_path = m_request.path.empty() ? MakePath(copy.launch.kernel->name)
                                    : m_request.path;
    if (copy.launch.arguments.empty())
      Warn("the runtime shows no arguments for this launch, so no buffer is "
           "saved");
    WarnOfLosses(copy.buffers, "before");
    m_copy = std::move(copy);
    m_failure = toString(WriteCapture(m_device, m_copy, {}, m_path));
    m_is_saved = m_failure.empty();
  }

  void OnCopiedAfter(std::vector<CopiedBuffer> buffers) override {
    if (m_is_saved) {
      WarnOfLosses(buffers, "after");
      if (Error error = WriteCapture(m_device, m_copy, buffers, m_path))
        m_failure = toString(std::move(error)) + "; it has only the inputs";
    }
    m_has_ended = true;
    m_copy.buffers.clear();
  }

  void OnProblem(int, Error problem) override {
    Warn(toString(std::move(problem)));
  }

  /// Once the program has ended.
  Error Report() {
    if (!m_failure.empty())
      return Fail("{0}", m_failure);
    if (!m_is_saved)
      return Fail("nothing was captured: {0}", ExplainMiss());
    if (!m_has_ended)
      Warn("the program ended before the kernel did, so the capture has only "
           "the inputs");
    m_log << llvm::formatv(
        "Captured launch {0} of {1} in {2}\n", m_request.number,
        Printable(m_copy.launch.kernel->name), Printable(m_path));
    return Error::success();
  }

private:
  void Warn(const llvm::Twine &text) { m_log << "warning: " << text << '\n'; }

  void WarnOfLosses(llvm::ArrayRef<CopiedBuffer> buffers, const char *when) {
    for (const CopiedBuffer &buffer : buffers) {
      if (buffer.bytes.size() < buffer.full_size)
        Warn(llvm::formatv(
            "only {0} of the {1} bytes at {2:x} are saved from {3} the launch",
            buffer.bytes.size(), buffer.full_size, buffer.address, when));
      if (size_t count = buffer.mask.size() - llvm::count(buffer.mask, 0))
        Warn(llvm::formatv("{0} of the {1} bytes at {2:x} were not computed "
                           "{3} the launch, and are saved as such",
                           count, buffer.full_size, buffer.address, when));
    }
  }

  std::string ExplainMiss() const {
    constexpr size_t kShown = 20;
    if (m_matches >= m_request.number)
      return llvm::formatv("launch {0} could not be copied", m_request.number);
    if (m_matches)
      return llvm::formatv("the last launch that matches is number {0}",
                           m_matches);
    if (m_launches.empty())
      return "the program launched no kernel; see `msdebug --check`";
    std::string text = llvm::formatv("no kernel matches '{0}'; choose from:",
                                     Printable(m_request.pattern));
    for (auto [index, entry] : llvm::enumerate(m_launches))
      if (index < kShown)
        text += llvm::formatv("\n  {0} (launches: {1})", Printable(entry.first),
                              entry.second);
    if (m_launches.size() > kShown)
      text += llvm::formatv("\n  and {0} more", m_launches.size() - kShown);
    return text;
  }

  const CaptureRequest &m_request;
  llvm::raw_ostream &m_log;
  std::map<std::string, uint64_t> m_launches;
  uint64_t m_matches = 0;
  DeviceIdentity m_device;
  LaunchCopy m_copy;
  std::string m_path, m_failure;
  bool m_is_saved = false, m_has_ended = false;
};

/// Ctrl+C ends the program alone, so that what was saved is still reported.
Expected<int> Run(llvm::ArrayRef<llvm::StringRef> command) {
  std::vector<std::string> words(command.begin(), command.end());
  // As in the debugger, a program in the working folder needs no "./".
  if (!command.front().contains('/') && llvm::sys::fs::can_execute(words[0]))
    words[0].insert(0, "./");
  std::vector<char *> arguments;
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);

  auto previous = signal(SIGINT, [](int) {});
  llvm::scope_exit restore([&] { signal(SIGINT, previous); });
  pid_t pid;
  if (int error = posix_spawnp(&pid, arguments[0], nullptr, nullptr,
                               arguments.data(), environ))
    return Fail("cannot run '{0}': {1}", Printable(command.front()),
                llvm::sys::StrError(error));
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace

Expected<CaptureRequest> CaptureRequest::Parse(llvm::StringRef text) {
  CaptureRequest request{text.str()};
  auto [pattern, number] = text.rsplit(':');
  // Two colons are part of a C++ name.
  bool has_number = pattern != text && !pattern.ends_with(':');
  if (has_number)
    request.pattern = pattern;
  if (request.pattern.empty() ||
      (has_number &&
       (number.getAsInteger(10, request.number) || !request.number)))
    return Fail("cannot capture '{0}'; give a kernel's name or a pattern such "
                "as 'add*', and perhaps ':N' for its Nth launch, from 1",
                Printable(text));
  return request;
}

Expected<int> RunAndCapture(const CaptureRequest &request,
                            llvm::ArrayRef<llvm::StringRef> command,
                            StubOptions options, llvm::raw_ostream &log) {
  if (command.empty())
    return Fail("there is nothing to run; use: msdebug --capture PATTERN -- "
                "PROGRAM [ARGUMENT...]");
  llvm::StringRef parent = llvm::sys::path::parent_path(request.path);
  std::string folder = parent.empty() ? "." : parent.str();
  if (access(folder.c_str(), W_OK) != 0)
    return Fail("cannot write a capture in '{0}': {1}; name another place with "
                "--capture-file",
                Printable(folder), llvm::sys::StrError());
  if (llvm::sys::fs::is_directory(request.path))
    return Fail("'{0}' is a folder; give --capture-file the name of a file",
                Printable(request.path));

  Recorder recorder(request, log);
  auto server = StubServer::Start(recorder, std::move(options));
  if (!server)
    return server.takeError();
  for (auto &[name, value] : (*server)->GetEnvironment(getenv("LD_PRELOAD")))
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  Expected<int> status = Run(command);
  (*server)->Drain();
  server->reset();
  if (Error error = status ? recorder.Report() : Error::success())
    return error;
  return status;
}

} // namespace ascend
