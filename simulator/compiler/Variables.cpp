#include "simulator/compiler/Variables.h"

#include "simulator/compiler/AddressSpaces.h"
#include "simulator/compiler/Assembly.h"
#include "simulator/compiler/Entries.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace ascend::cc {
namespace {

/// Such a variable is linked at its offset from x4.
void MakePerCore(GlobalVariable &variable) {
  variable.setSection((".bss" + kPerCoreSection).str());
  // No location can say so in the vendor's dialect.
  variable.eraseMetadata(LLVMContext::MD_dbg);
  convertUsersOfConstantsToInstructions(&variable);
  for (Use *use : to_vector(make_pointer_range(variable.uses()))) {
    auto *user = dyn_cast<Instruction>(use->getUser());
    if (!user)
      continue;
    if (auto *phi = dyn_cast<PHINode>(user))
      user = phi->getIncomingBlock(*use)->getTerminator();
    IRBuilder<> builder(user);
    *use = EmitAssembly(builder, variable.getType(),
                        "lui $0, %hi($1); addi $0, $0, %lo($1); add $0, $0, x4",
                        "=r,s", &variable);
  }
}

Error LowerVariable(GlobalVariable &variable) {
  variable.setDSOLocal(true);
  if (variable.isDeclaration() || variable.getName().starts_with("llvm."))
    return Error::success();
  if (variable.getInitializer()->needsRelocation())
    return Fail("{0} holds an address, but a kernel is not relocated when it "
                "is loaded; compute the address in the kernel, and use no "
                "virtual functions",
                demangle(variable.getName()));
  bool is_block_local = variable.getSection() == ".block_local";
  if (is_block_local)
    variable.setSection("");
  if (variable.isConstant())
    return Error::success();
  if (variable.getInitializer()->isNullValue())
    MakePerCore(variable);
  else if (is_block_local)
    return Fail("{0} is __BLOCK_LOCAL__, so it can only start at zero; assign "
                "its value in the kernel",
                demangle(variable.getName()));
  return Error::success();
}

/// LLVM describes only variables that have a symbol, so an empty one stays, and
/// the location multiplies its address by 0.
void DescribeUbVariable(GlobalVariable &variable, uint64_t offset) {
  SmallVector<DIGlobalVariableExpression *> descriptions;
  variable.getDebugInfo(descriptions);
  LLVMContext &context = variable.getContext();
  for (DIGlobalVariableExpression *description : descriptions) {
    Constant *nothing = ConstantInt::getFalse(context);
    auto *symbol =
        new GlobalVariable(*variable.getParent(), nothing->getType(), true,
                           GlobalValue::InternalLinkage, nothing, "ub");
    symbol->setSection(".rodata.ub");
    using namespace dwarf;
    symbol->addDebugInfo(DIGlobalVariableExpression::get(
        context, description->getVariable(),
        DIExpression::get(context,
                          {DW_OP_lit0, DW_OP_mul, DW_OP_plus_uconst, offset,
                           DW_OP_constu, GetAddressClass(MemorySpace::UB),
                           DW_OP_swap, DW_OP_xderef})));
    appendToCompilerUsed(*variable.getParent(), symbol);
  }
}

} // namespace

Error PlaceUbVariables(Unit &unit, uint32_t ub_size) {
  std::vector<GlobalVariable *> variables;
  for (bool is_extern : {false, true})
    for (GlobalVariable &variable : unit.module->globals())
      if (variable.getSection() == kUbSection &&
          variable.isDeclaration() == is_extern)
        variables.push_back(&variable);

  // Kernels never share UB, so variables that no one kernel reaches may
  // overlap.
  struct Layout {
    SetVector<const GlobalObject *> reached;
    uint64_t end = 0;
  };
  std::vector<Layout> layouts;
  for (const Kernel &kernel : unit.kernels)
    layouts.push_back({FindReachable(*kernel.function)});
  for (GlobalVariable *variable : variables) {
    auto users = make_filter_range(layouts, [&](const Layout &layout) {
      return layout.reached.contains(variable);
    });
    uint64_t offset = 0;
    for (const Layout &layout : users)
      offset = std::max(offset, alignTo(layout.end, 32));
    if (!variable->isDeclaration()) {
      uint64_t end = offset + unit.module->getDataLayout().getTypeAllocSize(
                                  variable->getValueType());
      if (end > ub_size)
        return Fail("{0} does not fit the {1} bytes of UB",
                    demangle(variable->getName()), ub_size);
      for (Layout &layout : users)
        layout.end = end;
    }
    DescribeUbVariable(*variable, offset);
    variable->replaceAllUsesWith(ConstantExpr::getIntToPtr(
        ConstantInt::get(*unit.context, APInt(64, native::kUbWindow + offset)),
        variable->getType()));
    variable->eraseFromParent();
  }
  return Error::success();
}

void KeepDescribedTables(Module &module) {
  SmallVector<GlobalValue *> tables;
  for (GlobalVariable &variable : module.globals())
    if (variable.isConstant() && variable.hasInitializer() &&
        !variable.hasPrivateLinkage() && variable.getValueType()->isArrayTy() &&
        variable.hasMetadata(LLVMContext::MD_dbg) &&
        !variable.getInitializer()->needsRelocation())
      tables.push_back(&variable);
  appendToUsed(module, tables);
}

Error LowerVariables(Module &module) {
  for (GlobalVariable &variable : module.globals())
    if (Error error = LowerVariable(variable))
      return error;
  return Error::success();
}

} // namespace ascend::cc
