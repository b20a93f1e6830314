#include "simulator/compiler/Backend.h"

#include "simulator/compiler/Assignments.h"
#include "simulator/compiler/Registers.h"
#include "simulator/compiler/TrueLocations.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCDwarf.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace ascend::cc {
namespace {

TargetMachine *CreateMachine(const Triple &triple, StringRef features,
                             const TargetOptions &options, Reloc::Model model,
                             CodeModel::Model reach, unsigned optimization) {
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    reportFatalUsageError(Twine(problem));
  return target->createTargetMachine(triple, "", features, options, model,
                                     reach,
                                     *CodeGenOpt::getLevel(optimization));
}

/// LLVM only warns of a frame that is larger than the stack.
struct Complaints : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &complaint) override {
    HasErrors |= complaint.getKind() == DK_StackSize;
    if (complaint.getSeverity() <= DS_Warning) {
      DiagnosticPrinterRawOStream printer(errs());
      complaint.print(printer);
      errs() << (complaint.getKind() == DK_StackSize
                     ? "; keep large arrays in UB\n"
                     : "\n");
    }
    return true;
  }
};

/// `minsize` only serves to mark the headers' helpers.
void UnmarkHelpers(Module &module) {
  for (Function &function : module) {
    function.removeFnAttr(Attribute::MinSize);
    function.removeFnAttr(Attribute::OptimizeForSize);
  }
}

void UseCoreDwarfNumbers(const MCRegisterInfo &registers) {
  // The table is the same for every module, and LLVM does not copy it.
  static const auto table = [&] {
    std::vector<MCRegisterInfo::DwarfLLVMRegPair> pairs;
    for (unsigned id = 1; id < registers.getNumRegs(); ++id)
      if (uint64_t number = registers.getDwarfRegNum(id, false); number < 32)
        pairs.push_back({id, GetDwarfNumber(number)});
    return pairs;
  }();
  for (bool for_unwinding : {false, true})
    const_cast<MCRegisterInfo &>(registers).mapLLVMRegsToDwarfRegs(
        table.data(), table.size(), for_unwinding);
}

void UseCoreDwarfNumbers(const TargetMachine &machine, const Module &module) {
  UseCoreDwarfNumbers(*machine.getMCRegisterInfo());
  for (const Function &function : module)
    UseCoreDwarfNumbers(*machine.getSubtargetImpl(function)->getRegisterInfo());
  constexpr unsigned kStackPointer = 2;
  const_cast<std::vector<MCCFIInstruction> &>(
      machine.getMCAsmInfo()->getInitialFrameState()) = {
      MCCFIInstruction::cfiDefCfa(nullptr, GetDwarfNumber(kStackPointer), 0)};
}

} // namespace

void InitializeBackends() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTarget();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmPrinter();
  LLVMInitializeRISCVAsmParser();
  RequireTrueLocations();
}

Backend::Backend(TargetMachine *machine, unsigned optimization)
    : m_machine(machine), m_optimization(optimization) {}
Backend::Backend(Backend &&) = default;
Backend::~Backend() = default;

Backend Backend::ForHost(unsigned optimization) {
  TargetOptions options;
  options.UseInitArray = true;
  return {CreateMachine(Triple(sys::getDefaultTargetTriple()), "", options,
                        Reloc::PIC_, CodeModel::Small, optimization),
          optimization};
}

Backend Backend::ForCore(unsigned optimization) {
  TargetOptions options;
  options.MCOptions.ABIName = "lp64";
  options.MCOptions.DwarfVersion = 5;
  options.ForceDwarfFrameSection = true;
  // The medium model addresses everything relative to the PC. Level 0 would
  // spill every value at every branch, so there `optnone` keeps the code plain.
  TargetMachine *machine = CreateMachine(
      Triple("riscv64-unknown-linux-gnu"), "+m,+zfinx,+zdinx,+zhinx", options,
      Reloc::Static, CodeModel::Medium, std::max(optimization, 1U));
  // Entry values need call sites, which real kernels do not describe.
  machine->setSupportsDebugEntryValues(false);
  return {machine, optimization};
}

bool Backend::IsForCore() const {
  return m_machine->getRelocationModel() == Reloc::Static;
}

// The C interface spares us PassBuilder.h, LLVM's heaviest header.
void Backend::Optimize(Module &module) {
  auto *machine = reinterpret_cast<LLVMTargetMachineRef>(m_machine.get());
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, true);
  auto run = [&](const std::string &passes) {
    cantFail(
        unwrap(LLVMRunPasses(wrap(&module), passes.c_str(), machine, options)));
  };
  if (m_optimization) {
    UnmarkHelpers(module);
    if (IsForCore()) {
      // A variable that a lambda or a method reaches leaves the stack only
      // once that is inlined.
      run("always-inline,function(sroa),cgscc(inline,function(sroa))");
      ProtectVariables(module);
    }
    run("default<O2>,globaldce");
    if (IsForCore())
      RestoreAssignments(module);
  } else {
    // Our headers' own helpers are optimised at -O0 too, or they would make
    // kernels slow and their frames large.
    for (Function &function : module)
      if (!function.hasMinSize() && !function.isDeclaration())
        function.addFnAttr(Attribute::OptimizeNone);
    run("function(sroa,instsimplify,simplifycfg),default<O0>,globaldce,"
        "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)");
    UnmarkHelpers(module);
  }
  LLVMDisposePassBuilderOptions(options);
}

Expected<std::string> Backend::Emit(Module &module) {
  if (IsForCore())
    UseCoreDwarfNumbers(*m_machine, module);
  module.getContext().setDiagnosticHandler(std::make_unique<Complaints>());
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  m_machine->addPassesToEmitFile(passes, stream, nullptr,
                                 CodeGenFileType::ObjectFile);
  passes.run(module);
  if (module.getContext().getDiagHandlerPtr()->HasErrors)
    return Fail("cannot generate code for {0}", module.getName());
  return std::string(object);
}

} // namespace ascend::cc
