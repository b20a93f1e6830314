#include "msdebug-mi/session/SimpleExpression.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::mi {
namespace {

using Wide = __int128;

/// A promoted integer. Of two types, C++ converts to the later one.
struct Integer {
  enum Type { Int, Unsigned, Long, UnsignedLong };

  bool Fits() const {
    Wide limit = Wide(1) << (type >= Long ? 63 : 31);
    return type % 2 ? value >= 0 && value < 2 * limit
                    : value >= -limit && value < limit;
  }

  Wide value;
  Type type;
};

struct Operator {
  StringRef text;
  int precedence;
  bool compares;
  Wide (*apply)(Wide, Wide);
};

#define OPERATOR(op, precedence, compares)                                     \
  {#op, precedence, compares, [](Wide a, Wide b) { return Wide(a op b); }}
constexpr Operator kOperators[] = {
    OPERATOR(==, 1, true), OPERATOR(!=, 1, true), OPERATOR(<=, 2, true),
    OPERATOR(>=, 2, true), OPERATOR(<, 2, true),  OPERATOR(>, 2, true),
    OPERATOR(+, 3, false), OPERATOR(-, 3, false), OPERATOR(*, 4, false),
    OPERATOR(/, 4, false), OPERATOR(%, 4, false)};
#undef OPERATOR

SBType GetPlainType(SBValue &value) {
  return value.GetType().GetDereferencedType().GetCanonicalType();
}

std::optional<Integer> ToInteger(SBValue value) {
  if (value.GetType().IsReferenceType())
    value = value.Dereference();
  SBType type = GetPlainType(value);
  uint32_t flags = type.GetTypeFlags();
  if (!(flags & eTypeIsInteger) || (flags & eTypeIsVector) ||
      type.GetByteSize() > 8)
    return std::nullopt;
  SBError error;
  bool is_signed = flags & eTypeIsSigned;
  Wide number = is_signed ? Wide(value.GetValueAsSigned(error))
                          : Wide(value.GetValueAsUnsigned(error));
  if (error.Fail())
    return std::nullopt;
  if (type.GetByteSize() < 4)
    return Integer{number, Integer::Int};
  return Integer{number,
                 Integer::Type((type.GetByteSize() == 8) * 2 + !is_signed)};
}

/// An object of the program, or a number, for which LLDB would be slow to make
/// one. With neither the parser cannot go on, and each step passes that along.
struct Operand {
  Operand(SBValue object = {}) : object(object) {}
  Operand(Integer number, bool is_truth = false) : is_truth(is_truth) {
    if (number.Fits())
      this->number = number;
  }
  std::optional<Integer> GetNumber() const {
    return number ? number : ToInteger(object);
  }

  SBValue object;
  std::optional<Integer> number;
  bool is_truth = false;
};

Operand Apply(const Operator &op, std::optional<Integer> a,
              std::optional<Integer> b) {
  if (!a || !b || (b->value == 0 && (op.text == "/" || op.text == "%")))
    return {};
  a->type = b->type = std::max(a->type, b->type);
  if (!a->Fits() || !b->Fits() || std::max(a->value, b->value) > INT64_MAX)
    return {};
  return {{op.apply(a->value, b->value), op.compares ? Integer::Int : a->type},
          op.compares};
}

class Parser {
public:
  Parser(StringRef text, SBFrame frame, SBTarget target)
      : m_text(text), m_frame(frame), m_target(target) {}

  SBValue ParseAll() {
    constexpr BasicType kTypes[] = {eBasicTypeInt, eBasicTypeUnsignedInt,
                                    eBasicTypeLong, eBasicTypeUnsignedLong};
    Operand result = ParseBinary(0);
    if (!m_text.trim().empty())
      return {};
    if (result.number)
      return MakeInteger(m_target,
                         result.is_truth ? eBasicTypeBool
                                         : kTypes[result.number->type],
                         result.number->value);
    return result.object.GetError().Success() ? result.object : SBValue();
  }

private:
  bool Take(StringRef token) {
    m_text = m_text.ltrim();
    return m_text.consume_front(token);
  }

  std::string TakeWord() {
    StringRef word = m_text.ltrim().take_while(
        [](char c) { return llvm::isAlnum(c) || c == '_'; });
    Take(word);
    return word.str();
  }

  Operand ParseBinary(int above) {
    Operand left = ParseUnary();
    auto is_next = [&](const Operator &op) {
      return op.precedence > above && Take(op.text);
    };
    for (const Operator *op;
         (op = llvm::find_if(kOperators, is_next)) != std::end(kOperators);)
      left =
          Apply(*op, left.GetNumber(), ParseBinary(op->precedence).GetNumber());
    return left;
  }

  Operand ParseUnary() {
    if (!Take("*")) {
      Operand primary = ParsePrimary();
      return primary.number ? primary : ParsePostfix(primary.object);
    }
    SBValue pointer = ParseUnary().object;
    return pointer.GetType().IsPointerType() ? pointer.Dereference()
                                             : SBValue();
  }

  Operand ParsePrimary() {
    if (Take("(")) {
      Operand inner = ParseBinary(0);
      return Take(")") ? inner : Operand();
    }
    std::string word = TakeWord();
    if (int32_t number; llvm::to_integer(word, number))
      return Integer{number, Integer::Int};
    if (word.empty() || llvm::isDigit(word[0]))
      return {};
    if (SBValue local = m_frame.FindVariable(word.c_str(), eNoDynamicValues))
      return local;
    if (SBValue member =
            GetMember(m_frame.FindVariable("this", eNoDynamicValues), word))
      return member;
    return FindGlobal(word);
  }

  /// Only one that is alone in the module: which of several is C++'s business.
  SBValue FindGlobal(const std::string &name) {
    SBValueList found =
        m_frame.GetModule().FindGlobalVariables(m_target, name.c_str(), 2);
    SBValue value = found.GetValueAtIndex(0);
    StringRef full_name = value.GetName();
    full_name.consume_front("::");
    return found.GetSize() == 1 && full_name == name
               ? m_frame.GetValueForVariablePath(("::" + name).c_str())
               : SBValue();
  }

  SBValue ParsePostfix(SBValue value) {
    while (true) {
      if (bool is_arrow = Take("->"); is_arrow || Take(".")) {
        value = is_arrow == GetPlainType(value).IsPointerType()
                    ? GetMember(value, TakeWord())
                    : SBValue();
      } else if (Take("[")) {
        std::optional<Integer> index = ParseBinary(0).GetNumber();
        value =
            index && Take("]") ? GetElement(value, index->value) : SBValue();
      } else {
        return value;
      }
    }
  }

  static SBValue GetMember(SBValue object, const std::string &name) {
    SBValue member = object.GetNonSyntheticValue().GetChildMemberWithName(
        name.c_str(), eNoDynamicValues);
    member.SetPreferSyntheticValue(true);
    return member;
  }

  static SBValue GetElement(SBValue &value, Wide index) {
    if (index < 0 || index > INT32_MAX)
      return {};
    std::string subscript = llvm::formatv("[{0}]", int32_t(index));
    if (value.GetType().IsPointerType())
      return value.GetNonSyntheticValue().GetValueForExpressionPath(
          subscript.c_str());
    // Arrays, and the tensors and vectors that formatters present as arrays.
    // A map's children have such names too, but are its pairs.
    SBValue element = value.GetChildAtIndex(index, eNoDynamicValues, false);
    return StringRef(element.GetName()) == subscript &&
                   !StringRef(element.GetTypeName()).contains("pair<")
               ? element
               : SBValue();
  }

  StringRef m_text;
  SBFrame m_frame;
  SBTarget m_target;
};

} // namespace

SBValue EvaluateSimpleExpression(StringRef text, SBFrame frame,
                                 SBTarget target) {
  // The length bounds the depth of recursion.
  return text.size() <= 256 ? Parser(text, frame, target).ParseAll()
                            : SBValue();
}

SBValue MakeInteger(SBTarget target, BasicType basic_type, uint64_t bits) {
  SBType type = target.GetBasicType(basic_type);
  SBData data;
  SBError error;
  data.SetDataWithOwnership(error, &bits, type.GetByteSize(), eByteOrderLittle,
                            sizeof(addr_t));
  return target.CreateValueFromData("result", data, type);
}

} // namespace ascend::mi
