#include "lldb/plugin/symbols/DebugEntries.h"

#include "libascend/chip/Names.h"

#include "Plugins/SymbolFile/DWARF/DWARFUnit.h"
#include "Plugins/SymbolFile/DWARF/SymbolFileDWARF.h"
#include "lldb/Symbol/Type.h"

using namespace lldb_private::plugin::dwarf;

namespace ascend::plugin {

static DWARFDIE GetEntry(Module *module, lldb::user_id_t id) {
  if (!module || module->GetArchitecture().GetCore() != ArchSpec::eCore_hiipu64)
    return {};
  SymbolFile *symbols = module->GetSymbolFile();
  auto *dwarf = llvm::dyn_cast_or_null<SymbolFileDWARF>(
      symbols ? symbols->GetBackingSymbolFile() : nullptr);
  return dwarf ? dwarf->GetDIE(id) : DWARFDIE();
}

std::optional<MemorySpace> GetAddressClassOf(Type &type) {
  DWARFDIE entry = GetEntry(type.GetModule().get(), type.GetID());
  return GetSpaceOfAddressClass(
      entry.GetAttributeValueAsUnsigned(llvm::dwarf::DW_AT_address_class, 0));
}

static uint64_t GetAttribute(Function &function, llvm::dwarf::Attribute name) {
  return GetEntry(function.CalculateSymbolContextModule().get(),
                  function.GetID())
      .GetAttributeValueAsUnsigned(name, 0);
}

bool FollowsCallingConvention(Function &function) {
  return GetAttribute(function, llvm::dwarf::DW_AT_calling_convention) !=
         llvm::dwarf::DW_CC_nocall;
}

static llvm::ArrayRef<uint8_t> GetBytes(const DWARFExpressionList &list,
                                        addr_t file_address) {
  // With no load address for the function, the list takes a file address.
  const DWARFExpression *expression =
      list.GetExpressionAtAddress(LLDB_INVALID_ADDRESS, file_address);
  DataExtractor data;
  if (expression)
    expression->GetExpressionData(data);
  return data.GetData();
}

bool IsOptimised(Function &function) {
  return GetAttribute(function, llvm::dwarf::DW_AT_call_all_calls);
}

std::optional<Location> ReadLocation(Variable &variable, addr_t file_address) {
  SymbolContext context;
  variable.CalculateSymbolContext(&context);
  DWARFUnit *unit = GetEntry(context.module_sp.get(), variable.GetID()).GetCU();
  Type *type = variable.GetType();
  Location location{GetBytes(variable.LocationExpressionList(), file_address)};
  if (!unit || !type || location.expression.empty())
    return std::nullopt;

  location.size =
      llvm::expectedToOptional(type->GetByteSize(nullptr)).value_or(0);
  if (context.function)
    location.frame_base =
        GetBytes(context.function->GetFrameBaseExpression(), file_address);
  location.get_address = [unit](uint64_t index) {
    return unit->ReadAddressFromDebugAddrSection(index);
  };
  location.get_type = [unit](uint64_t offset) -> Expected<IntegerType> {
    auto found = unit->GetDIEBitSizeAndSign(offset);
    if (!found)
      return found.takeError();
    return IntegerType{found->first, found->second};
  };
  return location;
}

} // namespace ascend::plugin
