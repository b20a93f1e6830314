#include "msdebug-mi/session/DynamicPrintf.h"

#include "msdebug-mi/session/Values.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ScopedPrinter.h"

namespace ascend::mi {

Expected<DynamicPrintf>
DynamicPrintf::Parse(StringRef format, llvm::ArrayRef<std::string> arguments,
                     Output &output) {
  const llvm::Regex syntax(
      "^(%[-+ #0]*[0-9]{0,3}(\\.[0-9]{0,3})?)[hlLjzt]*([diouxXeEfFgGcsp])");
  DynamicPrintf print(output);
  while (!format.empty()) {
    Piece &piece = print.m_pieces.back();
    if (format[0] != '%' || format.starts_with("%%")) {
      piece.text += format[0];
      format = format.drop_front(format[0] == '%' ? 2 : 1);
      continue;
    }
    llvm::SmallVector<StringRef> parts;
    if (!syntax.match(format, &parts))
      return Fail("the format has an unknown conversion at '{0}'", format);
    if (arguments.empty())
      return Fail("the format has no argument for '{0}'", parts[0]);
    piece = {piece.text, parts[1].str(), parts[3][0],
             arguments.consume_front()};
    format = format.drop_front(parts[0].size());
    print.m_pieces.emplace_back();
  }
  if (!arguments.empty())
    return Fail("the format has no conversion for '{0}'", arguments[0]);
  return print;
}

std::string DynamicPrintf::Convert(const Piece &piece, const Scope &scope) {
  Expected<SBValue> value = scope.Evaluate(piece.argument);
  if (!value)
    return "<" + llvm::toString(value.takeError()) + ">";
  auto print = [&](const std::string &conversion, auto argument) {
    return llvm::to_string(
        llvm::format((piece.flags + conversion).c_str(), argument));
  };
  std::string conversion(1, piece.conversion), text = FormatFully(*value);
  StringRef summary = value->GetSummary();
  if (piece.conversion == 's')
    return print("s", (summary.empty() ? text : Unquote(summary)).c_str());
  SBError error;
  uint64_t bits = value->GetValueAsUnsigned(error);
  if (error.Fail())
    return text;
  if (StringRef("eEfFgG").contains(piece.conversion))
    return print(conversion, atof(text.c_str()));
  if (piece.conversion == 'c')
    return print("c", int(bits));
  if (piece.conversion == 'p')
    return print("s", Hex(bits, 1).c_str());
  if (StringRef("di").contains(piece.conversion))
    return print("lld", static_cast<long long>(value->GetValueAsSigned()));
  return print("ll" + conversion,
               value->GetByteSize() < 8 ? uint32_t(bits) : bits);
}

void DynamicPrintf::AttachTo(SBBreakpoint &breakpoint) {
  breakpoint.SetCallback(
      [](void *self, SBProcess &process, SBThread &thread,
         SBBreakpointLocation &) {
        auto &print = *static_cast<DynamicPrintf *>(self);
        Scope scope{process.GetTarget(), thread, thread.GetFrameAtIndex(0)};
        std::string text;
        for (const Piece &piece : print.m_pieces)
          text += piece.text + (piece.conversion ? Convert(piece, scope) : "");
        print.m_output->Print(Stream::Console, text);
        return false;
      },
      this);
}

} // namespace ascend::mi
