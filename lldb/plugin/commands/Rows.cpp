#include "lldb/plugin/commands/Rows.h"

#include "libascend/support/Text.h"

#include "lldb/DataFormatters/FormatManager.h"

namespace ascend::plugin {

/// Even with --force.
constexpr uint64_t kMostBytes = 16 << 20;

std::optional<ElementType> FindExtraFormat(llvm::StringRef format) {
  if (lldb::Format own; format.empty() || FormatManager::GetFormatFromCString(
                                              format.str().c_str(), own))
    return std::nullopt;
  format.consume_back("[]");
  // As in msDebug, where the start of a name is enough.
  for (llvm::StringRef name : {"bfloat16", "brain float16"})
    if (!format.empty() && name.starts_with(format))
      return ElementType::BFloat16;
  return ElementType::Find(format);
}

Expected<Rows> Rows::Parse(Invocation &invocation, ElementType type,
                           llvm::ArrayRef<addr_t> addresses) {
  if (addresses.empty() || addresses.size() > 2)
    return Fail("give a start address, and an end address or --count");
  Rows rows{type, addresses[0]};
  uint64_t count = 4, skipped = 0;
  for (const auto &[name, value] : invocation.options) {
    uint64_t *number = name == "size"     ? &rows.row_size
                       : name == "count"  ? &count
                       : name == "offset" ? &skipped
                                          : nullptr;
    if (number && !llvm::to_integer(value, *number))
      return Fail("--{0} takes a number, not '{1}'", name, Printable(value));
    if (!number && name != "format" && name != "force")
      return Fail(
          "--{0} does not go with the format {1}; see `help ascend tensor`",
          name, type.GetName());
  }
  const uint64_t unit = type.GetSizeOf(1);
  if (rows.row_size == 0 || rows.row_size % unit)
    return Fail("-s is the bytes in a row, and {0} is no multiple of {1}",
                rows.row_size, unit);
  if (skipped * type.GetBits() % 8 || skipped > UINT32_MAX)
    return Fail(
        "-E cannot skip {0} elements of {1}; give an even number below 2^32",
        skipped, type.GetName());
  rows.address += type.GetSizeOf(skipped);
  if (addresses.size() == 2 && addresses[1] <= rows.address)
    return Fail("the end address must be above the start address");
  rows.size = addresses.size() == 2
                  ? llvm::alignDown(addresses[1] - rows.address, unit)
                  : llvm::SaturatingMultiply(count, rows.row_size);

  if (rows.size > kMostBytes)
    return Fail("{0} bytes are more than the limit of {1}; use `ascend tensor`",
                rows.size, kMostBytes);
  if (!invocation.Has("force") &&
      rows.size > invocation.context.GetTargetRef().GetMaximumMemReadSize())
    return Fail(
        "{0} bytes are more than target.max-memory-read-size; use --force",
        rows.size);
  return rows;
}

Error Rows::Print(Invocation &invocation) {
  std::vector<uint8_t> bytes(size);
  Status status;
  bytes.resize(invocation.context.GetTargetRef().ReadMemory(
      Address(address), bytes.data(), size, status,
      /*force_live_memory=*/true));
  if (bytes.empty() && status.Fail())
    return status.takeError();
  for (llvm::ArrayRef rest = bytes; !rest.empty();) {
    const llvm::ArrayRef row = rest.take_front(row_size);
    llvm::ListSeparator blank(" ");
    invocation.Out() << llvm::format_hex(Accelerator::GetPlainAddress(address),
                                         10)
                     << ": {";
    for (uint64_t i = 0; i < type.CountIn(row.size()); ++i)
      invocation.Out() << blank
                       << type.ToString(type.Decode(type.Load(row, i)));
    invocation.Out() << "}\n";
    rest = rest.drop_front(row.size());
    address += row.size();
  }
  return bytes.size() == size ? Error::success()
                              : Fail("cannot read memory at {0:x}",
                                     Accelerator::GetPlainAddress(address));
}

} // namespace ascend::plugin
