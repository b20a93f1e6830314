#include "libascend/chip/Chip.h"

#include "libascend/support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace ascend {
namespace {

#include "libascend/chip/Tables.inc"

using enum MemorySpace;

constexpr uint32_t KiB = 1024;

constexpr TPositionSpace kUnifiedCorePositions[] = {
    {"GM", GM},   {"A1", L1},    {"A2", L0A},    {"B1", L1},      {"B2", L0B},
    {"C1", UB},   {"C2", L0C},   {"CO1", L0C},   {"CO2", UB},     {"SPM", L1},
    {"TSCM", L1}, {"VECIN", UB}, {"VECOUT", UB}, {"VECCALC", UB},
};

// C2 is the bias table, which no known request can read.
constexpr TPositionSpace kSplitCorePositions[] = {
    {"GM", GM},      {"A1", L1},        {"A2", L0A},   {"B1", L1},
    {"B2", L0B},     {"C1", L1},        {"CO1", L0C},  {"CO2", GM},
    {"SPM", L1},     {"TSCM", L1},      {"VECIN", UB}, {"VECOUT", UB},
    {"VECCALC", UB}, {"C2PIPE2GM", FB},
};

constexpr llvm::StringRef kSocs310P[] = {"Ascend310P"};
constexpr llvm::StringRef kSocs910B[] = {"Ascend910B", "Ascend910_"};
constexpr llvm::StringRef kSocs950[] = {"Ascend950"};

constexpr Chip k310P = {
    .name = "Ascend 310P",
    .family = "310p",
    .generation = "310P",
    .soc_prefixes = kSocs310P,
    .typical_soc = "Ascend310P3",
    .aic_count = 8,
    .aiv_count = 7,
    .aic_memory = {.ub = 256 * KiB,
                   .l1 = 1024 * KiB,
                   .l0a = 64 * KiB,
                   .l0b = 64 * KiB,
                   .l0c = 256 * KiB},
    .aiv_memory = {.ub = 256 * KiB},
    .tpositions = kUnifiedCorePositions,
    .protocol = {.resumes_all_cores = true,
                 .scrambled_l0 = true,
                 .stack_memory_types = {9}},
    // The runtime writes no core file for this chip; only our writer does.
    .core_file = {.device_type = 4,
                  .first_aiv = 25,
                  .register_record_size = 32},
    .registers = kRegisters310P,
    .error_registers = kErrorRegisters310P,
    .error_bits = kErrorBits310P,
    .info_fields = kInfoFields310P,
    .pc_splices = kPcSplices310P,
    .corrects_pc_backwards = true,
};

constexpr Chip k910B = {
    .name = "Ascend 910B",
    .family = "910b",
    .generation = "A2/A3",
    .soc_prefixes = kSocs910B,
    .typical_soc = "Ascend910B1",
    .aic_count = 24,
    .aiv_count = 48,
    .aic_memory = {.l1 = 512 * KiB,
                   .l0a = 64 * KiB,
                   .l0b = 64 * KiB,
                   .l0c = 128 * KiB,
                   .fb = 2 * KiB},
    .aiv_memory = {.ub = 192 * KiB},
    .tpositions = kSplitCorePositions,
    .protocol = {.stack_memory_types = {7}},
    .core_file = {.device_type = 5,
                  .first_aiv = 25,
                  .register_record_size = 32},
    .registers = kRegisters910B,
    .error_registers = kErrorRegisters910B,
    .error_bits = kErrorBits910B,
    .info_fields = kInfoFields910B,
    .pc_splices = kPcSplices910B,
};

constexpr Chip k950 = {
    .name = "Ascend 950",
    .family = "950",
    .generation = "A5",
    .soc_prefixes = kSocs950,
    .typical_soc = "Ascend950PR_9599",
    .aic_count = 36,
    .aiv_count = 72,
    .aic_memory = {.l1 = 512 * KiB,
                   .l0a = 64 * KiB,
                   .l0b = 64 * KiB,
                   .l0c = 256 * KiB,
                   .fb = 4 * KiB},
    .aiv_memory = {.ub = 248 * KiB},
    .tpositions = kSplitCorePositions,
    .has_vector_functions = true,
    .protocol = {.wide_bitmaps = true,
                 .read_only_code = true,
                 .hardware_breakpoints = 4,
                 .stack_memory_types = {7, 12, 13}},
    .core_file = {.device_type = 15,
                  .first_aiv = 36,
                  .register_record_size = 48},
    .registers = kRegisters950,
    .error_registers = kErrorRegisters950,
    .error_bits = kErrorBits950,
    .info_fields = kInfoFields950,
    .pc_splices = kPcSplices950,
};

constexpr Chip kType16 = {
    .name = "Ascend device type 16",
    .family = "type16",
    .generation = "V5",
    .tpositions = kSplitCorePositions,
    .has_vector_functions = true,
    .core_file = {.device_type = 16,
                  .first_aiv = 36,
                  .register_record_size = 48},
    .registers = kRegistersTYPE16,
    .error_registers = kErrorRegistersTYPE16,
    .error_bits = kErrorBitsTYPE16,
    .info_fields = kInfoFieldsTYPE16,
    .pc_splices = kPcSplicesTYPE16,
};

constexpr const Chip *kChips[] = {&k310P, &k910B, &k950, &kType16};

template <typename Range, typename Test>
auto *FindIf(const Range &range, Test test) {
  auto found = llvm::find_if(range, test);
  return found == std::end(range) ? nullptr : &*found;
}

template <typename Test> const Chip *FindChip(Test test) {
  const Chip *const *found = FindIf(kChips, test);
  return found ? *found : nullptr;
}

} // namespace

const Chip &Chip::Ascend310P() { return k310P; }
const Chip &Chip::Ascend910B() { return k910B; }
const Chip &Chip::Ascend950() { return k950; }
const Chip &Chip::Type16() { return kType16; }
llvm::ArrayRef<const Chip *> Chip::All() { return kChips; }

Expected<const Chip &> Chip::ForSoc(llvm::StringRef soc) {
  for (const Chip *chip : kChips)
    for (llvm::StringRef prefix : chip->soc_prefixes)
      if (soc.starts_with_insensitive(prefix))
        return *chip;
  return Fail("unknown chip '{0}'; the supported ones are Ascend310P*, "
              "Ascend910B*, Ascend910_* and Ascend950*",
              Printable(soc));
}

const Chip *Chip::ForDeviceType(uint32_t device_type) {
  return FindChip([&](const Chip *chip) {
    return chip->core_file.device_type == device_type;
  });
}

const Chip *Chip::ForFamily(llvm::StringRef family) {
  return FindChip([&](const Chip *chip) { return chip->family == family; });
}

const Register *Chip::FindRegister(llvm::StringRef name) const {
  if (name.empty())
    return nullptr;
  return FindIf(registers, [&](const Register &reg) {
    return name.equals_insensitive(reg.name) ||
           name.equals_insensitive(reg.alt_name);
  });
}

const Register *Chip::FindDwarfRegister(unsigned number) const {
  return FindIf(registers,
                [&](const Register &reg) { return reg.dwarf == number; });
}

const Register &Chip::GetRegister(Register::Role role) const {
  return *FindIf(registers,
                 [&](const Register &reg) { return reg.role == role; });
}

const ErrorBit *Chip::FindErrorBit(unsigned code) const {
  return FindIf(error_bits,
                [&](const ErrorBit &bit) { return bit.code == code; });
}

const ErrorBit *Chip::FindErrorBit(llvm::StringRef mnemonic) const {
  return FindIf(error_bits,
                [&](const ErrorBit &bit) { return bit.mnemonic == mnemonic; });
}

uint32_t Chip::GetMemorySize(CoreType type, MemorySpace space) const {
  const MemorySizes &sizes = type == CoreType::AIC ? aic_memory : aiv_memory;
  switch (space) {
  case UB:
    return sizes.ub;
  case L1:
    return sizes.l1;
  case L0A:
    return sizes.l0a;
  case L0B:
    return sizes.l0b;
  case L0C:
    return sizes.l0c;
  case FB:
    return sizes.fb;
  default:
    return 0;
  }
}

std::optional<uint32_t> Chip::GetMemoryType(MemorySpace space,
                                            Position position) const {
  if (space == DCache || space == ICache)
    return std::nullopt;
  uint32_t type =
      space == Stack
          ? protocol.stack_memory_types[llvm::to_underlying(position)]
          : GetMemoryTypeCode(space);
  return type ? std::optional(type) : std::nullopt;
}

std::optional<MemorySpace>
Chip::GetSpaceOfTPosition(llvm::StringRef name) const {
  const TPositionSpace *found =
      FindIf(tpositions, [&](const TPositionSpace &position) {
        return position.name == name;
      });
  return found ? std::optional(found->space) : std::nullopt;
}

const AclCode *FindAclCode(uint32_t code) {
  return FindIf(kAclCodes,
                [&](const AclCode &acl) { return acl.code == code; });
}

const AclCode *FindAclCodeByRetCode(uint32_t ret_code) {
  return FindIf(kAclCodes, [&](const AclCode &acl) {
    return acl.ret_code != 0 && acl.ret_code == ret_code;
  });
}

} // namespace ascend
