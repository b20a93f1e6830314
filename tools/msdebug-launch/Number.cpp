#include "tools/msdebug-launch/Number.h"

#include "libascend/support/Text.h"

#include "llvm/ADT/APFloat.h"

namespace ascend::launch {

using llvm::StringRef;

Expected<uint64_t> ParseNumber(ElementType type, StringRef text) {
  auto refuse = [&] {
    return Fail("'{0}' is not a value of {1}", Printable(text), type.GetName());
  };
  if (type == ElementType::Bool && (text == "true" || text == "false"))
    return text == "true";
  if (!type.IsFloat()) {
    unsigned bits = type == ElementType::Bool ? 1 : type.GetBits();
    bool negative = text.starts_with("-");
    StringRef digits = text.drop_front(negative);
    uint64_t value;
    // A leading 0 does not mean octal.
    if (digits.getAsInteger(digits.starts_with_insensitive("0x") ? 0 : 10,
                            value) ||
        value > (type.IsSignedInteger() ? llvm::maxUIntN(bits - 1) + negative
                 : negative             ? 0
                                        : llvm::maxUIntN(bits)))
      return refuse();
    return negative ? -value : value;
  }

  using llvm::APFloat;
  APFloat value(type == ElementType::Float64   ? APFloat::IEEEdouble()
                : type == ElementType::Float32 ? APFloat::IEEEsingle()
                : type == ElementType::Float16 ? APFloat::IEEEhalf()
                                               : APFloat::BFloat());
  std::optional<APFloat::opStatus> status = expectedToOptional(
      value.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status || *status & APFloat::opOverflow)
    return refuse();
  return value.bitcastToAPInt().getZExtValue();
}

} // namespace ascend::launch
