#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace ascend {

/// The length of the character that `text` starts with, or 0 if it is unsafe.
static size_t SafePrefix(llvm::StringRef text) {
  if (llvm::isASCII(text[0]))
    return llvm::isPrint(text[0]) ? 1 : 0;
  const llvm::UTF8 *end = text.bytes_begin();
  llvm::UTF32 code = 0;
  bool is_safe =
      llvm::convertUTF8Sequence(&end, text.bytes_end(), &code,
                                llvm::strictConversion) == llvm::conversionOK &&
      llvm::sys::unicode::isPrintable(int(code));
  return is_safe ? end - text.bytes_begin() : 0;
}

std::string Printable(llvm::StringRef text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    size_t length = SafePrefix(text);
    if (length)
      result += text.take_front(length);
    else
      result += "\\x" + llvm::toHex(text.take_front(), /*LowerCase=*/true);
    text = text.drop_front(length ? length : 1);
  }
  return result;
}

std::string Enumerate(llvm::ArrayRef<std::string> items) {
  constexpr size_t kMost = 4;
  std::string text = llvm::join(items.take_front(kMost), ", ");
  return items.size() > kMost
             ? llvm::formatv("{0} and {1} more", text, items.size() - kMost)
             : text;
}

std::string QuoteForShell(llvm::StringRef word) {
  if (!word.empty() && llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || llvm::StringRef("/._-+:,@").contains(c);
      }))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
}

} // namespace ascend
