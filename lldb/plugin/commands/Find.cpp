// `memory find` on a device. LLDB's own skips what it cannot read without a
// word, and looks for a float as if it were an integer.
#include "libascend/support/Text.h"
#include "lldb/plugin/commands/Addresses.h"
#include "lldb/plugin/commands/Commands.h"

#include "lldb/Core/DumpDataExtractor.h"

namespace ascend::plugin {

static Expected<std::string> GetPattern(Invocation &invocation) {
  std::optional<std::string> expression = invocation.Get("expression");
  if (!expression)
    return invocation.Get("string").value_or("");
  Expected<lldb::ValueObjectSP> value = Evaluate(invocation, *expression);
  if (!value)
    return value.takeError();
  DataExtractor data;
  Status status;
  (*value)->GetData(data, status);
  if (status.Fail())
    return status.takeError();
  return llvm::toStringRef(data.GetData()).str();
}

static Expected<std::string> Read(Invocation &invocation, addr_t address,
                                  size_t size) {
  std::string bytes(size, '\0');
  Status status;
  bytes.resize(invocation.context.GetProcessRef().ReadMemory(
      address, bytes.data(), size, status));
  if (status.Fail())
    return status.takeError();
  return bytes;
}

static void PrintMatch(Invocation &invocation, addr_t address,
                       uint64_t offset) {
  constexpr size_t kShown = 32, kRow = 16;
  invocation.Out() << llvm::formatv("data found at location: {0:x}\n",
                                    Accelerator::GetPlainAddress(address));
  if (auto bytes = llvm::expectedToOptional(
          Read(invocation, address + offset, kShown))) {
    DumpDataExtractor(DataExtractor(bytes->data(), bytes->size(),
                                    lldb::eByteOrderLittle, sizeof(addr_t)),
                      &invocation.result.GetOutputStream(), 0,
                      lldb::eFormatBytesWithASCII, 1, bytes->size(), kRow,
                      address + offset, 0, 0);
    invocation.Out() << "\n";
  }
}

static Error Find(Invocation &invocation, llvm::function_ref<void()>) {
  constexpr size_t kChunk = 1 << 16;
  uint64_t wanted = 1, offset = 0, found = 0;
  for (auto [name, number] :
       {std::pair("count", &wanted), {"dump-offset", &offset}})
    if (auto text = invocation.Get(name);
        text && !llvm::to_integer(*text, *number))
      return Fail("--{0} takes a number, not '{1}'", name, Printable(*text));
  std::vector<addr_t> range;
  if (Error error = LocateRange(invocation).moveInto(range))
    return error;
  if (range.size() != 2 || range[1] <= range[0])
    return Fail("give a start address, and an end address above it");
  std::string pattern;
  if (Error error = GetPattern(invocation).moveInto(pattern))
    return error;
  if (pattern.empty())
    return Fail("say what to find, with -s TEXT or -e EXPRESSION");

  for (addr_t start = range[0]; start < range[1] && found < wanted;
       start += kChunk) {
    if (INTERRUPT_REQUESTED(invocation.interpreter.GetDebugger(),
                            "memory find"))
      return Fail("interrupted");
    Expected<std::string> bytes =
        Read(invocation, start,
             std::min(kChunk + pattern.size() - 1, range[1] - start));
    if (!bytes)
      return bytes.takeError();
    for (size_t at = 0;
         found < wanted && (at = bytes->find(pattern, at)) != std::string::npos;
         ++at, ++found)
      PrintMatch(invocation, start + at, offset);
  }
  if (found < wanted)
    invocation.Out() << (found ? "no more matches" : "data not found")
                     << " within the range.\n";
  return Error::success();
}

void AddFindCommands(CommandInterpreter &interpreter) {
  ExtendCommand(interpreter, {"memory find",
                              "-m SPACE (--memory-type) searches a device's "
                              "memory, as for `memory read`.\n\n"
                              "    memory find -m UB -e (half)1.5 0 0x1000\n",
                              {kMemoryOption},
                              IsForDevice,
                              Find});
}

} // namespace ascend::plugin
