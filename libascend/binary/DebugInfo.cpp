#include "libascend/binary/DebugInfo.h"

#include "libascend/binary/LineHeader.h"
#include "libascend/binary/SymbolNames.h"

namespace ascend {

using namespace llvm::dwarf;
using llvm::DWARFDie;

DebugInfo::DebugInfo(const ElfFile &elf,
                     llvm::ArrayRef<DeviceFunction> functions)
    : m_symbols(functions),
      m_dwarf(elf, [this](Error error) { NoteDamage(std::move(error)); }) {
  for (const auto &unit : m_dwarf.context->compile_units())
    for (const llvm::DWARFDebugInfoEntry &entry : unit->dies())
      if (entry.getTag() == DW_TAG_subprogram)
        IndexFunction(DWARFDie(unit.get(), &entry));
}

void DebugInfo::NoteDamage(Error error) {
  std::string text = llvm::toString(std::move(error));
  if (m_damage.empty())
    m_damage = std::move(text);
}

/// A live range from 0 starts with a function and ends with one.
bool DebugInfo::IsDiscarded(uint64_t begin, uint64_t end) const {
  if (begin != 0 || m_symbols.empty())
    return false;
  const DeviceFunction *last = FindFunctionAt(m_symbols, end - 1);
  return !last || last->address + last->size != end;
}

void DebugInfo::IndexFunction(DWARFDie die) {
  auto ranges = die.getAddressRanges();
  if (!ranges)
    return NoteDamage(ranges.takeError());
  for (const llvm::DWARFAddressRange &range : *ranges) {
    if (IsDiscarded(range.LowPC, range.HighPC))
      continue;
    auto [place, is_new] =
        m_functions.insert({range.LowPC, {range.HighPC, die}});
    if (!is_new && IsNamedBySymbol(die, range.LowPC))
      place->second = {range.HighPC, die};
  }
}

bool DebugInfo::IsNamedBySymbol(DWARFDie die, uint64_t address) const {
  const DeviceFunction *function = FindFunctionAt(m_symbols, address);
  const char *name = die.getName(llvm::DINameKind::LinkageName);
  return function && name &&
         SplitMixSuffix(function->symbol).name == SplitMixSuffix(name).name;
}

DWARFDie DebugInfo::FindFunction(uint64_t address) const {
  auto after = m_functions.upper_bound(address);
  if (after == m_functions.begin() || address >= (--after)->second.end)
    return {};
  return after->second.die;
}

static DWARFDie FindInnerScope(DWARFDie scope, uint64_t address) {
  for (DWARFDie child : scope.children())
    if ((child.getTag() == DW_TAG_inlined_subroutine ||
         child.getTag() == DW_TAG_lexical_block) &&
        child.addressRangeContainsAddress(address))
      return child;
  return {};
}

std::vector<DWARFDie> DebugInfo::FindScopes(uint64_t address) const {
  std::vector<DWARFDie> scopes;
  for (DWARFDie scope = FindFunction(address); scope;
       scope = FindInnerScope(scope, address))
    scopes.push_back(scope);
  return scopes;
}

Position DebugInfo::GetPosition(uint64_t address) const {
  // The vendor's attribute has a bit for an entry and one for a callee.
  constexpr auto kFunctionClass = Attribute(0x8d);
  constexpr uint64_t kSimt = 0xc0, kSimd = 0x300;
  DWARFDie function = FindFunction(address);
  auto value =
      function ? function.findRecursively(kFunctionClass) : std::nullopt;
  uint64_t bits = value ? value->getRawUValue() : 0;
  if (bits & kSimt)
    return Position::Simt;
  return bits & kSimd ? Position::Simd : Position::Scalar;
}

Expected<const DebugInfo::LineTable *>
DebugInfo::ParseLines(llvm::DWARFUnit &unit) {
  if (auto offset = toSectionOffset(unit.getUnitDIE().find(DW_AT_stmt_list)))
    if (Error error = CheckLineHeader(
            llvm::arrayRefFromStringRef(unit.getLineSection().Data), *offset))
      return error;
  return m_dwarf.context->getLineTableForUnit(
      &unit, [this](Error error) { NoteDamage(std::move(error)); });
}

const DebugInfo::LineTable &DebugInfo::GetLines(llvm::DWARFUnit &unit) {
  if (auto known = m_lines.find(&unit); known != m_lines.end())
    return known->second;
  Expected<const LineTable *> parsed = ParseLines(unit);
  LineTable table = parsed && *parsed ? **parsed : LineTable();
  if (!parsed)
    NoteDamage(parsed.takeError());
  llvm::erase_if(table.Sequences, [&](const auto &sequence) {
    return IsDiscarded(sequence.LowPC, sequence.HighPC);
  });
  return m_lines.emplace(&unit, std::move(table)).first->second;
}

} // namespace ascend
