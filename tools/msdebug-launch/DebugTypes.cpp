#include "tools/msdebug-launch/DebugTypes.h"

#include "libascend/binary/Dwarf.h"
#include "libascend/support/Text.h"
#include "tools/msdebug-launch/Number.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace ascend::launch {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;
using llvm::StringRef;

/// These bound what damaged or circular debug information can cost.
constexpr unsigned kMaxNesting = 16;
constexpr uint64_t kMaxStructSize = 1 << 20, kMaxFields = 1 << 18;

StringRef GetName(DWARFDie die) {
  return die && die.getShortName() ? die.getShortName() : "";
}
DWARFDie GetType(DWARFDie die) {
  return die.getAttributeValueAsReferencedDie(DW_AT_type);
}
uint64_t GetSize(DWARFDie type) {
  return type ? type.getTypeSize(sizeof(uint64_t)).value_or(0) : 0;
}
bool IsStruct(DWARFDie type) {
  return llvm::is_contained(
      {DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type},
      type.getTag());
}

DWARFDie Strip(DWARFDie type) {
  for (unsigned depth = 0;
       depth < kMaxNesting && type &&
       llvm::is_contained({DW_TAG_typedef, DW_TAG_const_type,
                           DW_TAG_volatile_type, DW_TAG_restrict_type},
                          type.getTag());
       ++depth)
    type = GetType(type);
  return type;
}

std::optional<ElementType> GetNumberType(DWARFDie type) {
  uint64_t encoding = toUnsigned(type.find(DW_AT_encoding), 0),
           bits = 8 * GetSize(type);
  if (encoding == DW_ATE_boolean)
    return ElementType::Bool;
  if (encoding != DW_ATE_float)
    return ElementType::FindInteger(bits, encoding == DW_ATE_signed ||
                                              encoding == DW_ATE_signed_char);
  if (bits == 16)
    return GetName(type).contains("bf") ? ElementType::BFloat16
                                        : ElementType::Float16;
  return ElementType::Find("float" + std::to_string(bits));
}

struct Field {
  std::string path;
  uint64_t offset;
  /// Nothing for a bit field, and for what is no number.
  std::optional<ElementType> type;
};

/// Lists every number within a type.
class Flattener {
public:
  explicit Flattener(DWARFDie type) { Add(type, "", 0, 0); }
  std::vector<Field> fields;

private:
  void Add(DWARFDie given, const std::string &path, uint64_t offset,
           unsigned depth) {
    DWARFDie type = Strip(given);
    if (!type || depth > kMaxNesting || ++m_visited > kMaxFields)
      return;
    if (IsStruct(type))
      AddMembers(type, path, offset, depth);
    else if (type.getTag() == DW_TAG_array_type)
      AddElements(GetType(type), type.getFirstChild(), path, offset,
                  GetSize(type), depth);
    else if (type.getTag() == DW_TAG_enumeration_type && GetType(type))
      Add(GetType(type), path, offset, depth + 1);
    else
      fields.push_back({path, offset, GetNumberType(type)});
  }

  void AddMembers(DWARFDie type, const std::string &path, uint64_t offset,
                  unsigned depth) {
    for (DWARFDie member : type.children()) {
      if ((member.getTag() != DW_TAG_member &&
           member.getTag() != DW_TAG_inheritance) ||
          member.find(DW_AT_declaration))
        continue;
      StringRef name = GetName(member);
      std::string inner =
          path + (path.empty() || name.empty() ? "" : ".") + name.str();
      if (member.find(DW_AT_bit_size))
        fields.push_back({inner, offset});
      else
        Add(GetType(member), inner,
            offset + toUnsigned(member.find(DW_AT_data_member_location), 0),
            depth + 1);
    }
  }

  void AddElements(DWARFDie element, DWARFDie range, const std::string &path,
                   uint64_t offset, uint64_t size, unsigned depth) {
    if (!range || range.getTag() != DW_TAG_subrange_type || depth > kMaxNesting)
      return Add(element, path, offset, depth + 1);
    uint64_t count = toUnsigned(range.find(DW_AT_count), 0);
    for (uint64_t index = 0;
         index < count && m_visited < kMaxFields && count <= size; ++index)
      AddElements(element, range.getSibling(),
                  llvm::formatv("{0}[{1}]", path, index),
                  offset + index * (size / count), size / count, depth + 1);
  }

  uint64_t m_visited = 0;
};

/// A packed struct shows only in where its members lie.
uint64_t GetAlignment(DWARFDie type) {
  if (std::optional<uint64_t> stated = toUnsigned(type.find(DW_AT_alignment));
      stated && llvm::isPowerOf2_64(*stated))
    return *stated;
  uint64_t widest = 1, limit = GetSize(type);
  for (const Field &field : Flattener(type).fields) {
    uint64_t size = field.type ? field.type->GetSizeOf(1) : 1;
    widest = std::max(widest, size);
    limit |= field.offset % size;
  }
  return llvm::MinAlign(widest, limit);
}

bool IsDefinedStruct(DWARFDie type) {
  return type && IsStruct(type) && !type.find(DW_AT_declaration);
}

Parameter Describe(DWARFDie parameter) {
  DWARFDie origin =
      parameter.getAttributeValueAsReferencedDie(DW_AT_abstract_origin);
  DWARFDie type = Strip(GetType(origin ? origin : parameter));
  if (!type)
    return {GetName(parameter).str()};
  DWARFDie target =
      type.getTag() == DW_TAG_pointer_type ? Strip(GetType(type)) : type;
  return {GetName(parameter).str(),
          GetSize(type),
          GetAlignment(type),
          IsStruct(type),
          IsDefinedStruct(target) ? target.getOffset() : 0,
          type.getTag() == DW_TAG_base_type ? GetNumberType(type)
                                            : std::nullopt};
}

using Values = std::map<StringRef, StringRef>;

Expected<Values> ParseValues(StringRef text) {
  Values values;
  for (StringRef item : llvm::split(text, ',')) {
    if (item.trim().empty())
      continue;
    auto [name, value] = item.split('=');
    if (value.trim().empty() ||
        !values.emplace(name.trim(), value.trim()).second)
      return Fail("'{0}' is not FIELD=VALUE, or sets a field again",
                  Printable(item));
  }
  return values;
}

size_t CountMatches(llvm::ArrayRef<Field> fields, const Values &values) {
  return llvm::count_if(
      fields, [&](const Field &field) { return values.contains(field.path); });
}

/// "a[0]" and "a[1]" are one name here.
std::vector<std::string> ListNames(llvm::ArrayRef<Field> fields) {
  std::vector<std::string> names;
  for (const Field &field : fields)
    if (std::string name = Printable(StringRef(field.path).split('[').first);
        names.empty() || names.back() != name)
      names.push_back(name);
  return names;
}

} // namespace

struct DebugTypes::State {
  Expected<DWARFDie> FindStruct(const Values &values, StringRef name) const;

  std::optional<Dwarf> dwarf;
  std::map<StringRef, DWARFDie> structs;
};

DebugTypes::DebugTypes(const ChosenKernel &chosen)
    : m_state(std::make_unique<State>()) {
  std::optional<ElfFile> elf =
      expectedToOptional(chosen.image.ParseLinkedElf());
  if (!elf)
    return;
  m_state->dwarf.emplace(*elf,
                         [](Error error) { consumeError(std::move(error)); });
  const KernelEntry &entry = chosen.kernel->entries.front();
  for (const auto &unit : m_state->dwarf->context->compile_units())
    for (const llvm::DWARFDebugInfoEntry &node : unit->dies()) {
      DWARFDie die(unit.get(), &node);
      uint64_t low, high, section;
      // A struct may have no name but a typedef's.
      DWARFDie type = die.getTag() == DW_TAG_typedef ? Strip(die) : die;
      if (IsDefinedStruct(type) && !GetName(die).empty() &&
          (type == die || GetName(type).empty()))
        m_state->structs.emplace(GetName(die), type);
      else if (die.isSubprogramDIE() && m_parameters.empty() &&
               die.getLowAndHighPC(low, high, section) &&
               low == entry.address && high - low == entry.size)
        for (DWARFDie child : die.children())
          if (child.getTag() == DW_TAG_formal_parameter)
            m_parameters.push_back(Describe(child));
    }
}

DebugTypes::~DebugTypes() = default;

Expected<DWARFDie> DebugTypes::State::FindStruct(const Values &values,
                                                 StringRef wanted) const {
  if (structs.empty())
    return Fail("the kernel's debug information has no struct; build it with "
                "-g, or pass the tiling data with --arg in:FILE");
  if (!wanted.empty() && !structs.contains(wanted))
    return Fail("the kernel's debug information has no struct {0}",
                Printable(wanted));
  if (!wanted.empty())
    return structs.at(wanted);

  // A struct that is named for tiling wins a tie, as a kernel's own class often
  // copies the fields.
  std::pair<size_t, bool> best(1, false);
  std::vector<StringRef> names;
  for (auto [name, die] : structs) {
    std::pair score(CountMatches(Flattener(die).fields, values),
                    name.contains_insensitive("tiling"));
    if (score > best)
      names.clear();
    if (score >= best) {
      best = score;
      names.push_back(name);
    }
  }
  if (names.empty())
    return Fail("no struct in the kernel has such fields; `--tiling-type NAME` "
                "lists those of one");
  if (names.size() > 1)
    return Fail(
        "several structs have those fields; choose one with --tiling-type: {0}",
        Printable(llvm::join(names, ", ")));
  return structs.at(names.front());
}

Expected<std::vector<uint8_t>>
DebugTypes::LayOut(StringRef text, StringRef struct_name,
                   const Parameter *parameter,
                   std::vector<std::string> &unset) const {
  Expected<Values> values = ParseValues(text);
  if (!values)
    return values.takeError();
  Expected<DWARFDie> type =
      struct_name.empty() && parameter && parameter->struct_offset
          ? m_state->dwarf->context->getDIEForOffset(parameter->struct_offset)
          : m_state->FindStruct(*values, struct_name);
  if (!type)
    return type.takeError();
  if (GetSize(*type) > kMaxStructSize)
    return Fail("a tiling struct is limited to 1 MiB");

  std::vector<uint8_t> bytes(GetSize(*type));
  std::vector<Field> fields = Flattener(*type).fields, left;
  for (const Field &field : fields) {
    auto value = values->extract(field.path);
    if (!value) {
      left.push_back(field);
      continue;
    }
    if (!field.type || field.offset > bytes.size() ||
        field.type->GetSizeOf(1) > bytes.size() - field.offset)
      return Fail(
          "{0} is no plain number; pass the tiling data with --arg in:FILE",
          Printable(field.path));
    Expected<uint64_t> bits = ParseNumber(*field.type, value.mapped());
    if (!bits)
      return Fail("{0}: {1}", Printable(field.path),
                  toString(bits.takeError()));
    std::memcpy(&bytes[field.offset], &*bits, field.type->GetSizeOf(1));
  }
  if (!values->empty())
    return Fail(
        "{0} has no field {1}; it has {2}",
        GetName(*type).empty() ? "the struct" : Printable(GetName(*type)),
        Printable(values->begin()->first), llvm::join(ListNames(fields), ", "));
  unset = ListNames(left);
  return bytes;
}

} // namespace ascend::launch
