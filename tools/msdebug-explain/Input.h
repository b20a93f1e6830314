// Reads whatever a user has: logs, core files, dumps, and folders of them.
#pragma once

#include "libascend/diagnosis/Failure.h"

namespace ascend {

struct Sources {
  /// "-" is standard input. Files are told apart by their contents.
  std::vector<std::string> paths;
  /// Files and folders that hold kernels.
  std::vector<std::string> binaries;
  /// For a failure whose log does not name its kernel.
  std::string kernel;
};

/// Fails if one of the paths cannot be read. Trouble with a file in a folder is
/// only noted, unless nothing is found in the others.
Expected<Evidence> Gather(const Sources &sources);

} // namespace ascend
