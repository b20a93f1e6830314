#include "tools/msdebug-launch/Parameters.h"

#include "libascend/binary/KernelJson.h"
#include "libascend/support/Text.h"
#include "tools/msdebug-launch/Note.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MathExtras.h"

namespace ascend::launch {
namespace {

using llvm::StringRef;
using Parameters = std::vector<Parameter>;

/// Each has a type, a count and as many words, of which the first gives a role.
Parameters ReadMeta(const KernelEntry &entry) {
  static constexpr const char *kRoles[] = {
      "buffer", "buffer", "input",  "output",   "workspace", "log",  "context",
      "tiling", "buffer", "buffer", "overflow", "sync",      "shape"};
  const MetaRecord *record = entry.FindMeta(FunctionMeta::Arguments);
  if (!record)
    return {};
  llvm::DataExtractor data(record->value, /*IsLittleEndian=*/false,
                           kPointerSize);
  llvm::DataExtractor::Cursor cursor(0);
  Parameters parameters;
  while (cursor && !data.eof(cursor)) {
    data.skip(cursor, sizeof(uint16_t));
    uint64_t words = data.getU16(cursor);
    uint16_t role = data.getU64(cursor);
    data.skip(cursor, (words - 1) * sizeof(uint64_t));
    parameters.push_back({kRoles[role < std::size(kRoles) ? role : 0]});
  }
  return errorToBool(cursor.takeError()) ? Parameters() : parameters;
}

/// Up to the first that is neither a pointer nor a number.
Parameters ReadMangledName(const std::string &name) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(name.c_str()))
    return {};
  std::unique_ptr<char, decltype(&free)> list(
      demangler.getFunctionParameters(nullptr, nullptr), free);
  Parameters parameters;
  for (StringRef type : llvm::split(StringRef(list.get()).trim("()"), ", ")) {
    StringRef number = type;
    if (!number.consume_front("unsigned "))
      number.consume_front("signed ");
    uint64_t size = llvm::StringSwitch<uint64_t>(number)
                        .Cases({"bool", "char"}, 1)
                        .Cases({"short", "half", "_Float16"}, 2)
                        .Cases({"int", "float"}, 4)
                        .Cases({"long", "long long", "double"}, 8)
                        .EndsWith("*", kPointerSize)
                        .Default(0);
    if (!size || type.contains('<') || type.contains('('))
      break;
    parameters.push_back({type.str(), size, size});
  }
  return parameters;
}

/// It lists buffers, with nothing about each. Tiling data is not among them.
Parameters ReadJson(const DeviceImage &image) {
  Expected<llvm::json::Object> json = ReadKernelJson(image.GetName());
  if (!json) {
    Note("{0}", toString(json.takeError()));
    return {};
  }
  const llvm::json::Array *buffers = json->getArray("parameters");
  return Parameters(buffers ? buffers->size() : 0, {"buffer"});
}

} // namespace

BlockLayout::BlockLayout(llvm::ArrayRef<Parameter> parameters) {
  constexpr uint64_t kLeastSize = 4;
  for (const Parameter &parameter : parameters) {
    uint64_t alignment = std::max(parameter.alignment, kLeastSize);
    offsets.push_back(llvm::alignTo(size, alignment));
    size = offsets.back() + parameter.size;
    size_as_recorded = llvm::alignTo(size_as_recorded, alignment) +
                       std::min(parameter.size, kPointerSize);
  }
  size = llvm::alignTo(size, kPointerSize);
  size_as_recorded = llvm::alignTo(size_as_recorded, kPointerSize);
}

bool BlockLayout::Fits(const Kernel &kernel) const {
  return !kernel.argument_size ||
         llvm::is_contained({size, size_as_recorded},
                            llvm::alignTo(*kernel.argument_size, kPointerSize));
}

Signature Signature::Find(const ChosenKernel &chosen, const DebugTypes &types) {
  const Kernel &kernel = *chosen.kernel;
  if (Parameters listed = types.GetParameters(); !listed.empty()) {
    // A mix kernel may take this ahead of those that its source names.
    if (kernel.entries.size() > 1 && !BlockLayout(listed).Fits(kernel))
      listed.insert(listed.begin(), {"sync"});
    return {listed, BlockLayout(listed).Fits(kernel)};
  }
  if (Parameters listed = ReadMeta(kernel.entries.front()); !listed.empty())
    return {listed, kernel.argument_size == kPointerSize * listed.size()};
  // A hidden argument, as a mix kernel may have, is not in the name.
  if (Parameters listed = ReadMangledName(kernel.name);
      !listed.empty() && kernel.argument_size &&
      BlockLayout(listed).Fits(kernel))
    return {listed};
  return {ReadJson(chosen.image)};
}

std::string Signature::ListNames() const {
  return Printable(llvm::join(
      llvm::map_range(parameters, std::mem_fn(&Parameter::name)), ", "));
}

} // namespace ascend::launch
