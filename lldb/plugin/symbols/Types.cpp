#include "lldb/plugin/symbols/Types.h"

#include "libascend/binary/SymbolNames.h"
#include "libascend/chip/Names.h"
#include "lldb/plugin/symbols/DebugEntries.h"

#include "Plugins/ExpressionParser/Clang/ClangUtil.h"
#include "Plugins/TypeSystem/Clang/TypeSystemClang.h"

namespace ascend::plugin {

bool IsDeviceType(const CompilerType &type) {
  auto types = type.GetTypeSystem<TypeSystemClang>();
  return types && llvm::Triple(types->GetTargetTriple()).isSPIR();
}

std::optional<MemorySpace> GetSpaceOfType(const CompilerType &type) {
  clang::QualType clang_type = ClangUtil::GetQualType(type);
  if (clang_type.isNull() ||
      !clang::isTargetAddressSpace(clang_type.getAddressSpace()))
    return std::nullopt;
  return GetSpaceOfAddressClass(
      clang::toTargetAddressSpace(clang_type.getAddressSpace()));
}

CompilerType WithSpace(const CompilerType &type, MemorySpace space) {
  auto types = type.GetTypeSystem<TypeSystemClang>();
  if (!types || space == MemorySpace::Stack || GetSpaceOfType(type))
    return type;
  return types->GetType(types->getASTContext().getAddrSpaceQualType(
      ClangUtil::GetQualType(type),
      clang::getLangASFromTargetAS(GetAddressClass(space))));
}

std::optional<MemorySpace> GetSpaceOfPointee(const CompilerType &pointer) {
  return GetSpaceOfType(pointer.GetPointeeType());
}

void ApplyAddressClass(Type &type, CompilerType &compiler_type) {
  if (!compiler_type.IsPointerOrReferenceType() || type.IsTypedef())
    return;
  std::optional<MemorySpace> space = GetAddressClassOf(type);
  if (!space || compiler_type.IsFunctionPointerType())
    return;

  if (*space == MemorySpace::Stack) {
    // Only for show, and so mere sugar.
    std::string name = compiler_type.GetTypeName().GetString();
    compiler_type = compiler_type.CreateTypedef(
        (name + GetQualifier(*space)).str().c_str(), {}, 0);
    return;
  }
  CompilerType target = WithSpace(compiler_type.GetPointeeType(), *space);
  bool is_rvalue = false;
  if (!compiler_type.IsReferenceType(nullptr, &is_rvalue))
    compiler_type = target.GetPointerType();
  else if (is_rvalue)
    compiler_type = target.GetRValueReferenceType();
  else
    compiler_type = target.GetLValueReferenceType();
}

/// Just past the `*` or `&` that points to the type at which `from` stands.
static size_t FindPointerEnd(llvm::StringRef name, size_t from) {
  for (unsigned depth = 0; from < name.size(); ++from) {
    char letter = name[from];
    if (letter == '<')
      ++depth;
    else if (depth)
      depth -= letter == '>';
    else if (letter == '*' || letter == '&')
      return from + (name.substr(from).starts_with("&&") ? 2 : 1);
    else if (letter == '>' || letter == ',' || letter == ')')
      break;
  }
  return std::string::npos;
}

std::string SpellAddressSpaces(std::string name) {
  constexpr llvm::StringLiteral kOpening = "__attribute__((address_space(";
  for (size_t at = 0; (at = name.find(kOpening, at)) != std::string::npos;) {
    llvm::StringRef rest = llvm::StringRef(name).substr(at + kOpening.size());
    unsigned number = 0;
    rest.consumeInteger(10, number);
    std::optional<MemorySpace> space = GetSpaceOfAddressClass(number);
    if (!space || !rest.consume_front(")))")) {
      ++at;
      continue;
    }
    rest.consume_front(" ");
    name.erase(at, name.size() - rest.size() - at);
    if (size_t end = FindPointerEnd(name, at); end != std::string::npos) {
      bool needs_blank = end < name.size() && llvm::isAlpha(name[end]);
      name.insert(end, GetQualifier(*space).str() + (needs_blank ? " " : ""));
    }
  }
  return name;
}

std::string GetQualifierMacros() {
  std::string macros;
  for (MemorySpace space :
       {MemorySpace::GM, MemorySpace::UB, MemorySpace::L1, MemorySpace::L0A,
        MemorySpace::L0B, MemorySpace::L0C, MemorySpace::FB})
    macros += llvm::formatv("#define {0} __attribute__((address_space({1})))\n",
                            GetQualifier(space), GetAddressClass(space));
  return macros;
}

ConstString GetStandardMangling(ConstString mangled) {
  llvm::StringRef name = mangled;
  if (!name.contains("_mix_ai") && !name.contains("U3AS"))
    return mangled;
  return ConstString(ToStandardMangling(name));
}

} // namespace ascend::plugin
