// The one way to read a stopped device. The driver and a core file both
// implement it, so every command and diagnosis above it works on either.
#pragma once

#include "libascend/chip/Types.h"
#include "libascend/support/Error.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace ascend {

class Chip;
struct Register;

/// The values are the driver's.
enum class CoreStatus : uint8_t {
  Unknown = 0,
  Running = 1,
  Breakpoint = 2,
  Stepped = 3,
  Exception = 4,
  Killed = 5,
};

struct CoreState {
  CoreId id;
  CoreStatus status = CoreStatus::Unknown;
  Position position = Position::Scalar;
  /// As the hardware reports it: after a fault, past the guilty instruction.
  uint64_t pc = 0;
  /// A core file does not record these.
  std::optional<uint32_t> stream, task, block;
  /// All zero outside SIMT code.
  Dim3 thread_dim;
};

/// 32 SIMT threads with one PC.
struct Warp {
  uint64_t pc = 0;
  /// Zero once the warp has finished.
  uint32_t active_lanes = 0;
};

/// Whose registers and memory are meant.
struct Viewpoint {
  CoreId core;
  /// The linear SIMT thread number; set only for a view inside SIMT code.
  std::optional<uint16_t> thread;
  auto operator<=>(const Viewpoint &) const = default;
};

class Device {
public:
  virtual ~Device() = default;

  virtual const Chip &GetChip() const = 0;
  /// The id that the program used.
  virtual uint32_t GetId() const = 0;

  /// The cores at work, cube cores first. Valid until the device runs again.
  virtual Expected<llvm::ArrayRef<CoreState>> GetCores() = 0;
  virtual Expected<std::vector<Warp>> GetWarps(CoreId core) = 0;
  /// The same, perhaps only as far as the first active one, which is cheaper.
  virtual Expected<std::vector<Warp>> GetLeadingWarps(CoreId core) {
    return GetWarps(core);
  }
  /// The codes, in the chip's error table, of the error bits that are set.
  virtual Expected<std::vector<uint16_t>> GetErrorBits(CoreId core) = 0;

  /// Whether the core's error registers can be read. Only a core file has them,
  /// and only for the cores that the runtime reported.
  virtual bool HasErrorRecord(CoreId core) const { return false; }

  /// Where the one kernel of a core file is loaded.
  virtual std::optional<llvm::AddressRange> GetCodeRange() const {
    return std::nullopt;
  }

  Expected<CoreState> GetCore(CoreId core);
  /// The same, perhaps with no stream, task or block, which can be cheaper.
  virtual Expected<CoreState> GetPlace(CoreId core) { return GetCore(core); }

  /// Fills `value`, of the register's size, from one cell or several.
  Error ReadRegister(Viewpoint view, const Register &reg,
                     llvm::MutableArrayRef<uint8_t> value);
  /// The low 64 bits of the register with that name.
  Expected<uint64_t> ReadRegister(Viewpoint view, llvm::StringRef name);

  /// The size of a core's buffer; 0 if it has none in that space.
  virtual uint64_t GetMemorySize(CoreId core, MemorySpace space) const;

  /// Memory as that core sees it. Fills all of `bytes`, or fails.
  virtual Error ReadMemory(Viewpoint view, MemorySpace space, uint64_t address,
                           llvm::MutableArrayRef<uint8_t> bytes) = 0;
  /// The layout of a 310P's L0C depends on the size of its elements, which
  /// ReadMemory takes to be 4.
  virtual Error ReadElements(Viewpoint view, MemorySpace space,
                             uint64_t address, unsigned element_size,
                             llvm::MutableArrayRef<uint8_t> bytes) {
    return ReadMemory(view, space, address, bytes);
  }
  /// Global memory as the host and the copy engines see it.
  virtual Error ReadGlobal(uint64_t address,
                           llvm::MutableArrayRef<uint8_t> bytes) = 0;
  /// The same bytes with no copy, where they are at hand; otherwise empty.
  virtual llvm::ArrayRef<uint8_t> ViewGlobal(uint64_t address, uint64_t size) {
    return {};
  }

  /// The first bytes, 32 at most, of the cell at a register address.
  virtual Error ReadRegisterCell(CoreId core, uint64_t address,
                                 llvm::MutableArrayRef<uint8_t> bytes) = 0;
};

} // namespace ascend
