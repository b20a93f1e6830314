#pragma once

#include "libascend/chip/Names.h"
#include "libascend/driver/LiveDevice.h"
#include "lldb/plugin/target/ThreadAscend.h"

namespace ascend::plugin {

/// A device with its place among those of a run, which keeps its cores' threads
/// apart from the others'.
struct NumberedDevice {
  lldb::tid_t GetThreadId(CoreId core) const {
    return ThreadAscend::GetThreadId(ordinal, core);
  }
  std::string GetThreadName(CoreId core) const {
    return GetName(core) +
           (ordinal ? " on device " + std::to_string(device->GetId()) : "");
  }

  const std::shared_ptr<LiveDevice> device;
  const unsigned ordinal;
};

} // namespace ascend::plugin
