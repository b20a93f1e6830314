#include "lldb/plugin/target/KernelModules.h"

#include "libascend/binary/Container.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/target/DeviceProcess.h"

#include <atomic>

namespace ascend::plugin {

/// msDebug's name for an image with no file of its own.
static std::string MakeName() {
  static std::atomic<unsigned> count;
  return llvm::formatv("device_debugdata_{0}", count++);
}

static lldb::ModuleSP FindKernelModule(
    Target &target,
    llvm::function_ref<bool(const lldb::ModuleSP &, KernelCode &)> matches) {
  for (const lldb::ModuleSP &module : target.GetImages().Modules())
    if (auto code = ObjectFileAscend::GetCode(module);
        code && matches(module, *code))
      return module;
  return nullptr;
}

static bool IsSame(const KernelCode &code, const DeviceImage &image) {
  return code.GetImage().GetBytes() == image.GetBytes();
}

static Error AddImages(Target &target, const SharedBytes &file,
                       llvm::StringRef path, bool only_with_debug_info) {
  Expected<std::vector<DeviceImage>> images = ReadDeviceImages(file, path);
  if (!images)
    return images.takeError();
  // A library may hold thousands, so only those of one size are compared.
  std::map<size_t, std::vector<lldb::ModuleSP>> by_size;
  for (const lldb::ModuleSP &module : target.GetImages().Modules())
    if (auto code = ObjectFileAscend::GetCode(module))
      by_size[code->GetImage().GetBytes().size()].push_back(module);

  for (const DeviceImage &image : *images) {
    if (only_with_debug_info && !image.HasDebugInfo())
      continue;
    std::vector<lldb::ModuleSP> &alike = by_size[image.GetBytes().size()];
    auto known = llvm::find_if(alike, [&](const lldb::ModuleSP &module) {
      return IsSame(*ObjectFileAscend::GetCode(module), image);
    });
    if (known != alike.end()) {
      if (DeviceProcess *process =
              DeviceProcess::Of(target.GetProcessSP().get()))
        process->DidAddImage(*known);
      continue;
    }
    bool is_whole_file = image.GetBytes().size() == file.bytes.size();
    Expected<lldb::ModuleSP> module = ObjectFileAscend::CreateModule(
        image.Detach(), is_whole_file ? path.str() : MakeName());
    if (!module)
      return module.takeError();
    alike.push_back(*module);
    target.GetImages().Append(*module);
  }
  return Error::success();
}

Error AddKernelFile(Target &target, llvm::StringRef path) {
  Expected<SharedBytes> file = SharedBytes::Open(path);
  return file ? AddImages(target, *file, path, false) : file.takeError();
}

void AddEmbeddedKernels(Target &target, const ModuleList &modules) {
  DeviceProcess *process = DeviceProcess::Of(target.GetProcessSP().get());
  for (const lldb::ModuleSP &module : modules.ModulesNoLocking()) {
    std::shared_ptr<KernelCode> code = ObjectFileAscend::GetCode(module);
    if (code && process)
      process->DidAddImage(module);
    // An archive's or a package's module is just the first of its images.
    std::string path = module->GetFileSpec().GetPath();
    if (code && !code->GetImage().GetName().starts_with(path + '('))
      continue;
    auto file = llvm::expectedToOptional(SharedBytes::Open(path));
    if (!file || !(code || HoldsDeviceCode(file->bytes)))
      continue;
    // A framework's libraries hold thousands, of no use until one is loaded.
    bool is_library = !code && module != target.GetImages().GetModuleAtIndex(0);
    if (Error error = AddImages(target, *file, path, is_library))
      module->ReportWarning("{0}", toString(std::move(error)));
  }
}

Expected<lldb::ModuleSP> GetModuleToLoad(Target &target,
                                         const DeviceImage &image,
                                         llvm::StringRef path) {
  DeviceProcess *process = DeviceProcess::Of(target.GetProcessSP().get());
  // Only an image without debug information is ever stood in for: two builds
  // with the same instructions may still differ in their lines.
  auto describes = [&](const lldb::ModuleSP &, KernelCode &code) {
    return code.GetImage().HasDebugInfo() && code.IsBuildOf(image);
  };
  lldb::ModuleSP twin =
      image.HasDebugInfo() ? nullptr : FindKernelModule(target, describes);
  const DeviceImage &wanted =
      twin ? ObjectFileAscend::GetCode(twin)->GetImage() : image;
  llvm::DenseSet<Module *> loaded;
  for (const Load &load : process->GetLoads())
    loaded.insert(load.module.get());
  if (lldb::ModuleSP module = FindKernelModule(
          target, [&](const lldb::ModuleSP &module, KernelCode &code) {
            return !loaded.contains(module.get()) && IsSame(code, wanted);
          }))
    return module;
  return ObjectFileAscend::CreateModule(wanted,
                                        path.empty() ? MakeName() : path.str());
}

} // namespace ascend::plugin
