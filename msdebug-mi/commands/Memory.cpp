#include "msdebug-mi/session/Memory.h"
#include "msdebug-mi/commands/Command.h"
#include "msdebug-mi/session/Values.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::mi {
namespace {

constexpr int64_t kLargestTransfer = 4 << 20;

Expected<DataAddress> Locate(Call &call) {
  Expected<DataAddress> address = EvaluateDataAddress(
      call.arguments.Get("ADDRESS"), call.arguments.Get("--space"), call.scope);
  if (address) {
    address->shown += call.arguments.GetNumber("-o");
    address->qualified += call.arguments.GetNumber("-o");
  }
  return address;
}

Error CheckSize(int64_t size) {
  if (size < 0 || size > kLargestTransfer)
    return Fail("one command moves from 0 to {0} bytes, not {1}",
                kLargestTransfer, size);
  return Error::success();
}

struct Block {
  addr_t address;
  /// Fewer than asked for where the memory ends.
  std::string bytes;
};

Expected<Block> Read(Call &call, int64_t size) {
  if (Error error = CheckSize(size))
    return error;
  Expected<DataAddress> address = Locate(call);
  if (!address)
    return address.takeError();
  std::string bytes(size, '\0');
  SBError status;
  if (size)
    bytes.resize(call.session.GetProcess().ReadMemory(
        address->qualified, bytes.data(), size, status));
  if (size && bytes.empty()) {
    StringRef text = call.arguments.Get("ADDRESS");
    if (addr_t number; llvm::to_integer(text, number) &&
                       !call.arguments.Has("--space") &&
                       IsCore(call.scope.thread))
      return Fail("{0}; for an offset in a core's buffer, write UB:{1}",
                  StringRef(status.GetCString()), text);
    return MakeError(status.GetCString());
  }
  return Block{address->shown, std::move(bytes)};
}

Result Write(Call &call, StringRef bytes) {
  Expected<DataAddress> address = Locate(call);
  if (!address)
    return address.takeError();
  SBError status;
  call.session.GetProcess().WriteMemory(address->qualified, bytes.data(),
                                        bytes.size(), status);
  return Done(Check(status));
}

Result ReadBytes(Call &call) {
  Expected<Block> block = Read(call, call.arguments.GetNumber("COUNT"));
  if (!block)
    return block.takeError();
  return Tuple{
      {"memory", List{Tuple{{"begin", Hex(block->address)},
                            {"offset", Hex(0)},
                            {"end", Hex(block->address + block->bytes.size())},
                            {"contents",
                             llvm::toHex(block->bytes, /*LowerCase=*/true)}}}}};
}

Result WriteBytes(Call &call) {
  std::string pattern;
  StringRef digits = call.arguments.Get("CONTENTS");
  if (digits.empty() || digits.size() % 2 ||
      !llvm::tryGetFromHex(digits, pattern))
    return Fail("the contents must be pairs of hexadecimal digits");
  int64_t size = call.arguments.GetNumber("COUNT", pattern.size());
  if (Error error = CheckSize(size))
    return error;
  std::string bytes;
  while (int64_t(bytes.size()) < size)
    bytes += pattern;
  return Write(call, StringRef(bytes).take_front(size));
}

Expected<size_t> GetWordSize(Call &call) {
  int64_t size = call.arguments.GetNumber("SIZE");
  if (!llvm::is_contained({1, 2, 4, 8}, size))
    return Fail("a word has 1, 2, 4 or 8 bytes, not {0}", size);
  return size;
}

std::string FormatWord(StringRef bytes, char format) {
  uint64_t bits = 0;
  memcpy(&bits, bytes.data(), bytes.size());
  return FormatBits(bits, bytes.size(), format);
}

Result ReadTable(Call &call) {
  const Arguments &arguments = call.arguments;
  StringRef format = arguments.Get("FORMAT");
  if (!llvm::is_contained({"x", "d", "u", "o", "t"}, format))
    return Fail("'{0}' is no format; choose from x, d, u, o, t", format);
  Expected<size_t> word_size = GetWordSize(call);
  if (!word_size)
    return word_size.takeError();
  int64_t rows = arguments.GetNumber("ROWS"),
          columns = arguments.GetNumber("COLUMNS");
  if (std::min(rows, columns) < 1 || std::max(rows, columns) > kLargestTransfer)
    return Fail("a table cannot have {0} rows of {1} columns", rows, columns);
  size_t row_size = columns * *word_size, size = rows * row_size;
  Expected<Block> block = Read(call, size);
  if (!block)
    return block.takeError();

  List table;
  for (size_t start = 0; start < size; start += row_size) {
    std::string bytes = StringRef(block->bytes).substr(start, row_size).str();
    List words;
    for (size_t i = 0; i < row_size; i += *word_size) {
      StringRef word = StringRef(bytes).substr(i, *word_size);
      words.Add(word.size() == *word_size ? FormatWord(word, format[0])
                                          : "N/A");
    }
    Tuple row{{"addr", Hex(block->address + start)}, {"data", words}};
    std::replace_if(bytes.begin(), bytes.end(), std::not_fn(llvm::isPrint),
                    arguments.Get("UNPRINTABLE")[0]);
    table.Add(arguments.Has("UNPRINTABLE") ? row.Add("ascii", bytes) : row);
  }
  addr_t address = block->address;
  return Tuple{{"addr", Hex(address)},
               {"nr-bytes", block->bytes.size()},
               {"total-bytes", size},
               {"next-row", Hex(address + row_size)},
               {"prev-row", Hex(address - row_size)},
               {"next-page", Hex(address + size)},
               {"prev-page", Hex(address - size)},
               {"memory", table}};
}

Result WriteWord(Call &call) {
  Expected<size_t> size = GetWordSize(call);
  if (!size)
    return size.takeError();
  Expected<SBValue> value = call.scope.Evaluate(call.arguments.Get("VALUE"));
  if (!value)
    return value.takeError();
  SBError status;
  int64_t bits = value->GetValueAsSigned(status);
  if (status.Fail())
    return Check(status);
  return Write(call, {reinterpret_cast<const char *>(&bits), *size});
}

#define ADDRESS "[--space=SPACE] [-o=#OFFSET] ADDRESS "
const Command kCommands[] = {
    {"-data-read-memory", ADDRESS "FORMAT #SIZE #ROWS #COLUMNS [UNPRINTABLE]",
     Needs::Stop, ReadTable},
    {"-data-read-memory-bytes", ADDRESS "#COUNT", Needs::Stop, ReadBytes},
    {"-data-write-memory", ADDRESS "FORMAT #SIZE VALUE", Needs::Stop,
     WriteWord},
    {"-data-write-memory-bytes", ADDRESS "CONTENTS [#COUNT]", Needs::Stop,
     WriteBytes},
};
#undef ADDRESS

} // namespace

const CommandTable kMemoryCommands = kCommands;

} // namespace ascend::mi
