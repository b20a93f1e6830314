#include "lldb/plugin/live/SimpleCondition.h"

#include "libascend/chip/Simt.h"
#include "lldb/plugin/symbols/Types.h"
#include "lldb/plugin/symbols/VariableLocation.h"

#include "lldb/Symbol/Type.h"

namespace ascend::plugin {
namespace {

using Context = SimpleCondition::Context;
using Term = SimpleCondition::Term;

/// Longer ones are left to LLDB, which also bounds the parser's depth.
constexpr size_t kMaxLength = 512;

/// A variable, or a part of one.
struct Object {
  CompilerType type;
  std::function<std::optional<Piece>(const Context &)> locate;
};

std::optional<uint64_t> ReadBits(const Object &object, unsigned size,
                                 const Context &context) {
  std::optional<Piece> piece = object.locate(context);
  if (!piece || piece->kind == Piece::Kind::Value)
    return piece ? std::optional(piece->value) : std::nullopt;
  uint8_t bytes[sizeof(uint64_t)] = {};
  if (piece->kind != Piece::Kind::Memory ||
      llvm::errorToBool(context.frame.device->ReadMemory(
          context.frame.view, piece->space, piece->value, {bytes, size})))
    return std::nullopt;
  return llvm::support::endian::read64le(bytes);
}

Object Dereference(Object pointer) {
  MemorySpace space =
      GetSpaceOfPointee(pointer.type).value_or(MemorySpace::Stack);
  return {pointer.type.GetPointeeType(),
          [=](const Context &context) -> std::optional<Piece> {
            auto address = ReadBits(pointer, sizeof(uint64_t), context);
            if (!address)
              return std::nullopt;
            return Piece{Piece::Kind::Memory, 0, *address, space};
          }};
}

/// Only a class's own data members, and no bit field.
std::optional<Object> GetMember(Object whole, llvm::StringRef name) {
  for (uint32_t index = 0; index < whole.type.GetNumFields(); ++index) {
    std::string field;
    uint64_t bit_offset = 0;
    bool is_bit_field = false;
    CompilerType type = whole.type.GetFieldAtIndex(index, field, &bit_offset,
                                                   nullptr, &is_bit_field);
    if (field != name || is_bit_field)
      continue;
    return Object{type, [=](const Context &context) -> std::optional<Piece> {
                    std::optional<Piece> piece = whole.locate(context);
                    if (!piece || piece->kind != Piece::Kind::Memory)
                      return std::nullopt;
                    piece->value += bit_offset / 8;
                    return piece;
                  }};
  }
  return std::nullopt;
}

/// With C's integer promotion.
Term Load(Object object) {
  CompilerType type = object.type.GetCanonicalType().GetFullyUnqualifiedType();
  unsigned size =
      llvm::expectedToOptional(type.GetByteSize(nullptr)).value_or(0);
  bool is_signed = false;
  bool is_float = type.GetBasicTypeEnumeration() == lldb::eBasicTypeFloat;
  if (size > sizeof(uint64_t) || (!is_float && !type.IsIntegerType(is_signed)))
    return nullptr;
  return [=](const Context &context) -> Scalar {
    std::optional<uint64_t> bits = ReadBits(object, size, context);
    if (!bits)
      return {};
    if (is_float)
      return std::bit_cast<float>(uint32_t(*bits));
    llvm::APSInt number(llvm::APInt(64, *bits).trunc(size * 8), !is_signed);
    return size < sizeof(int) ? Scalar(int(number.getExtValue()))
                              : Scalar(number);
  };
}

struct Operator {
  llvm::StringLiteral token;
  int precedence;
  Scalar (*apply)(Scalar, Scalar);
};

/// NaN compares as it does in C, since only `<` and `==` are asked of Scalar.
constexpr Operator kOperators[] = {
    {"||", 1, [](Scalar, Scalar b) { return Scalar(!b.IsZero()); }},
    {"&&", 2, [](Scalar, Scalar b) { return Scalar(!b.IsZero()); }},
    {"&", 3, [](Scalar a, Scalar b) { return a & b; }},
    {"==", 4, [](Scalar a, Scalar b) { return Scalar(a == b); }},
    {"!=", 4, [](Scalar a, Scalar b) { return Scalar(!(a == b)); }},
    {"<=", 5, [](Scalar a, Scalar b) { return Scalar(a < b || a == b); }},
    {">=", 5, [](Scalar a, Scalar b) { return Scalar(b < a || a == b); }},
    {"<", 5, [](Scalar a, Scalar b) { return Scalar(a < b); }},
    {">", 5, [](Scalar a, Scalar b) { return Scalar(b < a); }},
    {"+", 6, [](Scalar a, Scalar b) { return a + b; }},
    {"-", 6, [](Scalar a, Scalar b) { return a - b; }},
    {"*", 7, [](Scalar a, Scalar b) { return a * b; }},
    {"/", 7, [](Scalar a, Scalar b) { return a / b; }},
    {"%", 7, [](Scalar a, Scalar b) { return a % b; }},
};

/// Each method gives null for what it does not understand.
class Parser {
public:
  Parser(llvm::StringRef text, Block &scope, addr_t address)
      : m_text(text), m_scope(scope), m_address(address) {}

  Term ParseAll() {
    Term term = ParseBinary(0);
    return m_text.trim().empty() ? term : nullptr;
  }

private:
  bool Accept(llvm::StringRef token) {
    m_text = m_text.ltrim();
    return m_text.consume_front(token);
  }

  llvm::StringRef TakeWord(llvm::StringRef also = "") {
    llvm::StringRef word = m_text.ltrim().take_while([&](char letter) {
      return llvm::isAlnum(letter) || letter == '_' || also.contains(letter);
    });
    Accept(word);
    return word;
  }

  Term ParseBinary(int above) {
    Term left = ParseUnary();
    while (left) {
      const Operator *op = llvm::find_if(kOperators, [&](const Operator &op) {
        return m_text.ltrim().starts_with(op.token);
      });
      if (op == std::end(kOperators) || op->precedence <= above)
        break;
      Accept(op->token);
      Term right = ParseBinary(op->precedence);
      if (!right)
        return nullptr;
      left = [=](const Context &context) -> Scalar {
        Scalar a = left(context);
        if (!a.IsValid())
          return a;
        if (op->token == (a.IsZero() ? "&&" : "||"))
          return !a.IsZero();
        Scalar b = right(context);
        return b.IsValid() ? op->apply(a, b) : b;
      };
    }
    return left;
  }

  Term ParseUnary() {
    if (Accept("(")) {
      Term inner = ParseBinary(0);
      return Accept(")") ? inner : nullptr;
    }
    if (m_text.starts_with("--"))
      return nullptr;
    if (bool is_not = Accept("!"); is_not || Accept("-")) {
      Term operand = ParseUnary();
      if (!operand)
        return nullptr;
      return [=](const Context &context) -> Scalar {
        Scalar value = operand(context);
        if (!value.IsValid())
          return value;
        return is_not ? Scalar(value.IsZero()) : Scalar(0) - value;
      };
    }
    if (Accept("$"))
      return ParseRegister();
    if (!m_text.empty() && llvm::isDigit(m_text.front()))
      return ParseNumber();
    if (!FindVariable("threadIdx") && Accept("threadIdx."))
      return ParseThreadIndex();
    std::optional<Object> object = ParseObject();
    return object ? Load(*object) : nullptr;
  }

  Term ParseRegister() {
    auto give = [](auto number) {
      return number ? Scalar(unsigned(*number)) : Scalar();
    };
    llvm::StringRef name = TakeWord();
    if (name == "block")
      return [=](const Context &at) { return give(at.core.block); };
    if (name == "core")
      return
          [](const Context &at) { return Scalar(unsigned(at.core.id.index)); };
    if (name == "thread")
      return [=](const Context &at) { return give(at.frame.view.thread); };
    return nullptr;
  }

  Term ParseThreadIndex() {
    llvm::StringRef name = TakeWord();
    if (name != "x" && name != "y" && name != "z")
      return nullptr;
    auto axis = name == "x" ? &Dim3::x : name == "y" ? &Dim3::y : &Dim3::z;
    return [=](const Context &at) {
      std::optional<uint16_t> thread = at.frame.view.thread;
      return thread ? Scalar(unsigned(
                          GetThreadIndex(at.core.thread_dim, *thread).*axis))
                    : Scalar();
    };
  }

  Term ParseNumber() {
    llvm::StringRef word = TakeWord(".");
    Scalar value;
    if (int integer = 0; llvm::to_integer(word, integer))
      value = integer;
    else if (double real = 0; word.contains('.') && llvm::to_float(word, real))
      value = real;
    else
      return nullptr;
    return [=](const Context &) { return value; };
  }

  std::optional<Object> FindVariable(llvm::StringRef name) {
    VariableList variables;
    m_scope.AppendVariables(/*can_create=*/true, /*get_parent_variables=*/true,
                            /*stop_if_block_is_inlined_function=*/true,
                            [](Variable *) { return true; }, &variables);
    lldb::VariableSP variable = variables.FindVariable(
        ConstString(name), /*include_static_members=*/false);
    if (!variable || !variable->GetType())
      return std::nullopt;
    std::optional<Location> location = GetLocation(*variable, m_address);
    return Object{variable->GetType()->GetFullCompilerType(),
                  [=](const Context &context) -> std::optional<Piece> {
                    auto pieces = location
                                      ? llvm::expectedToOptional(
                                            location->Evaluate(&context.frame))
                                      : std::nullopt;
                    if (!pieces || pieces->size() != 1)
                      return std::nullopt;
                    return pieces->front();
                  }};
  }

  std::optional<Object> ParseObject() {
    llvm::StringRef name = TakeWord();
    std::optional<Object> object =
        name.empty() ? std::nullopt : FindVariable(name);
    if (auto self =
            object || name.empty() ? std::nullopt : FindVariable("this"))
      object = GetMember(Dereference(*self), name);
    while (object) {
      if (object->type.IsReferenceType())
        object = Dereference(*object);
      if (object->type.IsPointerType() && Accept("->"))
        object = Dereference(*object);
      else if (!Accept("."))
        break;
      object = GetMember(*object, TakeWord());
    }
    return object;
  }

  llvm::StringRef m_text;
  Block &m_scope;
  addr_t m_address;
};

} // namespace

std::unique_ptr<SimpleCondition>
SimpleCondition::Parse(llvm::StringRef text, const Address &address,
                       unsigned hidden_frames) {
  Block *scope = address.CalculateSymbolContextBlock();
  // A breakpoint on the line of an inlined call stops outside that call.
  for (; hidden_frames && scope; --hidden_frames) {
    Block *call = scope->GetContainingInlinedBlock();
    scope = call ? call->GetParent() : nullptr;
  }
  if (!scope || text.size() > kMaxLength)
    return nullptr;
  Term term = Parser(text, *scope, address.GetFileAddress()).ParseAll();
  return term ? std::make_unique<SimpleCondition>(term) : nullptr;
}

std::optional<bool> SimpleCondition::Evaluate(const CoreState &core,
                                              const Frame &frame) const {
  Scalar value = m_term({core, frame});
  return value.IsValid() ? std::optional(!value.IsZero()) : std::nullopt;
}

} // namespace ascend::plugin
