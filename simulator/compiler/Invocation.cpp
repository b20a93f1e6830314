#include "simulator/compiler/Invocation.h"

#include "simulator/compiler/AddressSpaces.h"
#include "simulator/compiler/Toolchain.h"

using llvm::StringRef;

namespace ascend::cc {
namespace {

/// A native::Memory for each TPosition, four bits each.
uint64_t PackPositionMemories(const Chip &chip) {
  constexpr unsigned kBiasTable = 6;
  uint64_t table = 0;
  for (unsigned position = 0; position < 16; ++position)
    table |= uint64_t(GetAddressSpace(
                 chip.GetSpaceOfTPosition(GetTPositionName(position))))
             << 4 * position;
  if (!(table >> 4 * kBiasTable & 15))
    table |= uint64_t(native::Memory::BT) << 4 * kBiasTable;
  return table;
}

std::vector<std::string> GetMacros(const Options &options, Side side) {
  const Architecture &architecture = *options.architecture;
  std::vector<std::string> macros{"__CCE__", "__ASC__"};
  auto define = [&](StringRef name, uint64_t value) {
    macros.push_back(llvm::formatv("{0}={1}", name, value));
  };
  define("__MSDEBUG_ARCH__", architecture.npu_arch);
  define("__MSDEBUG_POSITION_MEMORIES__", PackPositionMemories(*options.chip));
  define("__MSDEBUG_UB_SIZE__", options.GetUbSize());
  define("__MSDEBUG_ALWAYS_INLINE__", options.always_inline);
  define("__MSDEBUG_SIMT__", options.simt);
  define("__MSDEBUG_KERNEL_FILE__",
         options.product == Options::Product::Kernel);
  const Chip &chip = *options.chip;
  const MemorySizes &cube = chip.aic_memory;
  macros.push_back(llvm::formatv(
      "__MSDEBUG_PLATFORM__=\"{0}\",{1},{2},{3},{4},{5},{6},{7},{8},{9}",
      options.soc, architecture.npu_arch, chip.aic_count, chip.aiv_count,
      options.GetUbSize(), cube.l1, cube.l0a, cube.l0b, cube.l0c, cube.fb));
  if (options.tiling_key)
    macros.push_back(
        llvm::formatv("TILING_KEY_VAR={0}UL", *options.tiling_key));
  if (side == Side::Host) {
    macros.emplace_back("__NPU_HOST__");
    return macros;
  }
  macros.emplace_back("__NPU_DEVICE__");
  define("__NPU_ARCH__", architecture.npu_arch);
  define("__CCE_AICORE__", architecture.cce_aicore);
  bool is_cube = side == Side::Cube;
  macros.emplace_back(is_cube ? architecture.cube_macro
                              : architecture.vector_macro);
  if (!architecture.IsUnified()) {
    macros.emplace_back(is_cube ? "__DAV_CUBE__" : "__DAV_VEC__");
    define("__MSDEBUG_IS_CUBE__", is_cube);
  }
  return macros;
}

} // namespace

std::vector<std::string> GetClangCommand(const Options &options,
                                         StringRef source, Side side) {
  std::string headers = GetInstalledPath("share/msdebug/include");
  std::vector<std::string> command{
      GetLlvmProgram("clang++"), "-std=gnu++17", "-fPIC", "-fstandalone-debug",
      "-O" + std::to_string(options.optimization),
      // A debug build must compute what an optimised one does.
      "-ffp-contract=off", "-fno-strict-aliasing", "-fdeclspec",
      // `__ubuf__` holds an attribute that only variables take.
      "-Wno-ignored-attributes",
      // The last byte of a GBK character can be a backslash, which draws the
      // next line into a comment.
      "-Wcomment",
      // The vendor's compiler is an older Clang, which lets these pass.
      "-Wno-missing-template-arg-list-after-template-kw",
      "-Wno-vla-cxx-extension", "-Wno-error=c++11-narrowing", "-isystem",
      headers, "-include", headers + "/ascendc/language.h"};
  for (const std::string &macro : GetMacros(options, side))
    command.push_back("-D" + macro);
  llvm::append_range(command, options.clang_flags);
  if (side == Side::Host || options.product == Options::Product::Kernel)
    llvm::append_range(command, options.host_flags);
  command.insert(command.end(), {"-x", "c++", source.str()});
  return command;
}

} // namespace ascend::cc
