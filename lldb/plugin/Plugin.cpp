// The plugin's entry point, and its answers to the hooks in lldb/patches.

#include "lldb/plugin/commands/Commands.h"
#include "lldb/plugin/core/ProcessAscendCore.h"
#include "lldb/plugin/live/LaunchBreakpoint.h"
#include "lldb/plugin/live/ProcessAscend.h"
#include "lldb/plugin/symbols/DisassemblerAscend.h"
#include "lldb/plugin/symbols/FrameNames.h"
#include "lldb/plugin/symbols/LineBreakpoints.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/symbols/SymbolFileAscend.h"
#include "lldb/plugin/symbols/Types.h"
#include "lldb/plugin/target/Expressions.h"
#include "lldb/plugin/target/KernelModules.h"
#include "lldb/plugin/target/Stops.h"
#include "lldb/plugin/target/Values.h"
#include "lldb/plugin/tensor/Subscripts.h"

namespace ascend::plugin {
namespace {

class Ascend : public Accelerator {
  bool OwnsExpressions(Process &process) override {
    return GetExpressionThread(&process) != nullptr;
  }
  addr_t QualifyPointer(ValueObject &pointer, addr_t address) override {
    return plugin::QualifyPointer(pointer, address);
  }
  addr_t QualifyAccess(IRMemoryMap &map, addr_t address,
                       unsigned address_space) override {
    return plugin::QualifyAccess(map, address, address_space);
  }
  addr_t GetGenericPointer(IRMemoryMap &map, addr_t address) override {
    return plugin::GetGenericPointer(map, address);
  }
  Error Unqualify(Process *process, addr_t &address,
                  CompilerType &pointee) override {
    return plugin::Unqualify(process, address, pointee);
  }
  void LocateResult(IRMemoryMap &map, addr_t &address,
                    CompilerType &type) override {
    plugin::LocateResult(map, address, type);
  }
  std::optional<Expected<Value>>
  LocateVariable(Variable &variable, ExecutionContext &context) override {
    return plugin::LocateVariable(variable, context);
  }

  void AdjustType(Type &type, CompilerType &compiler_type) override {
    ApplyAddressClass(type, compiler_type);
  }
  std::string SpellTypeName(std::string name) override {
    return SpellAddressSpaces(std::move(name));
  }
  ConstString GetStandardMangling(ConstString mangled) override {
    return plugin::GetStandardMangling(mangled);
  }
  bool NamesFunction(const SymbolContext &code) override {
    return code.function && ObjectFileAscend::GetCode(code.module_sp);
  }
  void NameFunction(const SymbolContext &code, const ExecutionContext *context,
                    Stream &stream) override {
    PrintFrameName(code, context, stream);
  }
  void RewriteExpression(ExecutionContext &context, std::string &text,
                         std::string &prefix) override {
    if (ThreadAscend *core = ThreadAscend::Of(context.GetThreadPtr())) {
      RewriteQualifiers(text, prefix);
      if (core->GetViewpoint().thread)
        AddSimtBuiltins(context, text, prefix);
    }
    RewriteSubscripts(context, text);
  }

  bool HasCloserLine(Target &target, SearchFilter &filter,
                     const SymbolContextList &matches, uint32_t line) override {
    return plugin::HasCloserLine(target, filter, matches, line);
  }
  bool IsCopy(Target &target, const SymbolContext &first,
              const SymbolContext &other) override {
    return plugin::IsCopy(target, first, other);
  }

  void ModulesDidLoad(Target &target, ModuleList &modules) override {
    AddEmbeddedKernels(target, modules);
  }
  void DescribeStop(Thread &thread, Stream &stream) override {
    if (DeviceProcess *process = DeviceProcess::Of(thread.GetProcess().get()))
      stream << process->TakeNotice();
    if (ThreadAscend *core = ThreadAscend::Of(&thread))
      stream << plugin::DescribeStop(*core);
    else if (std::optional<PendingLaunch> launch = PendingLaunch::Of(thread))
      Describe(*launch, thread, stream);
  }
  void DidRunCommand(CommandInterpreter &interpreter,
                     CommandReturnObject &result) override {
    // The program may have ended, and then it is in no execution context.
    lldb::TargetSP target = interpreter.GetDebugger().GetSelectedTarget();
    if (DeviceProcess *process =
            target ? DeviceProcess::Of(target->GetProcessSP().get()) : nullptr)
      process->DidRunCommand(result);
  }
};

void InitializeDebugger(Debugger &debugger) {
  debugger.SetPrompt(llvm::StringRef("(msdebug) "));
  AddCommands(debugger.GetCommandInterpreter());
}

} // namespace
} // namespace ascend::plugin

extern "C" bool LLDBPluginInitialize() {
  using namespace ascend::plugin;
  Accelerator::Install(*new Ascend);
  ObjectFileAscend::Initialize();
  RegisterSymbolFile();
  RegisterDisassemblers();
  ProcessAscendCore::Initialize();
  ProcessAscend::Initialize(InitializeDebugger);
  return true;
}
