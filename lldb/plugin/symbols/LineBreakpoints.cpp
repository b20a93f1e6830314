#include "lldb/plugin/symbols/LineBreakpoints.h"

#include "lldb/Core/Disassembler.h"
#include "lldb/Core/SearchFilter.h"
#include "lldb/Symbol/CompileUnit.h"

namespace ascend::plugin {

static bool IsKernel(Module &module) {
  return module.GetArchitecture().GetCore() == ArchSpec::eCore_hiipu64;
}

static uint32_t GetFirstLine(const SymbolContextList &matches) {
  uint32_t first = UINT32_MAX;
  for (const SymbolContext &match : matches)
    first = std::min(first, match.line_entry.line);
  return first;
}

bool HasCloserLine(Target &target, SearchFilter &filter,
                   const SymbolContextList &matches, uint32_t line) {
  if (matches.IsEmpty() || GetFirstLine(matches) <= line)
    return false;
  const SymbolContext &match = *matches.begin();
  SourceLocationSpec wanted(FileSpec(match.line_entry.GetFile().GetFilename()),
                            line, std::nullopt, /*check_inlines=*/true);
  SymbolContextList rivals;
  for (const lldb::ModuleSP &other : target.GetImages().Modules())
    if (IsKernel(*other) != IsKernel(*match.module_sp) &&
        filter.ModulePasses(other))
      for (size_t i = 0; i < other->GetNumCompileUnits(); ++i)
        if (lldb::CompUnitSP unit = other->GetCompileUnitAtIndex(i))
          unit->ResolveSymbolContext(wanted, lldb::eSymbolContextEverything,
                                     rivals);
  return GetFirstLine(rivals) < GetFirstLine(matches);
}

static std::string GetFirstMnemonic(Target &target, const SymbolContext &code) {
  lldb::DisassemblerSP listing = Disassembler::DisassembleRange(
      code.module_sp->GetArchitecture(), nullptr, nullptr, nullptr, nullptr,
      target, AddressRange(code.line_entry.range.GetBaseAddress(), 4));
  lldb::InstructionSP first =
      listing ? listing->GetInstructionList().GetInstructionAtIndex(0)
              : nullptr;
  return first ? first->GetMnemonic(nullptr) : "";
}

/// Only there do variables move.
static bool IsOptimized(Block &block) {
  auto moves = [](Variable *variable) {
    return !variable->LocationExpressionList().IsAlwaysValidSingleExpr();
  };
  VariableList moving;
  return block.AppendVariables(true, true, false, moves, &moving);
}

bool IsCopy(Target &target, const SymbolContext &first,
            const SymbolContext &other) {
  return IsKernel(*first.module_sp) && first.block &&
         other.line_entry.is_start_of_statement &&
         other.line_entry.column == first.line_entry.column &&
         IsOptimized(*first.block) &&
         GetFirstMnemonic(target, other) == GetFirstMnemonic(target, first);
}

} // namespace ascend::plugin
