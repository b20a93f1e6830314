// What writing a core file and trimming one have in common.
#pragma once

#include "libascend/core/ContainerWriter.h"
#include "libascend/core/Description.h"

namespace ascend::core_format {

inline bool IsTooLarge(RegionKind kind, uint64_t size,
                       uint64_t max_tensor_size) {
  return IsTensor(kind) && size > max_tensor_size;
}

inline bool IsTooLarge(uint64_t copied_from, llvm::ArrayRef<uint8_t> attachment,
                       uint64_t max_tensor_size) {
  return copied_from != 0 && attachment.size() > max_tensor_size;
}

inline void MarkOmitted(GlobalRecord &record) {
  record.size |= GlobalRecord::kUnreadable;
  record.reserved |= GlobalRecord::kOmitted;
}

inline void AddLaunch(ContainerWriter &out, const LaunchInfo &launch) {
  if (launch == LaunchInfo())
    return;
  LaunchRecord record{};
  record.stream = launch.stream.value_or(kUnknown);
  record.task = launch.task.value_or(kUnknown);
  record.block_count = launch.block_count.value_or(kUnknown);
  record.has_tiling_key = launch.tiling_key.has_value();
  record.tiling_key = launch.tiling_key.value_or(0);
  SetText(record.soc, launch.soc);
  out.Add({.name = ".msdebug.launch",
           .type = SectionType::Launch,
           .bytes = AsBytes(record)});
}

} // namespace ascend::core_format
