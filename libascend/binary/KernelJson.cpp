#include "libascend/binary/KernelJson.h"

#include "libascend/support/SharedBytes.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace ascend {

/// The parser recurses, so it must not see what would overflow the stack.
static bool IsTooDeep(llvm::StringRef text) {
  constexpr int kMaxDepth = 256;
  int depth = 0;
  bool in_string = false;
  for (size_t index = 0; index < text.size() && depth <= kMaxDepth; ++index) {
    char next = text[index];
    if (next == '"')
      in_string = !in_string;
    else if (in_string)
      index += next == '\\';
    else
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
  }
  return depth > kMaxDepth;
}

Expected<llvm::json::Object> ParseKernelJson(llvm::ArrayRef<uint8_t> bytes) {
  constexpr size_t kMaxSize = 16 << 20;
  llvm::StringRef text = llvm::toStringRef(bytes);
  text.consume_front("\xef\xbb\xbf");
  if (text.size() > kMaxSize || IsTooDeep(text))
    return Fail("it is larger than 16 MiB, or nested deeper than 256");
  Expected<llvm::json::Value> json = llvm::json::parse(text);
  if (!json)
    return Fail("it is not JSON in UTF-8: {0}", toString(json.takeError()));
  if (!json->getAsObject())
    return Fail("it holds no JSON object");
  return std::move(*json->getAsObject());
}

Expected<llvm::json::Object> ReadKernelJson(llvm::StringRef kernel_file) {
  llvm::SmallString<128> path = kernel_file;
  llvm::sys::path::replace_extension(path, "json");
  if (!llvm::sys::fs::is_regular_file(kernel_file) ||
      !llvm::sys::fs::is_regular_file(path))
    return llvm::json::Object();
  Expected<SharedBytes> file = SharedBytes::Open(path);
  if (!file)
    return file.takeError();
  Expected<llvm::json::Object> json = ParseKernelJson(file->bytes);
  if (!json)
    return Fail("cannot read '{0}': {1}", Printable(path),
                toString(json.takeError()));
  return json;
}

} // namespace ascend
