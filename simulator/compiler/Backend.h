#pragma once

#include "libascend/support/Error.h"

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace ascend::cc {

/// LLVM's optimiser and code generator, set up for the host or for a core.
class Backend {
public:
  static Backend ForHost(unsigned optimization);
  static Backend ForCore(unsigned optimization);
  Backend(Backend &&);
  ~Backend();

  void Optimize(llvm::Module &module);
  /// Returns a relocatable ELF object.
  Expected<std::string> Emit(llvm::Module &module);

private:
  Backend(llvm::TargetMachine *machine, unsigned optimization);
  bool IsForCore() const;

  std::unique_ptr<llvm::TargetMachine> m_machine;
  unsigned m_optimization;
};

/// Makes the targets available. Call it once, before any thread starts.
void InitializeBackends();

} // namespace ascend::cc
