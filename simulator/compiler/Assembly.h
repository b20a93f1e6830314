// Native instructions, as the lowering steps write them into IR.
#pragma once

#include "libascend/isa/Native.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace ascend::cc {

inline llvm::CallInst *EmitAssembly(llvm::IRBuilder<> &builder,
                                    llvm::Type *result, const llvm::Twine &text,
                                    llvm::StringRef constraints,
                                    llvm::ArrayRef<llvm::Value *> inputs = {}) {
  llvm::SmallVector<llvm::Type *> types;
  for (llvm::Value *input : inputs)
    types.push_back(input->getType());
  return builder.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(result, types, false),
                           text.str(), constraints, /*hasSideEffects=*/true),
      inputs);
}

} // namespace ascend::cc
