#include "test/real/Trace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace ascend::test {
namespace {

using llvm::StringRef;

/// The cache sees UB and the stacks at other bases, so only these bits count.
constexpr uint64_t kOffsetMask = 0x7ffff;

uint64_t GetNumberAfter(StringRef text, StringRef label) {
  uint64_t number = 0;
  text.split(label).second.consumeInteger(0, number);
  return number;
}

TraceLine ParseLine(StringRef text, unsigned number) {
  auto [mnemonic, rest] =
      text.split("(Binary: ").second.split(") ").second.split(' ');
  TraceLine line{number, GetNumberAfter(text, "(PC: "),
                 uint32_t(GetNumberAfter(text, "(Binary: ")), mnemonic.str()};
  for (StringRef item : llvm::split(rest, ',')) {
    auto [name, value] = item.trim().split(':');
    TraceLine::Operand operand{value.trim().str()};
    if (uint8_t reg; value.consume_front("X") && !value.consumeInteger(10, reg))
      operand.reg = reg;
    value.consume_front("=");
    value.consumeInteger(0, operand.value);
    line.operands[name.str()] = operand;
  }
  return line;
}

} // namespace

Expected<Trace> Trace::Read(StringRef path) {
  constexpr StringRef kSuffix = "instr_log.dump";
  StringRef name = llvm::sys::path::filename(path);
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file || !name.contains(".veccore") || !name.ends_with(kSuffix))
    return Fail("'{0}' is no readable coreN.veccoreM.{1}", path, kSuffix);
  Trace trace{unsigned(GetNumberAfter(name, "core")),
              unsigned(GetNumberAfter(name, ".veccore"))};
  for (llvm::line_iterator text(**file); !text.is_at_end(); ++text)
    if (TraceLine line = ParseLine(*text, text.line_number());
        line.pc && line.mnemonic != "END_LABEL")
      trace.lines[line.pc].push_back(std::move(line));
  if (trace.lines.empty())
    return Fail("'{0}' has no instructions", path);

  if (auto cache = llvm::MemoryBuffer::getFile(path.drop_back(kSuffix.size()) +
                                               "dcache_log.dump"))
    for (llvm::line_iterator text(**cache); !text.is_at_end(); ++text)
      if (text->contains("create_dc_req"))
        trace.accesses[GetNumberAfter(*text, "req_pc:")].insert(
            GetNumberAfter(*text, "req_addr:") & kOffsetMask);
  return trace;
}

const TraceLine *Trace::FindFirst(StringRef special) const {
  const TraceLine *first = nullptr;
  for (const auto &[pc, left] : lines)
    if (!left.empty() && (!first || left.front().number < first->number) &&
        (special.empty() || left.front().Get("SPR").text == special))
      first = &left.front();
  return first;
}

bool Trace::MayAccess(uint64_t pc, uint64_t address) const {
  return !accesses.contains(pc) ||
         accesses.at(pc).contains(address & kOffsetMask);
}

} // namespace ascend::test
