// The ELF container of a core file. LLVM's reader refuses a whole file for one
// bad section, while a damaged core must still give what it has.
#pragma once

#include "libascend/core/Format.h"
#include "libascend/device/NotComputed.h"

#include <string>
#include <vector>

namespace ascend {

struct Section {
  llvm::StringRef name;
  core_format::SectionType type{};
  uint64_t address = 0, entry_size = 0;
  uint32_t link = 0, info = 0;
  llvm::ArrayRef<uint8_t> bytes;
  /// It lies outside the file, or its gaps are in doubt. `bytes` is empty.
  bool lost = false;
  /// From the section that lists them, which a writer must add by itself.
  Gaps gaps;
};

/// Whether these first bytes of a file are those of a device core file.
bool IsDeviceCore(llvm::ArrayRef<uint8_t> header);

/// "gzip", "xz" and so on, if a file starts as theirs do; else null.
const char *FindCompressor(llvm::StringRef file);

/// The error completes a sentence that starts with the file's name.
Expected<std::vector<Section>> ReadSections(llvm::ArrayRef<uint8_t> file);

} // namespace ascend
