// Cuts a passage into messages, each of which opens with a known phrase.
#pragma once

#include "libascend/diagnosis/log/MessageReader.h"

namespace ascend {

/// Text that is found in or next to a message that matters, and hardly anywhere
/// in a healthy log.
struct Sign {
  llvm::StringRef phrase;
  /// It names no core or kernel, so only its first occurrences matter.
  bool is_echo;
};

std::vector<Sign> GetSigns();

/// Passages come in order, and may have gaps between them.
void ParsePassage(llvm::StringRef text, MessageReader &reader);

} // namespace ascend
