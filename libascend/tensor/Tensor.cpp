#include "libascend/tensor/Tensor.h"

#include <algorithm>
#include <cstring>

namespace ascend {
namespace {

/// Few enough to stay in the cache, and to notice an interrupt soon.
constexpr uint64_t kChunkElements = 1 << 16;
constexpr uint64_t kLongestRequest = 1 << 20;

/// In elements: where a run lies in the storage, and where it goes in a chunk.
struct Run {
  uint64_t offset, length, place;
};

/// `bytes` start at byte `origin` of the storage.
void CopyRun(ElementType type, llvm::ArrayRef<uint8_t> bytes, uint64_t origin,
             const Run &run, uint8_t *chunk) {
  if (const size_t width = type.GetBits() / 8) {
    std::memcpy(chunk + run.place * width, &bytes[run.offset * width - origin],
                run.length * width);
    return;
  }
  for (uint64_t i = 0; i < run.length; ++i)
    chunk[run.place + i] = type.Load(bytes, run.offset + i - origin * 2);
}

/// Marks the elements of a run that have a byte in `unknown`.
void MarkRun(llvm::ArrayRef<uint8_t> unknown, uint64_t origin, const Run &run,
             Chunk &chunk) {
  for (uint64_t i = 0; i < run.length; ++i)
    if (chunk.type.Load(unknown, run.offset + i - chunk.type.CountIn(origin))) {
      chunk.not_computed.resize(chunk.count);
      chunk.not_computed.set(run.place + i);
    }
}

/// Each request may be a round trip to the driver, so near runs share one.
Error FetchRuns(const Storage &storage, llvm::MutableArrayRef<Run> runs,
                uint8_t *data, Chunk &chunk) {
  const ElementType type = chunk.type;
  auto begin_of = [&](const Run &run) {
    return run.offset * type.GetBits() / 8;
  };
  auto end_of = [&](const Run &run) {
    return type.GetSizeOf(run.offset + run.length);
  };
  std::ranges::sort(runs, {}, &Run::offset);
  std::vector<uint8_t> bytes;
  while (!runs.empty()) {
    const uint64_t origin = begin_of(runs[0]);
    size_t taken = 1;
    while (taken < runs.size() &&
           begin_of(runs[taken]) <=
               end_of(runs[taken - 1]) + storage.cheap_gap &&
           end_of(runs[taken]) - origin <= kLongestRequest)
      ++taken;
    bytes.resize(end_of(runs[taken - 1]) - origin);
    std::vector<uint8_t> unknown;
    if (Error error = storage.read(origin, bytes, unknown))
      return error;
    for (const Run &run : runs.take_front(taken)) {
      CopyRun(type, bytes, origin, run, data);
      if (!unknown.empty())
        MarkRun(unknown, origin, run, chunk);
    }
    runs = runs.drop_front(taken);
  }
  return Error::success();
}

} // namespace

uint64_t Chunk::GetBits(uint64_t i) const {
  return type.Load({data + i * GetWidth(), GetWidth()}, 0);
}

Expected<Chunk> Tensor::Read(uint64_t first, uint64_t count,
                             std::vector<uint8_t> &buffer) const {
  std::vector<Run> runs;
  uint64_t place = 0;
  layout.ForEachRun(first, count, [&](uint64_t offset, uint64_t length) {
    runs.push_back({offset, length, std::exchange(place, place + length)});
  });

  const size_t width = type.GetSizeOf(1);
  const bool at_hand = !storage.bytes.empty();
  if (at_hand && runs.size() == 1 && type.GetBits() > 4 && !storage.big_endian)
    return Chunk{type, first, count, &storage.bytes[runs[0].offset * width]};

  buffer.resize(count * width);
  Chunk chunk{type, first, count, buffer.data()};
  if (at_hand)
    for (const Run &run : runs)
      CopyRun(type, storage.bytes, 0, run, buffer.data());
  else if (Error error = FetchRuns(storage, runs, buffer.data(), chunk))
    return error;
  if (!chunk.not_computed.empty() && !allows_not_computed)
    return Fail(
        "element {0} is not computed, and this needs them all; --slice "
        "picks others, and --stats counts such elements",
        FormatIndex(layout.GetIndex(first + chunk.not_computed.find_first())));
  if (storage.big_endian)
    for (auto at = buffer.begin(); at != buffer.end(); at += width)
      std::reverse(at, at + width);
  return chunk;
}

Error Tensor::Scan(llvm::function_ref<Error(const Chunk &)> visit) const {
  std::vector<uint8_t> buffer;
  const uint64_t total = layout.GetCount();
  for (uint64_t done = 0; done < total; done += kChunkElements) {
    if (progress && !progress(done, total))
      return Fail("interrupted after {0} of {1} elements", done, total);
    Expected<Chunk> chunk =
        Read(done, std::min(kChunkElements, total - done), buffer);
    if (!chunk)
      return chunk.takeError();
    if (Error error = visit(*chunk))
      return error;
  }
  return Error::success();
}

} // namespace ascend
