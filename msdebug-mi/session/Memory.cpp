#include "msdebug-mi/session/Memory.h"

#include "msdebug-mi/session/Console.h"
#include "msdebug-mi/session/Values.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::mi {

static bool IsQualified(addr_t address) { return address >> 62 == 2; }

static DataAddress FromQualified(addr_t address) {
  return {IsQualified(address) ? address << 16 >> 16 : address, address};
}

static Expected<DataAddress> Locate(SBValue value, StringRef text) {
  addr_t address = LLDB_INVALID_ADDRESS;
  if (!IsScalar(value))
    address = (value.IsSynthetic() ? value.GetChildAtIndex(0) : value)
                  .GetLoadAddress();
  else if (value.GetType().IsPointerType()) // Also to void.
    address = value
                  .CreateChildAtOffset(
                      "", 0, value.GetType().GetBasicType(eBasicTypeChar))
                  .GetLoadAddress();
  if (address != LLDB_INVALID_ADDRESS)
    return FromQualified(address);

  SBError error;
  address = value.GetValueAsUnsigned(error);
  if (error.Fail())
    return Fail("'{0}' is not an address, and is not in memory", text);
  return DataAddress{address, address};
}

static Expected<DataAddress> Evaluate(StringRef text, const Scope &scope) {
  if (addr_t number; llvm::to_integer(text.trim(), number))
    return DataAddress{number, number};
  Expected<SBValue> value = scope.Evaluate(text.str());
  return value ? Locate(*value, text) : value.takeError();
}

Expected<DataAddress> EvaluateDataAddress(StringRef text, StringRef space,
                                          const Scope &scope) {
  auto [prefix, rest] = text.split(':');
  if (!rest.empty() && rest[0] != ':' && llvm::all_of(prefix, llvm::isAlnum))
    std::tie(space, text) = std::pair(prefix, rest);
  Expected<DataAddress> address = Evaluate(text, scope);
  if (!address)
    return address;

  if (!space.empty()) {
    Expected<std::string> answer =
        Ask(scope, "ascend address " + QuoteForConsole(space) + " " +
                       Hex(address->shown));
    if (!answer)
      return answer.takeError();
    llvm::to_integer(StringRef(*answer).trim(), address->qualified);
  } else if (scope.thread && IsCore(scope.thread) &&
             !IsQualified(address->qualified)) {
    // A bare number means what it would to the kernel.
    return Evaluate("(unsigned char *)" + Hex(address->shown), scope);
  }
  return address;
}

Expected<addr_t> EvaluateCodeAddress(const std::string &text,
                                     const Scope &scope) {
  if (text == "$pc" && scope.frame)
    return scope.frame.GetPC();
  if (addr_t number; llvm::to_integer(text, number))
    return number;
  Expected<SBValue> value = scope.Evaluate("(unsigned long)(" + text + ")");
  if (!value)
    return value.takeError();
  return value->GetValueAsUnsigned();
}

} // namespace ascend::mi
