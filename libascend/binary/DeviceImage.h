// One device ELF, linked or relocatable, wherever it was found.
//
// All addresses are those of the image loaded at 0, where code really starts:
// 0 is never "no address". Subtract the load address from a PC first.
#pragma once

#include "libascend/binary/ElfFile.h"
#include "libascend/binary/ImageTarget.h"
#include "libascend/binary/Kernel.h"
#include "libascend/support/SharedBytes.h"

namespace ascend {

struct CodeSection {
  llvm::StringRef name;
  uint64_t address;
  llvm::ArrayRef<uint8_t> bytes;
};

/// A cheap handle that threads may share. What it returns lives as long as any
/// copy does. Hashing and linking wait until they are asked for.
class DeviceImage {
public:
  /// To read a file, which may hold several images, see Container.h.
  static Expected<DeviceImage> Create(SharedBytes elf, std::string name);

  /// With bytes of its own, which stay as they are if the file is rebuilt.
  DeviceImage Detach() const;

  /// The file's path, with "(part)" added for each container around the image.
  llvm::StringRef GetName() const;
  /// The ELF file as it was found.
  llvm::ArrayRef<uint8_t> GetBytes() const;
  /// Of those bytes, in lower-case hex.
  llvm::StringRef GetSha256() const;
  const ImageTarget &GetTarget() const;
  bool IsRelocatable() const;
  bool HasDebugInfo() const;
  /// As it was found, with no relocation applied.
  std::optional<llvm::ArrayRef<uint8_t>> GetSection(llvm::StringRef name) const;
  /// The records about the whole image.
  llvm::ArrayRef<MetaRecord> GetMeta() const;

  /// The bytes between one core's stack and the next. The code has it built in.
  uint64_t GetStackSlotSize() const;

  llvm::ArrayRef<Kernel> GetKernels() const;
  /// By name with or without a mix suffix; else by the one name that is `name`
  /// plus what compilers add: `_N`, `__kernel0` or C++ mangling.
  const Kernel *FindKernel(llvm::StringRef name) const;
  const Kernel *FindKernelByTilingKey(uint64_t key) const;
  /// The kernel whose entry function contains the address.
  const Kernel *FindKernelAt(uint64_t address) const;

  /// By address, kernels included, with none of the assembler's labels.
  llvm::ArrayRef<DeviceFunction> GetFunctions() const;
  const DeviceFunction *FindFunctionAt(uint64_t address) const;
  /// Which unit runs the code there. Without debug information only the entries
  /// of SIMT functions can be told from scalar code.
  Position GetPosition(uint64_t address) const;

  /// An ET_EXEC file, 8-byte aligned, that any ELF and DWARF reader takes as it
  /// is. It is no copy if the image is linked and aligned already.
  Expected<llvm::ArrayRef<uint8_t>> GetLinkedElf() const;
  Expected<ElfFile> ParseLinkedElf() const;
  /// The bytes from address 0 on, relocated and ready to run.
  Expected<llvm::ArrayRef<uint8_t>> GetLoadImage() const;
  /// The parts of the load image that hold instructions, by address.
  Expected<std::vector<CodeSection>> GetCode() const;
  /// Instructions that could not be relocated, and so must not run. Ascending.
  Expected<llvm::ArrayRef<uint64_t>> GetUnresolvedAddresses() const;

  /// Whether `loaded`, the device's memory from the load address on, holds this
  /// image's instructions. Data is not compared, as the runtime writes to it.
  Expected<bool> MatchesCode(llvm::ArrayRef<uint8_t> loaded) const;

private:
  struct State;
  explicit DeviceImage(std::shared_ptr<State> state)
      : m_state(std::move(state)) {}

  std::shared_ptr<State> m_state;
};

/// In lower-case hex.
std::string Sha256(llvm::ArrayRef<uint8_t> bytes);

} // namespace ascend
