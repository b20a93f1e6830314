// All that differs between chips, as constant data. The tables come from the
// files in data/, so a new chip is a few tables and one entry in Chip.cpp.
#pragma once

#include "libascend/chip/AddressMap.h"
#include "libascend/chip/Errors.h"
#include "libascend/chip/Names.h"
#include "libascend/chip/Register.h"

#include <array>
#include <optional>

namespace ascend {

/// How a chip speaks the debug driver's protocol.
struct Protocol {
  /// Run and invalidate requests, and the device's reply, hold 128-bit core
  /// bitmaps in place of the short masks.
  bool wide_bitmaps = false;
  /// RESUME has no payload, and the mask of an invalidation must be zero.
  bool resumes_all_cores = false;
  /// L0A, L0B and L0C are not read at the addresses that the program uses.
  bool scrambled_l0 = false;
  /// Code pages must be made writable from inside the program.
  bool read_only_code = false;
  unsigned hardware_breakpoints = 0;
  /// The `mem_type` of the stack, by Position; 0 where there is no such code.
  std::array<uint8_t, 3> stack_memory_types{};
};

/// In bytes; 0 for a memory that is absent or of unknown size.
struct MemorySizes {
  uint32_t ub = 0, l1 = 0, l0a = 0, l0b = 0, l0c = 0, fb = 0;
};

/// How the runtime writes a chip's core files.
struct CoreFileFormat {
  uint32_t device_type;
  /// Files number all cores in one range, with vector cores from here.
  uint16_t first_aiv;
  uint8_t register_record_size;
};

/// Where an enumerator of AscendC::TPosition puts a tensor.
struct TPositionSpace {
  llvm::StringRef name;
  MemorySpace space;
};

class Chip {
public:
  static const Chip &Ascend310P();
  /// Also the 910_93: Atlas A2 and A3.
  static const Chip &Ascend910B();
  static const Chip &Ascend950();
  /// The 950's successor, known only by the device type in its core files.
  static const Chip &Type16();
  static llvm::ArrayRef<const Chip *> All();

  /// By a name such as "Ascend910B1", "Ascend910_9391" or "ascend950pr".
  static Expected<const Chip &> ForSoc(llvm::StringRef soc);
  static const Chip *ForDeviceType(uint32_t device_type);
  /// By `family`.
  static const Chip *ForFamily(llvm::StringRef family);

  /// By either name, in any case.
  const Register *FindRegister(llvm::StringRef name) const;
  const Register *FindDwarfRegister(unsigned number) const;
  /// Every chip has a register for each role.
  const Register &GetRegister(Register::Role role) const;

  /// Reserved bits are found too; only a code of no register is not.
  const ErrorBit *FindErrorBit(unsigned code) const;
  const ErrorBit *FindErrorBit(llvm::StringRef mnemonic) const;

  /// 0 if such a core has no such buffer, or if its size is unknown.
  uint32_t GetMemorySize(CoreType type, MemorySpace space) const;
  /// The `mem_type` for READ_LOCAL_MEMORY, if the space can be read live.
  std::optional<uint32_t> GetMemoryType(MemorySpace space,
                                        Position position) const;
  /// By the name of an enumerator of AscendC::TPosition, such as "VECIN".
  std::optional<MemorySpace> GetSpaceOfTPosition(llvm::StringRef name) const;

  unsigned CountCores(CoreType type) const {
    return type == CoreType::AIC ? aic_count : aiv_count;
  }

  /// "Ascend 910B".
  llvm::StringRef name;
  /// "310p", "910b", "950" or "type16".
  llvm::StringRef family;
  /// The ChipType of `ascend info summary`: "A2/A3" or "A5".
  llvm::StringRef generation;
  llvm::ArrayRef<llvm::StringRef> soc_prefixes;
  /// The part that the counts and sizes describe. Others have fewer cores.
  llvm::StringRef typical_soc;
  uint16_t aic_count = 0, aiv_count = 0;
  MemorySizes aic_memory, aiv_memory;
  llvm::ArrayRef<TPositionSpace> tpositions;
  /// Whether cores run SIMD and SIMT functions, beside scalar code.
  bool has_vector_functions = false;
  Protocol protocol;
  CoreFileFormat core_file;

  /// In display order.
  llvm::ArrayRef<Register> registers;
  llvm::ArrayRef<ErrorRegister> error_registers;
  /// Every bit of every error register, by code.
  llvm::ArrayRef<ErrorBit> error_bits;
  llvm::ArrayRef<InfoField> info_fields;
  llvm::ArrayRef<PcSplice> pc_splices;
  /// So few PC bits are latched that the guilty instruction is taken to be the
  /// last match before the raw PC.
  bool corrects_pc_backwards = false;
};

} // namespace ascend
