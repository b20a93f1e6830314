#pragma once

#include "libascend/binary/ImageTarget.h"
#include "libascend/chip/Chip.h"

#include <string>
#include <vector>

namespace ascend::cc {

/// Of each source file, and of each file that one includes.
constexpr uint64_t kMaxSourceSize = 16 << 20;

/// What the compiler must know of a chip, beyond its tables.
struct Architecture {
  llvm::StringRef family;
  /// The values of `__NPU_ARCH__` and `__CCE_AICORE__`.
  unsigned npu_arch, cce_aicore;
  /// The `__DAV_*__` macro of each side.
  llvm::StringRef cube_macro, vector_macro;
  /// The `e_flags` of an image with cube code, and of one without.
  TargetFlags cube_flags, vector_flags;

  /// Whether one core does both cube and vector work.
  bool IsUnified() const { return cube_macro == vector_macro; }
};

struct Options {
  enum class Product {
    Kernel,     ///< A linked device ELF.
    HostObject, ///< A host object with the device ELF inside.
    Program,    ///< The same, linked to the simulated runtime.
  };

  static Expected<Options> Parse(llvm::ArrayRef<const char *> arguments);

  uint32_t GetUbSize() const {
    return std::max(chip->aiv_memory.ub, chip->aic_memory.ub);
  }

  Product product = Product::Program;
  std::string soc = "Ascend910B1";
  const Chip *chip = nullptr;
  const Architecture *architecture = nullptr;
  std::string output;
  std::vector<std::string> sources;
  unsigned optimization = 0;
  bool always_inline = true;
  /// Whether each kernel is a SIMT function.
  bool simt = false;
  /// Kernel templates with their arguments.
  std::vector<std::string> instantiations;
  /// The one key to build for. Without it a kernel file gets all of its keys.
  std::optional<uint64_t> tiling_key;
  /// For Clang, on host and device alike; for the host alone; for its linker.
  std::vector<std::string> clang_flags, host_flags, link_flags;
};

extern const char *const kUsage;

} // namespace ascend::cc
