#include "lldb/plugin/symbols/BreakpointFrame.h"

#include "libascend/binary/SymbolNames.h"
#include "lldb/plugin/symbols/SourcePlace.h"
#include "lldb/plugin/symbols/SymbolFileAscend.h"

#include "lldb/Breakpoint/BreakpointResolver.h"

namespace ascend::plugin {

/// With no scope, template arguments or parameters.
static std::string GetBaseName(llvm::StringRef name) {
  std::string plain = ShortenTemplates(SplitMixSuffix(name).name, 0);
  name = llvm::StringRef(plain).split('(').first;
  return GetSourceName(name.substr(name.find_last_of(": ") + 1)).str();
}

/// How far a level is from what was asked for. Nothing if it is not that at
/// all.
static std::optional<uint32_t> GetDistance(StructuredData::Dictionary &request,
                                           const SourcePlace::Level &level) {
  llvm::StringRef file;
  uint32_t line = 0;
  if (request.GetValueForKeyAsString("FileName", file) &&
      request.GetValueForKeyAsInteger("LineNumber", line) &&
      FileSpec(file).FileEquals(level.file) && level.line >= line)
    return level.line - line; // A breakpoint slides down to a line with code.

  StructuredData::Array *names = nullptr;
  if (request.GetValueForKeyAsArray("SymbolNames", names) &&
      !names->ForEach([&](StructuredData::Object *name) {
        return GetBaseName(name->GetStringValue()) !=
               GetBaseName(level.function);
      }))
    return 0;

  if (llvm::StringRef pattern;
      request.GetValueForKeyAsString("Regex", pattern) &&
      RegularExpression(pattern).Execute(level.function))
    return 0;
  return std::nullopt;
}

std::optional<unsigned> CountCallsInside(BreakpointLocation &location) {
  // This is the only way in which LLDB tells what a breakpoint was set on.
  StructuredData::ObjectSP resolver =
      location.GetBreakpoint().GetResolver()->SerializeToStructuredData();
  StructuredData::Dictionary *request = nullptr;
  const Address &address = location.GetAddress();
  if (!resolver || !address.GetModule() ||
      !resolver->GetAsDictionary()->GetValueForKeyAsDictionary("Options",
                                                               request))
    return std::nullopt;

  SourcePlace place(*address.GetModule(), address.GetFileAddress());
  std::optional<unsigned> count;
  uint32_t least = UINT32_MAX;
  for (auto [index, level] : llvm::enumerate(llvm::reverse(place.levels)))
    if (uint32_t distance = GetDistance(*request, level).value_or(UINT32_MAX);
        distance < least) {
      least = distance;
      count = index;
    }
  return count;
}

} // namespace ascend::plugin
