#include "msdebug-mi/protocol/Record.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

namespace ascend::mi {

std::string Quote(StringRef text) {
  std::string quoted = "\"";
  for (unsigned char c : text) {
    if (size_t index = StringRef("\"\\\n\r\t").find(c); index != text.npos)
      quoted += {'\\', "\"\\nrt"[index]};
    else if (llvm::isPrint(c))
      quoted += c;
    else
      quoted +=
          {'\\', char('0' + c / 64), char('0' + c / 8 % 8), char('0' + c % 8)};
  }
  return quoted += '"';
}

std::string Hex(uint64_t number, unsigned digits) {
  return llvm::to_string(llvm::format_hex(number, 2 + digits));
}

static std::string Enclose(char open, StringRef items, char close) {
  return open + items.substr(1).str() + close;
}

Value::Value(const Tuple &tuple) : m_text(Enclose('{', tuple.GetText(), '}')) {}

Value::Value(const List &list) : m_text(Enclose('[', list.m_text, ']')) {}

Tuple::Tuple(std::initializer_list<Field> fields) {
  for (const Field &field : fields)
    Add(field.name, field.value);
}

Tuple &Tuple::Add(StringRef name, const Value &value) {
  m_text.append(",").append(name).append("=").append(value.GetText());
  return *this;
}

Tuple &Tuple::Merge(const Tuple &other) {
  m_text += other.m_text;
  return *this;
}

List::List(std::initializer_list<Value> values) {
  for (const Value &value : values)
    Add(value);
}

void List::Add(const Value &value) {
  m_text.append(",").append(value.GetText());
  ++m_size;
}

void List::Add(StringRef name, const Value &value) {
  m_text += Tuple().Add(name, value).GetText();
  ++m_size;
}

} // namespace ascend::mi
