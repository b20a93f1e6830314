// A kernel's printf. The format is the kernel's, so the host's printf only ever
// gets single conversions that were put together here.
#include "simulator/device/Core.h"
#include "simulator/device/Units.h"

#include <cstdio>
#include <cstring>

namespace ascend::simulator {
namespace {

constexpr size_t kMaxString = 64 << 10, kMaxHeldBack = 4 << 20;
constexpr size_t kMaxWidthDigits = 3;

std::string ReadString(Core &core, uint64_t address) {
  std::string text;
  while (text.size() < kMaxString) {
    const uint8_t *byte =
        core.ReachScalar(address + text.size(), 1, Access::Read);
    if (!byte || !*byte)
      break;
    text += char(*byte);
  }
  return text;
}

template <typename Value>
std::string Format(const std::string &conversion, Value value) {
  std::string text(snprintf(nullptr, 0, conversion.c_str(), value), '\0');
  snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// `start` is "%" with the flags, width and precision.
std::string FormatValue(Core &core, const std::string &start,
                        llvm::StringRef length, char letter, uint64_t value) {
  unsigned bits = length == "hh"   ? 8
                  : length == "h"  ? 16
                  : length.empty() ? 32
                                   : 64;
  switch (letter) {
  case 'd':
  case 'i':
    // Ascend C prints any integer with %d, so a wide value is kept whole.
    return Format<long long>(start + "lld",
                             llvm::isUIntN(bits, value)
                                 ? llvm::SignExtend64(value, bits)
                                 : int64_t(value));
  case 'u':
  case 'o':
  case 'x':
  case 'X':
    return Format<unsigned long long>(
        start + "ll" + letter,
        llvm::isIntN(bits, value) ? value & llvm::maxUIntN(bits) : value);
  case 'p':
    return Format<unsigned long long>("0x%llx", value);
  case 'c':
    return Format(start + letter, int(value));
  case 's':
    return Format(start + letter, ReadString(core, value).c_str());
  default:
    return Format(start + letter, std::bit_cast<double>(value));
  }
}

} // namespace

void RunPrint(Core &core, uint64_t format_address, uint64_t values,
              uint64_t count, bool hold_back) {
  std::string format = ReadString(core, format_address), &text = core.unprinted;
  if (!core.tracker.Require(core.tracker.taint, "a format"))
    return;
  auto take = [](llvm::StringRef &rest, llvm::StringRef letters, size_t limit) {
    llvm::StringRef taken =
        rest.take_front(std::min(rest.find_first_not_of(letters), limit));
    rest = rest.drop_front(taken.size());
    return taken;
  };
  for (llvm::StringRef rest = format;
       !rest.empty() && !core.fault && text.size() < kMaxHeldBack;) {
    if (rest.front() != '%' || rest.starts_with("%%")) {
      text += rest.front();
      rest = rest.drop_front(rest.front() == '%' ? 2 : 1);
      continue;
    }
    llvm::StringRef after = rest.drop_front();
    take(after, "-+ #0", 5);
    take(after, "0123456789", kMaxWidthDigits);
    if (after.consume_front("."))
      take(after, "0123456789", kMaxWidthDigits);
    std::string start = rest.drop_back(after.size()).str();
    llvm::StringRef length = take(after, "hlzjt", 2),
                    letter = take(after, "diuoxXpcsfFeEgGaA", 1);
    if (letter.empty() || count == 0) {
      text += rest.drop_back(after.size());
    } else if (const uint8_t *value =
                   core.ReachScalar(values, sizeof(uint64_t), Access::Read)) {
      std::string formatted =
          core.tracker.taint
              ? ""
              : FormatValue(core, start, length, letter.front(),
                            llvm::support::endian::read64le(value));
      text += std::exchange(core.tracker.taint, nullptr) ? "<not computed>"
                                                         : formatted;
      values += sizeof(uint64_t);
      --count;
    }
    rest = after;
  }
  if (hold_back && text.size() < kMaxHeldBack)
    return;
  fwrite(text.data(), 1, text.size(), stdout);
  fflush(stdout);
  text.clear();
}

} // namespace ascend::simulator
