// Ascend C is parsed as Clang parses CUDA, whose model it shares: one source,
// read once for the host and once for each kind of core. Only Frontend.cpp sees
// Clang's headers, which take long to compile.
#pragma once

#include "simulator/compiler/Invocation.h"

#include <memory>
#include <set>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace ascend::cc {

/// How many cores of each type run one block of a kernel.
struct Cores {
  /// As the headers spell it.
  static Cores FromNumbers(llvm::ArrayRef<uint64_t> numbers) {
    return {uint16_t(numbers[0]), uint16_t(numbers[1]), numbers[2] != 0};
  }

  uint16_t cube = 0, vector = 0;
  bool is_mix = false;
};

struct Kernel {
  /// Where an argument lies in the block that the kernel is started with.
  struct Parameter {
    uint32_t offset, size;
    bool is_record;
  };

  /// On the host, the stub that launches it.
  llvm::Function *function;
  /// The same on all sides, which the symbol is not: the host has no `__gm__`.
  std::string identity;
  std::vector<Parameter> parameters;
  uint32_t argument_bytes = 0;
  std::optional<uint32_t> workspace_offset;
  /// Of a SIMT kernel's thread and grid dimensions, which follow its arguments.
  std::optional<uint32_t> shape_offset;
  /// Nothing if the source leaves it to the compiler.
  std::optional<Cores> cores;
};

/// The part that a function plays on the 950's vector unit.
enum class VectorRole { SimtEntry, SimtCallee, SimdEntry, SimdCallee };

struct VectorFunction {
  llvm::Function *function;
  VectorRole role;

  bool IsEntry() const {
    return role == VectorRole::SimtEntry || role == VectorRole::SimdEntry;
  }
};

/// One ASCENDC_TPL_*_DECL or ASCENDC_TPL_*_SEL.
struct ListEntry {
  enum class Kind { Value, Type, Unsigned, KernelType };

  std::string name;
  Kind kind;
  uint64_t bits;
  std::vector<uint64_t> numbers;
};
using List = std::vector<ListEntry>;

/// One source file as one side sees it.
struct Unit {
  Unit();
  ~Unit();

  Side side;
  std::optional<uint64_t> tiling_key;
  std::unique_ptr<llvm::LLVMContext> context;
  /// Null if the source has errors.
  std::unique_ptr<llvm::Module> module;
  std::string diagnostics;

  std::vector<Kernel> kernels;
  std::vector<VectorFunction> vector_functions;
  /// The keys that the source asks about with TILING_KEY_IS.
  std::set<uint64_t> tiling_keys;
  /// The ASCENDC_TPL_ARGS_DECL, if there is one, and each ASCENDC_TPL_ARGS_SEL.
  std::vector<List> declared_arguments, selected_arguments;
  std::set<std::string> kernel_templates;
  /// Whether the source asks which kind of core it runs on.
  bool tests_core_type = false;
};

/// Turns a source file into unoptimised IR. Several threads may call it.
std::unique_ptr<Unit> Translate(const Options &options, llvm::StringRef source,
                                Side side);

} // namespace ascend::cc
