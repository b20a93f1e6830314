#include "lldb/plugin/tensor/Subscripts.h"

#include "libascend/chip/Chip.h"
#include "lldb/plugin/target/Values.h"
#include "lldb/plugin/tensor/Objects.h"

#include "lldb/Expression/ExpressionVariable.h"

namespace ascend::plugin {
namespace {

using llvm::formatv;
using llvm::StringRef;

/// Longer texts are left alone, which bounds the work and the recursion.
constexpr size_t kLongestText = 4096;

bool IsNameLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || letter == '$';
}

/// Just past the literal or the brackets that start the text.
size_t FindEnd(StringRef text) {
  unsigned depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (const char quote = text[at]; quote == '"' || quote == '\'')
      while (++at < text.size() && text[at] != quote)
        at += text[at] == '\\';
    else
      depth += StringRef("([").contains(text[at]) -
               StringRef(")]").contains(text[at]);
    if (depth == 0)
      return std::min(at + 1, text.size());
  }
  return StringRef::npos;
}

/// A search among the values of the patterns in [from, to), by `__bits`.
std::string SpellValue(ElementType type, unsigned from, unsigned to) {
  if (const unsigned middle = (from + to) / 2; middle != from)
    return formatv("(__bits < {0} ? {1} : {2})", middle,
                   SpellValue(type, from, middle),
                   SpellValue(type, middle, to));
  const double value = type.Decode(from);
  if (std::isnan(value))
    return "__builtin_nanf(\"\")";
  if (std::isinf(value))
    return value < 0 ? "-__builtin_inff()" : "__builtin_inff()";
  std::string text;
  llvm::raw_string_ostream(text)
      << llvm::format(type.IsFloat() ? "%af" : "%g", value);
  return text;
}

class Rewriter {
public:
  Rewriter(const ExecutionContext &context, ThreadAscend &core)
      : m_context(context), m_core(core) {}

  std::string RewriteWhole(StringRef text) {
    const std::string result = Rewrite(text);
    // As an int, or LLDB would print a character.
    return StringRef(result).trim().str() == m_byte_element ? "+" + result
                                                            : result;
  }

private:
  std::string Rewrite(StringRef text) {
    // The operand is the postfix expression so far, such as `this->x[2]`.
    std::string done, operand;
    while (!text.empty()) {
      const char letter = text.front();
      size_t length = 1;
      if (letter == '[' || letter == '(') {
        if ((length = FindEnd(text)) == StringRef::npos)
          break;
        operand = Apply(operand, letter, Rewrite(text.slice(1, length - 1)),
                        text[length - 1]);
      } else if (IsNameLetter(letter)) {
        length = text.take_while(IsNameLetter).size();
        // After a cast or a keyword, a name starts anew.
        if (StringRef(operand).rtrim().find_last_of(".>:") !=
            StringRef(operand).rtrim().size() - 1)
          done += std::exchange(operand, "");
        operand += text.take_front(length);
      } else if (text.starts_with("->") || text.starts_with("::") ||
                 letter == '.' || (letter == ' ' && !operand.empty())) {
        length = letter == '-' || letter == ':' ? 2 : 1;
        operand += text.take_front(length);
      } else {
        length = letter == '"' || letter == '\'' ? FindEnd(text) : 1;
        done += std::exchange(operand, "") + text.take_front(length).str();
      }
      text = text.drop_front(length);
    }
    return done + operand + text.str();
  }

  lldb::ValueObjectSP Find(StringRef path) {
    if (auto result =
            m_context.GetTargetRef().GetPersistentVariable(ConstString(path)))
      return result->GetValueObject();
    return FindVariable(m_context, path);
  }

  std::string Apply(const std::string &operand, char opening,
                    const std::string &index, char closing) {
    StringRef callee = StringRef(operand).trim();
    std::string object = callee.str();
    const bool wants_size = opening == '(' && callee.consume_back("GetSize");
    if (opening == '(' && (wants_size || callee.consume_back("GetValue")))
      object = callee.consume_back("->")  ? "(*" + callee.str() + ")"
               : callee.consume_back(".") ? callee.str()
                                          : "";
    const lldb::ValueObjectSP value = object.empty() ? nullptr : Find(object);
    if (!value || !IsTensor(value->GetCompilerType()))
      return operand + opening + index + closing;

    Expected<TensorObject> tensor = TensorObject::Read(*value, m_core);
    if (!tensor)
      return Refuse(
          formatv("{0} is {1}", object, toString(tensor.takeError())));
    const std::optional<uint64_t> length = tensor->GetLength();
    if (wants_size)
      return SpellSize(*tensor, object);
    // A GlobalTensor's size is only a note, which kernels often get wrong.
    const bool is_checked = length && tensor->subject.IsLocal();
    int64_t place = 0;
    const bool is_literal = llvm::to_integer(StringRef(index).trim(), place);
    if (is_checked && is_literal && uint64_t(place) >= length)
      return Refuse(
          formatv("index {0} is out of range for {1}, of {2} elements", place,
                  object, *length));
    std::string element = SpellElement(
        *tensor, object,
        is_checked && !is_literal ? SpellIndex(*tensor, object, index) : index);
    if (const std::optional<ElementType> type = tensor->subject.type;
        type == ElementType::Int8 || type == ElementType::UInt8)
      m_byte_element = element;
    return element;
  }

  /// The compiler reports it as it does any error in an expression.
  static std::string Refuse(std::string reason) {
    std::erase_if(reason, [](char letter) {
      return StringRef("\"\\\n").contains(letter);
    });
    return formatv(R"(_Pragma("GCC error \"{0}\"") 0)", reason);
  }

  static std::string SpellSize(const TensorObject &tensor, StringRef object) {
    if (!tensor.subject.IsLocal())
      return formatv("{0}.bufferSize_", object);
    const uint64_t bits =
        tensor.subject.type
            ? tensor.subject.type->GetBits()
            : 8 * llvm::expectedToOptional(tensor.element.GetByteSize(nullptr))
                      .value_or(1);
    return formatv("({0}.address_.dataLen * 8 / {1})", object, bits);
  }

  /// One that is out of range makes a read that fails.
  static std::string SpellIndex(const TensorObject &tensor, StringRef object,
                                StringRef index) {
    return formatv("({{ unsigned long __place = ({0}); __place < {1} ? __place "
                   ": *(unsigned char {2} *)(1L << 47); })",
                   index, SpellSize(tensor, object),
                   GetQualifier(tensor.subject.space));
  }

  /// Should the tensor later be in another memory, no memory has the address.
  std::string SpellAddress(const TensorObject &tensor, StringRef object) {
    const std::string address =
        formatv("(long){0}.{1}", object, tensor.address_member);
    if (tensor.position.empty())
      return address;
    uint32_t positions = 0;
    for (unsigned value = 0; value < 32; ++value)
      if (m_core.GetDevice()->GetChip().GetSpaceOfTPosition(
              GetPositionName(m_core, value)) == tensor.subject.space)
        positions |= 1U << value;
    return formatv("({0}.address_.logicPos < 32 && {1}U >> "
                   "{0}.address_.logicPos & 1 ? {2} : 1L << 47)",
                   object, positions, address);
  }

  std::string SpellElement(const TensorObject &tensor, StringRef object,
                           StringRef index) {
    const std::optional<ElementType> type = tensor.subject.type;
    auto pointer_to = [&](StringRef element) -> std::string {
      return formatv("(({0} {1} *){2})", element,
                     GetQualifier(tensor.subject.space),
                     SpellAddress(tensor, object));
    };
    if (!type || type->IsInC())
      return formatv(
          "{0}[{1}]",
          pointer_to(tensor.element.GetCanonicalType().GetTypeName()), index);
    return formatv(
        "({{ long __index = ({0}); unsigned __bits = {1}[__index * {2} / 8] >> "
        "__index * {2} % 8 & {3}; {4}; })",
        index, pointer_to("unsigned char"), type->GetBits(),
        (1U << type->GetBits()) - 1,
        SpellValue(*type, 0, 1U << type->GetBits()));
  }

  const ExecutionContext &m_context;
  ThreadAscend &m_core;
  /// The last element of an 8-bit integer tensor that was spelt.
  std::optional<std::string> m_byte_element;
};

} // namespace

void RewriteSubscripts(ExecutionContext &context, std::string &text) {
  ThreadAscend *core = ThreadAscend::Of(context.GetThreadPtr());
  if (core && text.size() <= kLongestText)
    text = Rewriter(context, *core).RewriteWhole(text);
}

} // namespace ascend::plugin
