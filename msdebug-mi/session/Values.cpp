#include "msdebug-mi/session/Values.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

namespace ascend::mi {

constexpr unsigned kMaxMembers = 200;

static uint32_t GetTypeFlags(SBValue &value) {
  return value.GetType()
      .GetDereferencedType()
      .GetCanonicalType()
      .GetTypeFlags();
}

bool IsScalar(SBValue value) {
  return !(GetTypeFlags(value) &
           (eTypeIsArray | eTypeIsStructUnion | eTypeIsClass | eTypeIsVector));
}

bool IsSimple(SBValue value) {
  return IsScalar(value) ||
         (StringRef(value.GetTypeName()).contains("Tensor<") &&
          value.GetSummary());
}

/// Nothing if only the members can tell.
static std::optional<std::string> FormatAlone(SBValue &value) {
  if (value.GetType().IsReferenceType() && value.GetError().Success())
    value = value.Dereference();
  if (SBError error = value.GetError(); error.Fail())
    return "<" + llvm::toString(Check(error)) + ">";
  StringRef text = value.GetValue(), summary = value.GetSummary();
  if (text.starts_with("'")) // GDB gives a character's number too.
    return llvm::formatv("{0} {1}", value.GetValueAsSigned(), text).str();
  if (text.empty() && summary.empty())
    return IsScalar(value) ? std::optional("<unavailable>") : std::nullopt;
  return (text + (text.empty() || summary.empty() ? "" : " ") + summary).str();
}

std::string FormatBriefly(SBValue value) {
  if (std::optional<std::string> text = FormatAlone(value))
    return *text;
  return GetTypeFlags(value) & eTypeIsArray
             ? llvm::formatv("[{0}]", value.GetNumChildren()).str()
             : "{...}";
}

static std::string FormatWithin(SBValue value, unsigned &budget) {
  if (std::optional<std::string> text = FormatAlone(value))
    return *text;
  value.SetPreferSyntheticValue(true);
  std::string text = "{";
  for (uint32_t i = 0, count = value.GetNumChildren(budget + 1); i < count;
       ++i) {
    if (budget == 0)
      return text + "...}";
    --budget;
    SBValue member = value.GetChildAtIndex(i);
    StringRef name = member.GetName();
    text += i ? ", " : "";
    if (!name.empty() && !name.starts_with("["))
      text.append(name).append(" = ");
    text += FormatWithin(member, budget);
  }
  return text + "}";
}

std::string FormatFully(SBValue value) {
  unsigned budget = kMaxMembers;
  return FormatWithin(value, budget);
}

std::string FormatBits(uint64_t bits, size_t size, char format) {
  llvm::APInt number = llvm::APInt(64, bits).trunc(8 * size);
  if (format == 'x')
    return Hex(number.getZExtValue(), 2 * size);
  unsigned radix = format == 't' ? 2 : format == 'o' ? 8 : 10;
  return (format == 'o' ? "0" : "") +
         llvm::toString(number, radix, format == 'd');
}

void AddValue(Tuple &fields, SBValue value, PrintValues print) {
  if (print == PrintValues::Simple)
    fields.Add("type", value.GetDisplayTypeName());
  if (print == PrintValues::All ||
      (print == PrintValues::Simple && IsSimple(value)))
    fields.Add("value", FormatFully(value));
}

} // namespace ascend::mi
