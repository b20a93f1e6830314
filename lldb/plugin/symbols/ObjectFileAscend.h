#pragma once

#include "libascend/unwind/ValueFlow.h"
#include "lldb/plugin/Lldb.h"

#include "Plugins/ObjectFile/ELF/ObjectFileELF.h"

namespace ascend::plugin {

/// Whether a file is a device ELF, an archive or a package, or is an ELF file
/// too damaged to tell whether it embeds kernels.
bool MayBeKernelFile(llvm::ArrayRef<uint8_t> file);

/// A device image as LLDB's ELF reader likes it: linked, and with clean
/// symbols.
class ObjectFileAscend : public ObjectFileELF {
public:
  static void Initialize();

  /// A module of its own for an image that may have no file of its own.
  static Expected<lldb::ModuleSP> CreateModule(const DeviceImage &image,
                                               llvm::StringRef path);
  /// Null unless the module is a device image.
  static std::shared_ptr<KernelCode> GetCode(const lldb::ModuleSP &module);

  /// Of a function of a device image. It lives as long as the module.
  static const ValueFlow &GetFlow(Module &module,
                                  const DeviceFunction &function);

  ObjectFileAscend(const lldb::ModuleSP &module,
                   std::shared_ptr<KernelCode> code, const FileSpec &file);

  llvm::StringRef GetPluginName() override { return "ascend"; }
  /// Never the target's executable, whatever the header says.
  Type CalculateType() override { return eTypeSharedLibrary; }
  /// With no operating system, or Clang would have no target for its types.
  ArchSpec GetArchitecture() override;
  void ParseSymtab(Symtab &symtab) override;
  bool SetLoadAddress(Target &target, addr_t value, bool is_offset) override;

private:
  std::shared_ptr<KernelCode> m_code;
  std::map<const DeviceFunction *, ValueFlow> m_flows;
};

} // namespace ascend::plugin
