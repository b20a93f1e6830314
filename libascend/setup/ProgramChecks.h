#pragma once

#include "libascend/binary/DeviceImage.h"
#include "libascend/setup/Findings.h"
#include "libascend/setup/Machine.h"

namespace ascend {

class Chip;

/// What a command line shows of the kernels that it will run.
class Program {
public:
  Program(const Machine &machine, llvm::ArrayRef<llvm::StringRef> command);

  /// If so, neither an NPU nor CANN is needed.
  bool IsSimulated() const;
  /// `chip` is the machine's, if that is known.
  void Check(const Chip *chip, Findings &findings) const;

private:
  void CheckImages(const Chip *chip, Findings &findings) const;

  const Machine &m_machine;
  llvm::ArrayRef<llvm::StringRef> m_command;
  /// Empty if the first word names nothing.
  std::string m_path;
  /// From the program, and from each file among its arguments.
  std::vector<DeviceImage> m_images;
  std::vector<std::string> m_damage;
  bool m_links_simulator = false;
};

} // namespace ascend
