#pragma once

#include "libascend/support/Error.h"

#include <optional>
#include <string>

namespace ascend::objdump {

/// In rising precedence, as in the vendor's tool.
enum class Action { Help, Version, List, Extract, Dump, Disassemble };

struct Options {
  /// An error is one of usage.
  static Expected<Options> Parse(int count, char **arguments);
  static llvm::StringRef GetHelp();

  Action action = Action::Help;
  std::string path, out_dir;
  bool verbose = false, json = false, all = false;

  std::string operator_name, chip;
  std::optional<uint64_t> tiling_key;

  std::string symbol;
  std::optional<uint64_t> pc, context;
  bool line_info = false, source = false, cann_objdump = false;
};

} // namespace ascend::objdump
