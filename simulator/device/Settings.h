#pragma once

#include "libascend/chip/Chip.h"

namespace ascend::simulator {

/// What a simulated device is started with.
struct Settings {
  const Chip &chip;
  std::string soc;
  /// The driver's id for the device.
  uint32_t id = 0;
  /// Of the program.
  int pid = 0;
  uint64_t seed = 0;
  bool check = false;
};

} // namespace ascend::simulator
