#include "tools/msdebug-launch/Comparison.h"

#include "libascend/core/SparseMemory.h"
#include "libascend/support/Text.h"

#include "llvm/Support/Endian.h"

namespace ascend::launch {
namespace {

using llvm::ArrayRef;

/// Of the bytes of one buffer.
struct Tally {
  void Compare(uint64_t offset, ArrayRef<uint8_t> before,
               ArrayRef<uint8_t> now) {
    compared += now.size();
    if (before == now)
      return;
    for (uint64_t index = 0; index < now.size(); ++index) {
      if (before[index] == now[index])
        continue;
      last = offset + index;
      if (!different++)
        std::tie(first, was, is) = std::tuple(last, before[index], now[index]);
    }
  }

  uint64_t captured = 0, compared = 0, different = 0;
  /// The offsets of the different ones, and the values of the first.
  uint64_t first = 0, last = 0;
  uint8_t was = 0, is = 0;
};

Expected<Tally> Compare(const Acl &acl, const Attachment &result) {
  std::vector<uint8_t> replayed(result.bytes.size());
  Expected<Gaps> gaps = acl.ReadComputed(result.address, replayed);
  if (!gaps)
    return gaps.takeError();
  SparseMemory known;
  known.Add(0, replayed, *gaps);
  Tally tally;
  ForEachComputed(result.bytes, result.gaps, [&](uint64_t start, auto run) {
    tally.captured += run.size();
    known.ForEachIn(start, run.size(), [&](uint64_t offset, auto now) {
      tally.Compare(offset, result.bytes.slice(offset, now.size()), now);
    });
  });
  return tally;
}

/// "the buffer at 0x1000 (argument 2, `out`)"
std::string NameBuffer(const Region &buffer, ArrayRef<uint8_t> arguments,
                       const Signature &signature) {
  std::string name = llvm::formatv("the buffer at {0:x}", buffer.address);
  std::vector<uint64_t> offsets = BlockLayout(signature.parameters).offsets;
  for (size_t offset = 0; offset + kPointerSize <= arguments.size();
       offset += kPointerSize) {
    if (!buffer.Contains(llvm::support::endian::read64le(&arguments[offset])))
      continue;
    size_t index = llvm::find(offsets, offset) - offsets.begin();
    if (index == offsets.size())
      return llvm::formatv("{0} (byte {1} of the arguments)", name, offset);
    return llvm::formatv("{0} (argument {1}, `{2}`)", name, index,
                         Printable(signature.parameters[index].name));
  }
  return name;
}

void Print(const std::string &name, uint64_t size, const Tally &tally) {
  if (tally.different)
    llvm::outs() << llvm::formatv(
        "In {0}, {1} of {2} bytes differ, from offset {3} to {4}: the first "
        "was {5:x2} and is now {6:x2}.\n",
        name, tally.different, size, tally.first, tally.last, tally.was,
        tally.is);
  auto print_missing = [&](uint64_t count, const char *reason) {
    if (count)
      llvm::outs() << llvm::formatv(
          "In {0}, {1} of {2} bytes are not compared: {3}.\n", name, count,
          size, reason);
  };
  print_missing(size - tally.captured, "the capture lacks their results");
  print_missing(tally.captured - tally.compared,
                "the replay did not compute them");
}

} // namespace

Error CompareWithCapture(const Acl &acl, const CoreDescription &capture,
                         const Signature &signature) {
  std::map<uint64_t, const Attachment *> results;
  for (const Attachment &each : capture.attachments)
    if (each.name == Attachment::kAfterLaunch)
      results[each.address] = &each;

  if (llvm::none_of(capture.regions, [](const Region &region) {
        return IsTensor(region.kind) && region.size;
      }))
    return Fail("the kernel ran to its end, but the capture has no buffers, so "
                "nothing was compared");
  if (results.empty())
    return Fail("the kernel ran to its end, but the capture has only the "
                "inputs, so nothing was compared");

  uint64_t buffers = 0, different = 0, missing = 0;
  for (const Region &buffer : capture.regions) {
    if (!IsTensor(buffer.kind))
      continue;
    Tally tally;
    if (auto result = results.extract(buffer.address);
        result && result.mapped()->bytes.size() <= buffer.size)
      if (Error error = Compare(acl, *result.mapped()).moveInto(tally))
        return error;
    if (tally.different || tally.compared < buffer.size)
      Print(NameBuffer(buffer, capture.arguments, signature), buffer.size,
            tally);
    ++buffers;
    different += tally.different;
    missing += buffer.size - tally.compared;
  }
  if (different)
    return Fail("the outputs differ from the captured ones; if those are an "
                "NPU's, mind that the simulator's rounding is not its");
  if (missing)
    return Fail("{0} bytes could not be compared; no other byte differs",
                missing);
  llvm::outs() << llvm::formatv(
      "All {0} buffers end as they did in the capture.\n", buffers);
  return Error::success();
}

} // namespace ascend::launch
