#pragma once

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace ascend::launch {

template <typename... Values>
void Note(const char *format, Values &&...values) {
  llvm::errs() << "msdebug-launch: note: "
               << llvm::formatv(format, std::forward<Values>(values)...)
               << '\n';
}

} // namespace ascend::launch
