// Where everything is in a mapped core file, and what of it is unusable.
#pragma once

#include "libascend/core/Container.h"
#include "libascend/core/Description.h"
#include "libascend/core/RegisterRecords.h"
#include "libascend/core/SparseMemory.h"

namespace ascend {

struct DumpedCore {
  RegisterRecords registers;
  std::map<MemorySpace, SparseMemory> memories;
  /// UB again, as scalar code addresses it.
  SparseMemory ub_window;
  std::map<uint16_t, SparseMemory> thread_stacks;
  const core_format::StopRecord *stop = nullptr;
};

struct CoreIndex {
  void AddWarning(std::string text);
  template <typename... Values>
  void Warn(const char *format, Values &&...values) {
    AddWarning(llvm::formatv(format, std::forward<Values>(values)...));
  }

  /// These give up to `limit` records, and warn of whatever else is there.
  llvm::ArrayRef<uint8_t> TakeWholeRecords(const Section &section, size_t size,
                                           size_t limit);
  template <typename Record>
  llvm::ArrayRef<Record> GetRecords(const Section &section, size_t limit) {
    return core_format::AsRecords<Record>(
        TakeWholeRecords(section, sizeof(Record), limit));
  }

  const Chip *chip = nullptr;
  uint32_t device_id = 0;
  CoreDescription description;
  SparseMemory global;
  std::map<CoreId, DumpedCore> cores;
  std::vector<std::string> warnings;
};

} // namespace ascend
