// What a kernel's debug information says about its parameters and structs.
#pragma once

#include "libascend/tensor/ElementType.h"
#include "tools/msdebug-launch/Run.h"

#include <memory>

namespace ascend::launch {

constexpr uint64_t kPointerSize = 8;

struct Parameter {
  std::string name;
  uint64_t size = kPointerSize, alignment = kPointerSize;
  /// Whether it is a struct that is passed by value.
  bool is_struct = false;
  /// In the debug information, the struct that it is or points to; or 0.
  uint64_t struct_offset = 0;
  /// If the debug information says that it is a number.
  std::optional<ElementType> number_type;
};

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
