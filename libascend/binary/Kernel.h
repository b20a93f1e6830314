// The functions of a device image, and which of them can be launched.
#pragma once

#include "libascend/binary/Meta.h"
#include "libascend/chip/Types.h"

#include "llvm/ADT/SmallVector.h"

namespace ascend {

struct DeviceFunction {
  bool Contains(uint64_t pc) const { return pc - address < size; }

  /// As in the file: mangled, and with any mix suffix.
  llvm::StringRef symbol;
  /// In the loaded image, also for a relocatable file.
  uint64_t address, size;
  /// Nothing on chips with one kind of core, or if the file does not tell.
  std::optional<CoreType> core_type;
};

/// Among functions that are sorted by address.
inline const DeviceFunction *
FindFunctionAt(llvm::ArrayRef<DeviceFunction> functions, uint64_t address) {
  const DeviceFunction *after = llvm::partition_point(
      functions, [&](const DeviceFunction &f) { return f.address <= address; });
  bool found = after != functions.begin() && after[-1].Contains(address);
  return found ? after - 1 : nullptr;
}

struct KernelEntry : DeviceFunction {
  /// The first record of that type, or null.
  const MetaRecord *FindMeta(FunctionMeta type) const;

  std::vector<MetaRecord> meta;
};

/// How many cores of each type run one block.
struct TaskRatio {
  uint16_t cube, vector;
};

struct Kernel {
  /// Where cores of that type start; null if they take no part.
  const KernelEntry *GetEntry(CoreType type) const;

  /// The symbol without its mix suffix, as the runtime and core files name it.
  std::string name;
  /// One, or the halves of a mix kernel, of which the cube's comes first.
  llvm::SmallVector<KernelEntry, 1> entries;
  /// In a library built with CMake this is just the kernel's number.
  std::optional<uint64_t> tiling_key;
  /// In bytes.
  std::optional<uint64_t> argument_size, stack_size;
  std::optional<TaskRatio> task_ratio;
};

} // namespace ascend
