#include "libascend/diagnosis/log/Records.h"

#include "libascend/chip/Chip.h"
#include "libascend/diagnosis/log/Find.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend {
namespace {

using llvm::StringRef;

constexpr uint64_t kAddressMask = (uint64_t{1} << 48) - 1;

void AddBits(CoreFault &core, uint64_t mask, unsigned first_code) {
  for (; mask; mask &= mask - 1)
    core.error_codes.push_back(first_code + std::countr_zero(mask));
}

/// A 950 lists decimal codes, among which a lone 0 means none.
void AddCodes(CoreFault &core, llvm::ArrayRef<uint64_t> codes) {
  for (uint64_t code : codes)
    if (code <= UINT16_MAX && (code || codes.size() > 1))
      core.error_codes.push_back(code);
}

void SetPcs(CoreFault &core, std::optional<uint64_t> entry,
            std::optional<uint64_t> raw) {
  auto refuse = [&](std::optional<uint64_t> &pc, StringRef why) {
    core.pc_damage = llvm::formatv("{0:x} {1}", *pc, why);
    pc.reset();
  };
  for (std::optional<uint64_t> *pc : {&entry, &raw}) {
    if (*pc)
      **pc &= kAddressMask; // The 310P keeps flags above.
    if (*pc && **pc % 4)
      refuse(*pc, "is not a multiple of 4");
  }
  // A kernel may call code that is loaded far away, but not 8 times as high.
  if (entry && raw && std::min(*entry, *raw) < std::max(*entry, *raw) / 8)
    refuse(*raw < *entry ? raw : entry, "has lost a digit, or is wild");
  core.entry_pc = entry;
  core.raw_pc = raw;
}

void ReadInfoWords(Message message, CoreFault &core) {
  struct Field {
    consteval Field(const char *label) : label(label), key(label) {}
    StringRef label;
    Key key;
  };
  static constexpr Field kFields[] = {
      "vec error info:",  "mte error info:",  "ifu error info:",
      "ccu error info:",  "cube error info:", "biu error info:",
      "su error info:",   "l1 error info:",   "fixp_error0 info:",
      "fixp_error1 info:"};
  for (const auto &[label, key] : kFields)
    // Older runtimes print no comma before fsmId.
    if (std::optional<uint64_t> word = message.GetNumber(key, "fsmId"))
      core.info.emplace(label.drop_back(), *word);
}

std::optional<PhysicalDevice> ParseDevice(Message message) {
  Message text = message.After("device(");
  bool has_die = text.Consume("chipId");
  if (has_die)
    text = text.Drop(1);
  std::optional<uint64_t> chip = text.TakeNumber();
  if (!chip)
    return std::nullopt;
  // "dieId" is often misread as "dield".
  return PhysicalDevice{*chip, has_die ? text.After("die").Drop(3).TakeNumber()
                                       : std::nullopt};
}

const Chip *IdentifyChip(Message record) {
  if (record.Has("sc error info") || record.Has("su error info"))
    return record.Has("first pc start") ? &Chip::Type16() : &Chip::Ascend950();
  bool has_device = record.Has("device(");
  if (has_device ? !record.Has("chipId") : record.Has("errorStr"))
    return &Chip::Ascend310P();
  Message code = record.After("error code =");
  if (record.Has("vec error info") || code.Consume("0x"))
    return &Chip::Ascend910B();
  return code.TakeNumber().value_or(0) ? &Chip::Ascend950() : nullptr;
}

std::optional<CoreFault> ParseCoreId(Message message, const Key &id_key,
                                     const Key &type_key) {
  CoreFault core{.id = message.GetNumber(id_key)};
  std::optional<uint64_t> type = message.GetNumber(type_key, "(");
  if (!core.id || !type || *type > 1)
    return std::nullopt;
  core.type = CoreType(*type);
  return core;
}

/// The 910B's dump lines shorten its registers' names.
std::string ExpandRegisterName(StringRef name) {
  if (name.consume_front("AIC_ERR_"))
    return ("AIC_ERROR_" + name).str();
  if (name == "CUBE_ERR_0")
    return "CUBE_ERR_INFO";
  auto [unit, index] = name.split("_ERR_");
  return index.size() == 1 ? (unit + "_ERR_INFO_" + index).str() : name.str();
}

/// "NAME=0x1f NAME=0x0": names have no small letter, and values no capital.
void ReadRegisters(Message message, CoreFault &core) {
  std::string text = message.After("coreType=").After(",").GetText().str();
  llvm::erase_if(text, llvm::isSpace);
  auto take_name = [](StringRef &rest) {
    StringRef name = rest.take_while([](char c) {
      return llvm::isUpper(c) || llvm::isDigit(c) || c == '_';
    });
    rest = rest.drop_front(name.size());
    return rest.consume_front("=0x") ? name : "";
  };
  StringRef rest = text;
  for (StringRef name = take_name(rest); !name.empty();) {
    StringRef digits =
        rest.substr(0, rest.find_first_not_of("0123456789abcdef"));
    rest = rest.drop_front(digits.size());
    StringRef next = take_name(rest);
    // Nothing follows a line's last value, but these two cannot have been cut.
    bool is_whole = !next.empty() || digits == "0" || digits.size() == 8;
    uint32_t value = 0;
    if (is_whole && !digits.getAsInteger(16, value))
      core.info.emplace(ExpandRegisterName(name), value);
    name = next;
  }
  if (core.info.empty())
    return;
  core.chip = StringRef(text).contains("_T0_") ? &Chip::Ascend950()
                                               : &Chip::Ascend910B();
  core.has_all_codes = true;
  for (const ErrorRegister &reg : core.chip->error_registers) {
    auto found = core.info.find(reg.name);
    if (found == core.info.end())
      core.has_all_codes = false;
    else
      AddBits(core, found->second, reg.first_code);
  }
}

/// Whether a number with this text before it is a return code, rather than a
/// pid, a size or a fraction of a second.
bool IntroducesCode(StringRef before, uint64_t code) {
  if (!before.empty() && (llvm::isAlnum(before.back()) ||
                          StringRef("._/]").contains(before.back())))
    return false;
  std::string lead = Pack(before.take_back(48));
  StringRef word = StringRef(lead).rtrim(":=-([<{\"'`*");
  auto ends_word = [&](StringRef end) { return word.ends_with(end); };
  constexpr StringRef kCodeWords[] = {"code",  "codeis", "result",   "failed",
                                      "error", "errno",  "err",      "ret",
                                      "rc",    "return", "returned", "status"};
  if (llvm::any_of(kCodeWords, ends_word))
    return true;
  // Beside other words, or none, only a well-known number is taken for a code.
  constexpr StringRef kOtherWords[] = {"id",       "size",   "len",  "num",
                                       "thread",   "port",   "step", "count",
                                       "numberis", "process"};
  bool is_in_header = before.ends_with("(") && before.size() > 1 &&
                      llvm::isUpper(before.end()[-2]);
  return FindAclCode(code) && !is_in_header &&
         llvm::none_of(kOtherWords, ends_word) &&
         (word.empty() || !llvm::isDigit(word.back()));
}

} // namespace

std::optional<CoreFault> ParseCoreRecord(Message message) {
  constexpr size_t kLongestSubject = sizeof("aivector error exception, ");
  Message opening = message.Before("core id is").Before("pc start");
  // An excerpt may start within the words that name the kind of core.
  std::string subject =
      opening.IsEmpty()
          ? Pack(message.GetTextBefore().take_back(kLongestSubject))
          : opening.GetPacked().str();
  bool is_aiv = Contains(subject, "aivec"),
       is_aic = Contains(subject, "aicore");
  CoreFault core{.chip = IdentifyChip(message),
                 .device = ParseDevice(opening),
                 .serial = opening.GetNumber("serial number is"),
                 .id = message.GetNumber("core id is"),
                 .argument_block = message.GetNumber("para base:")};
  if (is_aiv || is_aic)
    core.type = is_aiv ? CoreType::AIV : CoreType::AIC;
  // People lay a record out over several lines, without the commas between.
  SetPcs(core, message.GetNumber("pc start:", "current:"),
         message.GetNumber("current:", "vec error info"));
  llvm::SmallVector<uint64_t> codes =
      message.GetNumbers("error code =", "dump info");
  if (!core.raw_pc && !(core.id && (core.type || !codes.empty()))) {
    core.is_orphan = true;
    return core.device && core.type ? std::optional(core) : std::nullopt;
  }

  ReadInfoWords(message, core);
  if (core.chip && !codes.empty()) {
    // On a 910B this is the first of three words.
    core.has_all_codes = core.chip != &Chip::Ascend910B();
    if (core.chip->has_vector_functions)
      AddCodes(core, codes);
    else
      AddBits(core, codes.front(), 0);
  }
  return core;
}

std::optional<CoreFault> ParseExtendInfo(Message message) {
  llvm::SmallVector<uint64_t> codes = message.GetNumbers("errcode:(");
  CoreFault core{.block = message.GetNumber(", blk:"),
                 .sub_block = message.GetNumber("sublk:"),
                 .is_orphan = true,
                 .sub_error = message.GetNumber("subErrType:")};
  ReadInfoWords(message, core);
  Message first = message.After("errcode:(");
  if (codes.empty())
    return core.block ? std::optional(core) : std::nullopt;
  if (first.Consume("0x") || first.Consume("0,")) {
    core.chip = &Chip::Ascend910B();
    for (auto [index, word] :
         llvm::enumerate(llvm::ArrayRef(codes).take_front(3)))
      AddBits(core, word, index * 64);
    core.has_all_codes = codes.size() == 3;
  } else {
    core.chip = &Chip::Ascend950();
    AddCodes(core, codes);
  }
  return core;
}

bool CanExtend(const CoreFault &record, const CoreFault &extension) {
  return !extension.chip ||
         llvm::all_of(record.error_codes, [&](uint16_t code) {
           return llvm::is_contained(extension.error_codes, code);
         });
}

std::optional<CoreFault> ParseDumpLine(Message message) {
  std::optional<CoreFault> core = ParseCoreId(message, "coreId=", "coreType=");
  if (!core)
    return std::nullopt;
  ReadRegisters(message, *core);
  SetPcs(*core, message.GetNumber("originalStartPC="),
         message.GetNumber("originalCurrentPC="));
  core->logged_pc = message.GetNumber("fixedCurrentPC=");
  core->image_offset = message.GetNumber("fixedPCOffset=");
  core->logged_symbol_offset = message.After("symbol=").GetNumber("+");
  if (core->logged_symbol_offset)
    core->logged_symbol = message.GetName("symbol=", "+");
  return core;
}

std::optional<CoreFault> ParseStuckCore(Message message) {
  std::optional<CoreFault> core =
      ParseCoreId(message, "core_id=", "core_type=");
  if (core) {
    core->chip =
        message.Has("task_sn=") ? &Chip::Ascend950() : &Chip::Ascend910B();
    core->has_all_codes = true;
    SetPcs(*core, {}, message.GetNumber("current_pc="));
  }
  return core;
}

std::optional<CoreFault> ParseCoreList(Message message) {
  llvm::SmallVector<StringRef> codes;
  std::string row = message.After("):").Before("[FUNC:").GetLine();
  llvm::SplitString(row, codes);
  CoreFault core{.chip = &Chip::Ascend310P(), .is_orphan = true};
  for (StringRef text : codes)
    if (uint64_t code = 0;
        !text.getAsInteger(0, code) && code && message.Has("[FUNC:")) {
      AddBits(core, code, 0);
      return core;
    }
  return std::nullopt;
}

std::optional<uint64_t> ParseLastNumber(Message message, const Key &key) {
  uint64_t number = 0;
  return llvm::to_integer(message.GetWord(key), number, 10)
             ? std::optional(number)
             : std::nullopt;
}

Failure ParseKernelLine(Message message) {
  auto known = [](const std::string &name) {
    return name == "none" ? "" : name;
  };
  Failure failure{.kernel = known(message.GetName("kernel_name=")),
                  .function = message.GetWord("func_name="),
                  .kernel_alias = known(message.GetName("kernel info ext=")),
                  .device_id = message.GetNumber("device_id="),
                  .stream = message.GetNumber(", stream_id="),
                  .task = message.GetNumber("task_id="),
                  .block_count = ParseLastNumber(message, "blockDim="),
                  .code_hash = message.GetNumber("hash=", "[FUNC")};
  FillIn(failure.device_id, message.GetNumber("dev_id="));
  // Reports often drop the fields after the name.
  if (!message.IsOnLastLine("kernel_name="))
    FillIn(failure.kernel, known(message.GetWord("kernel_name=")));
  return failure;
}

std::string ParseTime(Message message) {
  constexpr StringRef kPattern = "0000-00-00-00:00:00.000.000";
  StringRef time = message.GetPacked().take_front(kPattern.size());
  bool fits = std::ranges::equal(time, kPattern, [](char c, char wanted) {
    return wanted == '0' ? llvm::isDigit(c) : c == wanted;
  });
  return fits ? time.str() : "";
}

std::optional<uint64_t> FindErrorCode(Message message) {
  StringRef packed = message.GetPacked();
  for (size_t at = Find(packed, "5070"); at != StringRef::npos;
       at = packed.find("5070", at + 1)) {
    StringRef digits = packed.substr(at, 6);
    uint64_t code = 0;
    if (digits.size() < 6 || digits.getAsInteger(10, code))
      continue;
    StringRef last_digit_on = message.Drop(at + 5).GetText();
    if (last_digit_on.take_while(llvm::isAlnum).size() == 1 &&
        IntroducesCode(message.Drop(at).GetTextBefore(), code))
      return code;
  }
  return std::nullopt;
}

} // namespace ascend
