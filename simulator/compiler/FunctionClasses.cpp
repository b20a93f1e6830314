#include "simulator/compiler/FunctionClasses.h"

#include "simulator/compiler/DeviceElf.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace ascend::cc {
namespace {

/// Fortran's flags are free to borrow, and take no room in `.debug_info`.
struct Mark {
  DISubprogram::DISPFlags flag;
  dwarf::Attribute attribute;
};
constexpr Mark kMarks[] = {
    {DISubprogram::SPFlagPure, dwarf::DW_AT_pure},
    {DISubprogram::SPFlagElemental, dwarf::DW_AT_elemental},
    {DISubprogram::SPFlagRecursive, dwarf::DW_AT_recursive},
};
constexpr unsigned kFunctionClassAttribute = 0x8d;
/// By the number that the marks spell: any function, a kernel, then each
/// VectorRole.
constexpr unsigned kFunctionClasses[] = {0x4, 0x6, 0x44, 0x84, 0x104, 0x204};

/// A node's flags are fixed, so this makes a new node.
DISubprogram *CopyWithMarks(const DISubprogram &old, unsigned number) {
  DISubprogram::DISPFlags flags = old.getSPFlags();
  for (auto [bit, mark] : enumerate(kMarks))
    if (number >> bit & 1)
      flags |= mark.flag;
  return DISubprogram::getDistinct(
      old.getContext(), old.getScope(), old.getName(), old.getLinkageName(),
      old.getFile(), old.getLine(), old.getType(), old.getScopeLine(), nullptr,
      0, 0, old.getFlags(), flags, old.getUnit(), old.getTemplateParams(),
      nullptr, old.getRetainedNodes());
}

std::string ReplaceMarks(StringRef abbreviations) {
  DataExtractor data(abbreviations, /*IsLittleEndian=*/true, 8);
  uint64_t offset = 0;
  std::string result;
  raw_string_ostream out(result);
  auto copy = [&] {
    uint64_t value = data.getULEB128(&offset);
    encodeULEB128(value, out);
    return value;
  };
  while (/*code*/ copy()) {
    bool is_function = copy() == dwarf::DW_TAG_subprogram;
    copy(); // Whether it has children.
    unsigned number = 0;
    while (uint64_t attribute = data.getULEB128(&offset)) {
      const Mark *mark = std::ranges::find(kMarks, attribute, &Mark::attribute);
      if (mark != std::end(kMarks)) {
        number |= 1 << (mark - kMarks);
        data.getULEB128(&offset);
        continue;
      }
      encodeULEB128(attribute, out);
      if (copy() == dwarf::DW_FORM_implicit_const)
        encodeSLEB128(data.getSLEB128(&offset), out);
    }
    if (is_function) {
      encodeULEB128(kFunctionClassAttribute, out);
      encodeULEB128(dwarf::DW_FORM_implicit_const, out);
      encodeSLEB128(kFunctionClasses[number], out);
    }
    encodeULEB128(0, out);
    copy();
  }
  return result;
}

} // namespace

void MarkFunctionClasses(Unit &unit) {
  ValueToValueMapTy replacements;
  std::vector<DISubprogram *> marked;
  auto mark = [&](const Function &function, unsigned number) {
    if (DISubprogram *old = function.getSubprogram())
      replacements.MD()[old].reset(
          marked.emplace_back(CopyWithMarks(*old, number)));
  };
  for (const Kernel &kernel : unit.kernels)
    mark(*kernel.function, 1);
  for (const VectorFunction &function : unit.vector_functions)
    mark(*function.function, 2 + unsigned(function.role));

  ValueMapper mapper(replacements,
                     RF_ReuseAndMutateDistinctMDs | RF_IgnoreMissingLocals);
  for (DISubprogram *node : marked)
    if (MDTuple *variables = node->getRetainedNodes().get())
      node->replaceRetainedNodes(cast<MDTuple>(mapper.mapMDNode(*variables)));
  if (marked.empty())
    return;
  for (Function &function : *unit.module)
    mapper.remapFunction(function);
  // Static variables name their function from there.
  for (DICompileUnit *source : unit.module->debug_compile_units())
    mapper.mapMDNode(*source);
}

void WriteFunctionClasses(std::string &object) {
  ELF::Elf64_Shdr *section = FindSection(object, ".debug_abbrev");
  if (!section)
    return;
  // The table may grow, so it moves to the end of the file.
  std::string table = ReplaceMarks(
      StringRef(object).substr(section->sh_offset, section->sh_size));
  section->sh_offset = object.size();
  section->sh_size = table.size();
  object += table;
}

} // namespace ascend::cc
