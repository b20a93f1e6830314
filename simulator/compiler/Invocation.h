#pragma once

#include "simulator/compiler/Options.h"

namespace ascend::cc {

enum class Side { Host, Cube, Vector };

/// The command line on which Clang's driver would compile `source` as C++ for
/// the host, with the macros that tell the Ascend C headers of the side.
std::vector<std::string> GetClangCommand(const Options &options,
                                         llvm::StringRef source, Side side);

} // namespace ascend::cc
