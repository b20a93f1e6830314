#include "libascend/diagnosis/RawFault.h"

#include "libascend/chip/Chip.h"
#include "libascend/chip/PcCorrection.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {

Expected<Failure> Decode(const RawFault &raw) {
  const Chip *chip = Chip::ForFamily(llvm::StringRef(raw.chip_family).lower());
  if (!chip)
    return Fail("'{0}' is no chip family; use 310p, 910b or 950",
                raw.chip_family);
  std::string unit = llvm::StringRef(raw.unit).upper();
  auto bit = std::ranges::find(chip->error_bits, unit, &ErrorBit::pc_rule);
  if (unit.empty() || bit == chip->error_bits.end()) {
    std::vector<llvm::StringRef> units;
    for (const PcSplice &splice : chip->pc_splices)
      if (!llvm::is_contained(units, splice.rule))
        units.push_back(splice.rule);
    return Fail("'{0}' is no unit that records a PC on the {1}; use one of {2}",
                raw.unit, chip->name, llvm::join(units, ", "));
  }
  auto read_info = [&](llvm::StringRef name) -> std::optional<uint64_t> {
    if (!name.ends_with(" info"))
      return std::nullopt;
    return name == "fixp_error1 info" ? raw.info >> 32 : raw.info;
  };
  CoreFault core{.chip = chip,
                 .entry_pc = raw.entry_pc.value_or(0),
                 .raw_pc = raw.pc.value_or(0)};
  core.corrections =
      CorrectPc(*chip, {*core.raw_pc, bit->code, read_info, raw.entry_pc});
  if (!raw.entry_pc)
    core.image_offset = core.GetPc();
  return Failure{.cores = {std::move(core)}};
}

} // namespace ascend
