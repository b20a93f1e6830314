// What a kernel's debug information says about its parameters and structs.
#pragma once

#include "tools/msdebug-launch/Parameters.h"

#include <memory>

namespace ascend::launch {

class DebugTypes {
public:
  explicit DebugTypes(const ChosenKernel &chosen);
  ~DebugTypes();

  /// Empty without debug information.
  llvm::ArrayRef<Parameter> GetParameters() const { return m_parameters; }

  /// Lays out "FIELD=VALUE,...", where a field may be like "a.b[2]". With no
  /// `struct_name` it takes the parameter's struct, or else the one that has
  /// those fields. The names of the fields that stay 0 go to `unset`.
  Expected<std::vector<uint8_t>> LayOut(llvm::StringRef fields,
                                        llvm::StringRef struct_name,
                                        const Parameter *parameter,
                                        std::vector<std::string> &unset) const;

private:
  struct State;
  std::unique_ptr<State> m_state;
  std::vector<Parameter> m_parameters;
};

} // namespace ascend::launch
