#include "lldb/plugin/target/Expressions.h"

#include "libascend/chip/Names.h"
#include "lldb/plugin/symbols/Types.h"
#include "lldb/plugin/target/ThreadAscend.h"
#include "lldb/plugin/target/Values.h"

#include "Plugins/ExpressionParser/Clang/ClangUtil.h"
#include "lldb/Expression/IRMemoryMap.h"
#include "llvm/Support/Regex.h"

namespace ascend::plugin {

std::shared_ptr<ThreadAscend> GetExpressionThread(Process *process) {
  if (!DeviceProcess::Of(process))
    return nullptr;
  return std::dynamic_pointer_cast<ThreadAscend>(
      process->GetThreadList().GetExpressionExecutionThread());
}

static lldb::ProcessSP GetProcess(IRMemoryMap &map) {
  ExecutionContextScope *scope = map.GetBestExecutionContextScope();
  return scope ? scope->CalculateProcess() : nullptr;
}

static addr_t Qualify(IRMemoryMap &map, addr_t address,
                      std::optional<MemorySpace> space) {
  lldb::ProcessSP owner = GetProcess(map);
  DeviceProcess *process = DeviceProcess::Of(owner.get());
  std::shared_ptr<ThreadAscend> thread = GetExpressionThread(owner.get());
  size_t size = 0;
  bool is_scratch = map.GetAllocSize(address, size);
  if (!process || (!thread && !space) || is_scratch ||
      Accelerator::IsQualified(address))
    return address;
  return process->GetAddresses().Qualify(
      process->GetPlace(thread.get(), space.value_or(MemorySpace::Stack)),
      address);
}

addr_t QualifyAccess(IRMemoryMap &map, addr_t address, unsigned address_space) {
  return Qualify(map, address, GetSpaceOfAddressClass(address_space));
}

addr_t GetGenericPointer(IRMemoryMap &map, addr_t address) {
  if (!Accelerator::IsQualified(address))
    return address;
  lldb::ProcessSP process = GetProcess(map);
  std::shared_ptr<ThreadAscend> thread = GetExpressionThread(process.get());
  if (!thread)
    return address;
  std::optional<Place> place = llvm::expectedToOptional(
      DeviceProcess::Of(process.get())->GetAddresses().Resolve(address));
  bool is_generic =
      place && place->view == thread->GetViewpoint() &&
      (place->space == MemorySpace::Stack || place->space == MemorySpace::GM);
  return is_generic ? Accelerator::GetPlainAddress(address) : address;
}

void RewriteQualifiers(std::string &text, std::string &prefix) {
  // Types print as `half *__gm__`, where C++ wants `half __gm__ *`.
  static const llvm::Regex trailing(
      "([*&]) *(__(gm|ubuf|cbuf|ca|cb|cc|fbuf|stack)__)");
  for (size_t left = llvm::count(text, '*'); left && trailing.match(text);
       --left)
    text = trailing.sub(" \\2 \\1", text);
  prefix += GetQualifierMacros() +
            "#define __stack__\n"
            "typedef __fp16 half;\ntypedef __bf16 bfloat16_t;\n";
}

/// From registers, as a breakpoint's condition is compiled only once.
void AddSimtBuiltins(const ExecutionContext &context, llvm::StringRef text,
                     std::string &prefix) {
  constexpr const char *kNoGrid =
      R"x(_Pragma("GCC error \"the device does not tell the grid's shape; $block is the block's linear number\""))x";
  prefix += "struct __dim3 { unsigned x, y, z; };\n";
  for (const auto &[name, members] :
       {std::pair<std::string, const char *>("blockDim",
                                             "$dim_x, $dim_y, $dim_z"),
        {"threadIdx", "$thread % $dim_x, $thread / $dim_x % $dim_y, $thread / "
                      "$dim_x / $dim_y"},
        {"blockIdx", kNoGrid},
        {"gridDim", kNoGrid}})
    // A macro would hide the program's own member or variable.
    if (text.contains(name) &&
        !llvm::Regex("(\\.|->|::) *" + name + "($|[^[:alnum:]_])")
             .match(text) &&
        !FindVariable(context, name))
      prefix += "#define " + name + " __dim3{" + members + "}\n";
}

/// LLDB cannot see through the attribute that a cast leaves in a type.
static bool HasAttribute(const clang::Type &type) {
  const clang::Type *inner = type.isArrayType()
                                 ? type.getArrayElementTypeNoTypeQual()
                                 : type.getPointeeType().getTypePtrOrNull();
  return type.getAs<clang::AttributedType>() || (inner && HasAttribute(*inner));
}

void LocateResult(IRMemoryMap &map, addr_t &address, CompilerType &type) {
  if (HasAttribute(*ClangUtil::GetQualType(type)))
    type = type.GetCanonicalType();
  size_t size = 0;
  if (!map.GetAllocSize(address, size)) {
    address = Qualify(map, address, GetSpaceOfType(type));
    return;
  }
  Status status;
  addr_t pointer = 0;
  CompilerType pointee;
  if (!type.IsPointerType(&pointee))
    return;
  map.ReadPointerFromMemory(&pointer, address, status);
  lldb::ProcessSP process = GetProcess(map);
  // It leads to the debugger's own copy of a variable.
  if (GetExpressionThread(process.get()) &&
      (map.GetAllocSize(pointer, size) ||
       AddressTable::IsInFragments(pointer))) {
    address = AddressTable::GetNowhere();
    return;
  }
  // A pointer that was cast to a generic one gets its address space back.
  if (!Accelerator::IsQualified(pointer) ||
      llvm::errorToBool(Unqualify(process.get(), pointer, pointee)))
    return;
  map.WritePointerToMemory(address, pointer, status);
  type = pointee.GetPointerType();
}

} // namespace ascend::plugin
