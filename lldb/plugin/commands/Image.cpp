// `target create` and `image add`, for files that hold kernels.
#include "libascend/binary/Container.h"
#include "lldb/plugin/commands/Commands.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/target/KernelModules.h"

#include "lldb/Core/ModuleSpec.h"
#include "lldb/Host/FileSystem.h"
#include "llvm/Support/FileSystem.h"

namespace ascend::plugin {

static FileSpec Resolve(llvm::StringRef word) {
  FileSpec file(word);
  FileSystem::Instance().Resolve(file);
  return file;
}

static bool Passes(llvm::StringRef word,
                   bool (*test)(llvm::ArrayRef<uint8_t>)) {
  std::string path = Resolve(word).GetPath();
  if (!llvm::sys::fs::is_regular_file(path))
    return false;
  auto file = llvm::expectedToOptional(SharedBytes::Open(path));
  return file && test(file->bytes);
}

static bool HoldsKernels(llvm::StringRef word) {
  return Passes(word, MayBeKernelFile) || Passes(word, HoldsDeviceCode);
}

static Error Create(Invocation &invocation,
                    llvm::function_ref<void()> original) {
  // LLDB would say no more than that the file is not valid.
  if (Passes(invocation.arguments[0], MayBeKernelFile))
    if (Error error =
            ReadDeviceImages(Resolve(invocation.arguments[0]).GetPath())
                .takeError())
      return error;
  original();
  // So that breakpoints resolve before the launch, which reports a bad file.
  lldb::TargetSP target =
      invocation.interpreter.GetDebugger().GetSelectedTarget();
  if (const char *path = std::getenv("LAUNCH_KERNEL_PATH"); path && target)
    consumeError(AddKernelFile(*target, path));
  return Error::success();
}

static bool IsHostCodeOf(Target &target, const FileSpec &file) {
  ModuleSpecList specs;
  ModuleSpec found;
  ObjectFile::GetModuleSpecifications(file, 0, 0, specs);
  return specs.FindMatchingModuleSpec(
             ModuleSpec(file, target.GetArchitecture()), found) &&
         found.GetArchitecture().GetCore() != ArchSpec::eCore_hiipu64;
}

/// LLDB would take only what is of the target's architecture.
static Error Add(Invocation &invocation, llvm::function_ref<void()> original) {
  Target &target = invocation.context.GetTargetRef();
  for (const std::string &word : std::exchange(invocation.arguments, {})) {
    FileSpec file = Resolve(word);
    bool holds_kernels = HoldsKernels(word);
    if (!holds_kernels || IsHostCodeOf(target, file))
      invocation.arguments.push_back(word);
    if (holds_kernels)
      if (Error error = AddKernelFile(target, file.GetPath()))
        return error;
  }
  if (!invocation.arguments.empty())
    original();
  return Error::success();
}

void AddImageCommands(CommandInterpreter &interpreter) {
  ExtendCommand(
      interpreter,
      {"target create",
       "The file may also be a kernel object, or a library, archive "
       "or operator package with kernels in it.\n",
       {},
       [](Invocation &invocation) { return invocation.arguments.size() == 1; },
       Create});
  ExtendCommand(interpreter,
                {"target modules add",
                 "Every kernel in the file becomes a module, whatever host the "
                 "file was built for.\n",
                 {},
                 [](Invocation &invocation) {
                   return invocation.context.HasTargetScope() &&
                          llvm::any_of(invocation.arguments, HoldsKernels);
                 },
                 Add});
}

} // namespace ascend::plugin
