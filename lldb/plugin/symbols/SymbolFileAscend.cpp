#include "lldb/plugin/symbols/SymbolFileAscend.h"

#include "libascend/binary/LineHeader.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"

#include "Plugins/SymbolFile/DWARF/DWARFCompileUnit.h"
#include "Plugins/SymbolFile/DWARF/SymbolFileDWARF.h"
#include "lldb/Symbol/CompileUnit.h"
#include "lldb/Symbol/SymbolVendor.h"

using namespace lldb_private::plugin::dwarf;

namespace ascend::plugin {

llvm::StringRef GetSourceName(llvm::StringRef name) {
  if (name.ends_with('>') && !name.starts_with("operator"))
    name = name.take_front(name.find('<'));
  name.consume_back("_origin");
  return name;
}

namespace {

class SymbolFileAscend : public SymbolFileDWARF {
public:
  using SymbolFileDWARF::FindFunctions;
  using SymbolFileDWARF::SymbolFileDWARF;

  void FindFunctions(const Module::LookupInfo &lookup,
                     const CompilerDeclContext &scope, bool include_inlines,
                     SymbolContextList &found) override {
    std::scoped_lock lock(GetModuleMutex());
    SymbolFileDWARF::FindFunctions(lookup, scope, include_inlines, found);
    if (include_inlines)
      for (ConstString name : GetLongerNames().lookup(lookup.GetLookupName()))
        SymbolFileDWARF::FindFunctions({lookup, name}, scope, true, found);
  }

  bool ParseSupportFiles(CompileUnit &unit, SupportFileList &files) override {
    return CanParseLines(unit) &&
           SymbolFileDWARF::ParseSupportFiles(unit, files);
  }

  bool ParseLineTable(CompileUnit &unit) override {
    return CanParseLines(unit) && SymbolFileDWARF::ParseLineTable(unit);
  }

private:
  bool CanParseLines(CompileUnit &unit) {
    std::scoped_lock lock(GetModuleMutex());
    DWARFUnit *dwarf = GetDWARFCompileUnit(&unit);
    if (!dwarf)
      return false;
    Error error = CheckLineHeader(m_context.getOrLoadLineData().GetData(),
                                  dwarf->GetLineTableOffset());
    if (!error)
      return true;
    unit.GetModule()->ReportWarning("{0}, so its lines are left out",
                                    toString(std::move(error)));
    return false;
  }

  using Names = llvm::DenseMap<ConstString, std::set<ConstString>>;

  /// By source name.
  const Names &GetLongerNames() {
    if (m_longer_names)
      return *m_longer_names;
    m_longer_names.emplace();
    m_index->GetFunctions(RegularExpression("^"), [&](DWARFDIE entry) {
      // LLDB follows one link to a name, and an inlined method's takes two.
      if (DWARFDIE origin =
              entry.GetReferencedDIE(llvm::dwarf::DW_AT_abstract_origin))
        entry = origin;
      if (llvm::StringRef name = entry.GetName(); GetSourceName(name) != name)
        (*m_longer_names)[ConstString(GetSourceName(name))].emplace(name);
      return IterationAction::Continue;
    });
    return *m_longer_names;
  }

  std::optional<Names> m_longer_names;
};

/// LLDB's own DWARF reader would win any contest of symbol file plugins.
class Vendor : public SymbolVendor {
public:
  static SymbolVendor *Create(const lldb::ModuleSP &module, Stream *) {
    std::shared_ptr<KernelCode> code = ObjectFileAscend::GetCode(module);
    return code && code->GetImage().HasDebugInfo() ? new Vendor(module)
                                                   : nullptr;
  }

  explicit Vendor(const lldb::ModuleSP &module) : SymbolVendor(module) {
    m_sym_file_up = std::make_unique<SymbolFileAscend>(
        module->GetObjectFile()->shared_from_this(), nullptr);
    m_sym_file_up->InitializeObject();
  }
};

} // namespace

void RegisterSymbolFile() {
  PluginManager::RegisterPlugin("ascend", "Ascend debug information.",
                                Vendor::Create);
}

} // namespace ascend::plugin
