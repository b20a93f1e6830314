#include "lldb/plugin/commands/Addresses.h"
#include "lldb/plugin/commands/Commands.h"
#include "lldb/plugin/commands/Rows.h"

#include "lldb/Core/Disassembler.h"
#include "lldb/DataFormatters/FormatManager.h"

namespace ascend::plugin {

/// 0 for a format whose elements have no size of their own.
static unsigned GetElementSize(llvm::StringRef format_name) {
  lldb::Format format = lldb::eFormatInvalid;
  FormatManager::GetFormatFromCString(format_name.str().c_str(), format);
  switch (format) {
  case lldb::eFormatVectorOfChar:
  case lldb::eFormatVectorOfSInt8:
  case lldb::eFormatVectorOfUInt8:
    return 1;
  case lldb::eFormatVectorOfSInt16:
  case lldb::eFormatVectorOfUInt16:
  case lldb::eFormatVectorOfFloat16:
    return 2;
  case lldb::eFormatVectorOfSInt32:
  case lldb::eFormatVectorOfUInt32:
  case lldb::eFormatVectorOfFloat32:
    return 4;
  case lldb::eFormatVectorOfSInt64:
  case lldb::eFormatVectorOfUInt64:
  case lldb::eFormatVectorOfFloat64:
    return 8;
  default:
    return 0;
  }
}

/// The bytes that -E skips. With -t, that is LLDB's own option.
static Expected<uint64_t> TakeOffset(Invocation &invocation) {
  if (!invocation.Has("offset") || invocation.Has("type"))
    return 0;
  uint64_t count = 0,
           size = GetElementSize(invocation.Get("format").value_or("x"));
  std::string text = *invocation.Take("offset");
  if (!llvm::to_integer(text, count))
    return Fail("-E takes a number of elements, not '{0}'", text);
  if (!size && !llvm::to_integer(invocation.Get("size").value_or(""), size))
    return Fail("-E needs the size of an element; give -s, or a format such as "
                "float16[]");
  return count * size;
}

/// Prints a stretch of memory, and the next one at each further call.
using Reader = std::function<Error(Invocation &)>;

/// For a format that LLDB lacks.
static Expected<Reader> MakeRowReader(Invocation &invocation,
                                      ElementType type) {
  if (!invocation.context.HasTargetScope())
    return Fail(
        "there is no memory to read; run a program, or open a core file");
  Expected<std::vector<addr_t>> range = LocateRange(invocation);
  if (!range)
    return range.takeError();
  Expected<Rows> rows = Rows::Parse(invocation, type, *range);
  if (!rows)
    return rows.takeError();
  return std::bind_front(&Rows::Print, *rows);
}

/// How many instructions `-f i` or `x/4i` asks for; nothing for other formats.
static std::optional<uint64_t> CountInstructions(Invocation &invocation) {
  const std::string gdb = invocation.Get("gdb-format").value_or(""),
                    format = invocation.Get("format").value_or("");
  if (!llvm::StringRef(gdb).contains('i') && format != "i" &&
      format != "instruction")
    return std::nullopt;
  uint64_t count = 1;
  llvm::StringRef(invocation.Get("count").value_or(gdb))
      .consumeInteger(0, count);
  return count;
}

static uint64_t MeasureCode(Target &target, addr_t start, uint64_t count) {
  Address address;
  target.ResolveLoadAddress(start, address);
  lldb::ModuleSP module = address.GetModule();
  lldb::DisassemblerSP code = Disassembler::FindPlugin(
      module ? module->GetArchitecture() : target.GetArchitecture(), nullptr,
      nullptr, nullptr, nullptr);
  if (!code)
    return 0;
  code->ParseInstructions(target, address,
                          {Disassembler::Limit::Instructions, count}, nullptr);
  return code->GetInstructionList().GetTotalByteSize();
}

/// LLDB's own format would decode a kernel as the host's code.
static Expected<Reader> MakeCodeReader(Invocation &invocation, uint64_t count) {
  Expected<addr_t> start = EvaluateAddress(invocation, invocation.arguments[0]);
  if (!start)
    return start.takeError();
  return [count, at = Accelerator::GetPlainAddress(*start)](
             Invocation &now) mutable -> Error {
    now.interpreter.HandleCommand(
        llvm::formatv("disassemble --start-address {0:x} --count {1}", at,
                      count)
            .str()
            .c_str(),
        eLazyBoolNo, now.result);
    if (now.result.Succeeded())
      at += MeasureCode(now.context.GetTargetRef(), at, count);
    return Error::success();
  };
}

static std::optional<ElementType> GetExtraFormat(Invocation &invocation) {
  return FindExtraFormat(invocation.Get("format").value_or(""));
}

/// Null if LLDB has the format.
static Expected<Reader> MakeReader(Invocation &invocation) {
  if (std::optional<ElementType> type = GetExtraFormat(invocation))
    return MakeRowReader(invocation, *type);
  if (std::optional<uint64_t> count = CountInstructions(invocation);
      count && invocation.arguments.size() == 1)
    return MakeCodeReader(invocation, *count);
  return Reader();
}

/// With no words, as after an empty line, the last read carries on.
static bool TakesRead(Reader &reader, Invocation &invocation) {
  if (!invocation.options.empty() || !invocation.arguments.empty() ||
      !invocation.context.HasTargetScope())
    reader = nullptr;
  return reader || GetExtraFormat(invocation) || IsForDevice(invocation);
}

static Error Read(Reader &reader, Invocation &invocation,
                  llvm::function_ref<void()> original) {
  if (!reader)
    if (Error error = MakeReader(invocation).moveInto(reader))
      return error;
  if (reader)
    return reader(invocation);
  Expected<uint64_t> offset = TakeOffset(invocation);
  if (!offset)
    return offset.takeError();
  Expected<std::vector<addr_t>> range = LocateRange(invocation);
  if (!range)
    return range.takeError();
  for (auto [argument, address] : llvm::zip(invocation.arguments, *range))
    argument = llvm::formatv("{0:x}", address + std::exchange(*offset, 0));
  invocation.Take(kMemoryOption.name);
  original();
  return Error::success();
}

static Error Write(Invocation &invocation,
                   llvm::function_ref<void()> original) {
  if (!invocation.arguments.empty()) {
    Expected<addr_t> address = Locate(invocation, invocation.arguments[0]);
    if (!address)
      return address.takeError();
    Expected<Place> place =
        DeviceProcess::Of(invocation.context.GetProcessPtr())
            ->GetAddresses()
            .Resolve(*address);
    if (Error error =
            place ? place->CheckWritable(Accelerator::GetPlainAddress(*address))
                  : place.takeError())
      return error;
    invocation.arguments[0] = llvm::formatv("{0:x}", *address);
  }
  invocation.Take(kMemoryOption.name);
  original();
  return Error::success();
}

/// LLDB would take a bare number for an address of the host.
static Error Watch(Invocation &invocation,
                   llvm::function_ref<void()> original) {
  std::string &line = invocation.arguments.front();
  OptionsWithRaw parts(line);
  if (std::optional<addr_t> address = llvm::expectedToOptional(
          EvaluateAddress(invocation, parts.GetRawPart()));
      address && !Accelerator::IsQualified(*address))
    line = llvm::formatv("{0}(void *){1:x}", parts.GetArgStringWithDelimiter(),
                         *address);
  original();
  return Error::success();
}

static Error PrintAddress(Invocation &invocation) {
  if (invocation.arguments.size() != 2)
    return Fail("'ascend address' takes a memory and an address, as in: "
                "ascend address UB 0x200");
  invocation.Set(kMemoryOption.name, invocation.arguments[0]);
  Expected<addr_t> address = Locate(invocation, invocation.arguments[1]);
  if (!address)
    return address.takeError();
  invocation.Out() << llvm::formatv("{0:x}\n", *address);
  return Error::success();
}

void AddMemoryCommands(CommandInterpreter &interpreter) {
  auto reader = std::make_shared<Reader>();
  ExtendCommand(
      interpreter,
      {"memory read",
       "-m SPACE (--memory-type) reads a device's GM, or the UB, L1, L0A, L0B, "
       "L0C, FB or STACK of the core in focus. Core files also have DCACHE and "
       "ICACHE. With a format such as float16[], -s is the bytes in a row, -c "
       "the rows, and -E the elements to skip. More such formats are bfloat16, "
       "float8_e4m3, float8_e5m2, float8_e8m0, hifloat8, float4_e2m1, "
       "float4_e1m2 and int4.\n\n"
       "    x -m UB -f float16[] -s 8 -c 2 0x200\n",
       {kMemoryOption},
       [reader](Invocation &invocation) {
         return TakesRead(*reader, invocation);
       },
       [reader](Invocation &invocation, llvm::function_ref<void()> original) {
         return Read(*reader, invocation, original);
       }});
  ExtendCommand(interpreter,
                {"memory write",
                 "-m GM (--memory-type) writes a device's global memory.\n\n"
                 "    memory write -m GM -s 2 0x12c0c0040000 0x3c00\n",
                 {kMemoryOption},
                 IsForDevice,
                 Write});
  ExtendCommand(interpreter,
                {"watchpoint set expression", nullptr, {}, IsOnCore, Watch});
  ExtendCommand(
      interpreter,
      {"memory region", nullptr, {}, IsOnCore, [](Invocation &, auto) {
         return Fail("only the host has a map of its memory; `ascend info "
                     "args` gives the sizes of a kernel's buffers");
       }});
  AddCommand(
      interpreter,
      {"ascend address",
       "Print the address by which scripts and IDEs reach a device memory.",
       "<memory> <address>",
       "ascend address UB 0x200",
       {},
       PrintAddress});
}

} // namespace ascend::plugin
