#pragma once

#include "libascend/core/Description.h"
#include "libascend/stub/StubServer.h"

#include "llvm/ADT/ArrayRef.h"

namespace ascend {

struct ArgumentBlock {
  std::vector<uint8_t> bytes;
  std::optional<Region> tiling;
};

/// The arguments as the kernel sees them, once the runtime has put them at
/// `address` and filled in the placeholders.
Expected<ArgumentBlock> PlaceArguments(const KernelLaunch &launch,
                                       uint64_t address);

/// The bytes that the simulator had not computed.
Gaps FindGaps(const CopiedBuffer &buffer);

/// Writes a core file with no cores, whose regions are the memory as the launch
/// found it. `after` is the memory as it left it, and may be empty.
Error WriteCapture(const DeviceIdentity &device, const LaunchCopy &copy,
                   llvm::ArrayRef<CopiedBuffer> after, llvm::StringRef path);

} // namespace ascend
