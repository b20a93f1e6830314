// Binaries, and the kernels in them.
#pragma once

#include "simulator/runtime/Runtime.h"

namespace ascend::simulator {

struct Function;

/// It may be registered before any device is selected, so each device loads it
/// when it first needs it.
struct Binary {
  std::string elf;
  std::map<const Device *, Reply> loads;
  /// By name, or by tiling key with no name.
  std::map<std::pair<std::string, uint64_t>, Function *> functions;
};

struct Function {
  Binary *binary;
  std::string name;
  uint64_t tiling_key;
  /// What each device answered when asked for it.
  std::map<const Device *, Answer> kernels;
};

struct ArgumentList {
  const Function *function;
  std::string bytes;
};

/// Loads the function's binary on that device, if it is not there yet.
aclError Resolve(const void *handle, const Device *device,
                 const Answer *&kernel);
/// These give null for an unknown handle.
Function *GetFunction(void *binary_handle, const std::string &name,
                      uint64_t tiling_key = 0);
Function *FindStub(const void *stub);

} // namespace ascend::simulator
