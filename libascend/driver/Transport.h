// Where an ioctl is sent: the one point at which hardware and the simulator
// part.
#pragma once

#include "libascend/driver/Protocol.h"
#include "libascend/support/Error.h"

#include <memory>

namespace ascend {

namespace wire {
/// As the vendor spells it.
llvm::StringRef GetName(Command command);
} // namespace wire

/// One open descriptor of the debug driver, for one caller at a time.
class Transport {
public:
  virtual ~Transport() = default;
  /// Returns what the kernel module returned: see wire::Result.
  virtual int Ioctl(wire::Ioctl number, wire::Envelope &envelope) = 0;
};

/// Opens /dev/drv_debug.
Expected<std::unique_ptr<Transport>> OpenDeviceNode();
/// Lets other debuggers have the devices that were closed on another thread.
/// It does nothing but on the main thread.
void ReleaseDeviceNodes();
/// These give the cause and the remedy. The first takes the errno of the open.
Error ExplainOpenFailure(int error);
Error ExplainSwitchOff();

/// Passes every ioctl on, and appends one line about it to the file at `path`.
/// Waits that timed out are left out.
Expected<std::unique_ptr<Transport>> Trace(std::unique_ptr<Transport> inner,
                                           llvm::StringRef path);

} // namespace ascend
