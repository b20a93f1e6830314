#pragma once

#include "libascend/binary/DeviceImage.h"
#include "libascend/isa/InstructionSet.h"
#include "libascend/unwind/FrameRule.h"

namespace ascend {

/// In the vendor's code the stack pointer is this far above the frame's bottom,
/// and so can be in the next core's slot.
constexpr uint64_t kStackPointerBias = 1936;

/// What running and unwinding need to know of an image's code. Addresses are
/// those of the image at 0. Threads may share it.
class KernelCode {
public:
  static Expected<std::shared_ptr<KernelCode>> Create(const DeviceImage &image);
  virtual ~KernelCode() = default;

  virtual const DeviceImage &GetImage() const = 0;
  virtual llvm::ArrayRef<uint8_t> GetLinkedElf() const = 0;
  /// In device memory.
  virtual uint64_t GetSize() const = 0;
  /// Whether the other image has the same instructions.
  virtual bool IsBuildOf(const DeviceImage &other) const = 0;

  /// A jump or a call is a direct one wherever the code fixes its target.
  virtual std::optional<Instruction> Decode(uint64_t address) const = 0;
  virtual bool FollowsCall(uint64_t address) const = 0;
  /// Whether the function there, or one that it calls, may wait for other
  /// cores.
  virtual bool WaitsForOtherCores(uint64_t address) = 0;

  virtual std::optional<FrameRule> GetFrameRule(uint64_t address) = 0;
  /// Whether a function that leaves this register unsaved also leaves it alone.
  virtual bool IsKeptAcrossCalls(unsigned number) = 0;
  /// The general register in which a function returns a scalar.
  virtual unsigned GetResultRegister() const = 0;

  /// Whether the global of that name and link-time address is one of those that
  /// each core has a copy of. They are numbered from 0, over the code.
  virtual bool IsPerCore(uint64_t address, llvm::StringRef name) const = 0;
  virtual Expected<uint64_t> GetPerCoreBase(const Frame &frame) const = 0;
};

} // namespace ascend
