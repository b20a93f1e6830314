// The debugger's side of the runtime stub.
//
// The driver says nothing of what is loaded or launched, so a library preloaded
// into the program, and into all its children, tells of it. What the debugger
// must act on first blocks the program until the listener returns. Launches and
// allocations do not: they collect in a ring in shared memory.
#pragma once

#include "libascend/stub/StubListener.h"

namespace ascend {

/// The stub calls `void msdebug_kernel_launch(const char *name, uint32_t
/// blocks, const void *args, size_t size)` on the launching thread, just before
/// each launch. It does nothing, and is there to take a breakpoint.
inline constexpr char kLaunchHookName[] = "msdebug_kernel_launch";

/// Holds the seconds of `--kernel-timeout`, so that every front end has it.
inline constexpr char kKernelTimeoutVariable[] = "MSDEBUG_KERNEL_TIMEOUT";

struct StubOptions {
  /// For the stub in that folder, with the environment's kernel timeout.
  static Expected<StubOptions> Create(llvm::StringRef folder);

  /// libruntime_stub.so
  std::string library;
  /// Seconds after which the device ends a kernel, in place of its own limit.
  std::optional<uint32_t> kernel_timeout;
};

class StubServer {
public:
  using Environment = std::vector<std::pair<std::string, std::string>>;

  /// Serves this user's processes from a thread of its own. Destroying it waits
  /// for a listener call under way; the programs then run on alone.
  static Expected<std::unique_ptr<StubServer>> Start(StubListener &listener,
                                                     StubOptions options);
  virtual ~StubServer() = default;

  /// The variables to set in a program whose LD_PRELOAD would be `preload`.
  virtual Environment GetEnvironment(llvm::StringRef preload) const = 0;
  /// Delivers every launch and allocation so far, before it returns. It works
  /// while the programs are stopped.
  virtual void Drain() = 0;
  /// Joins a process that was started with the stub preloaded. Whenever it next
  /// runs, it tells of the devices, images and allocations that it has. A
  /// process with neither stub nor runtime is no error.
  virtual Error Attach(int pid) = 0;
};

} // namespace ascend
