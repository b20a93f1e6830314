#include "libascend/core/SparseMemory.h"

namespace ascend {

void SparseMemory::Add(uint64_t address, llvm::ArrayRef<uint8_t> bytes,
                       llvm::ArrayRef<Gap> gaps) {
  ForEachComputed(bytes, gaps, [&](uint64_t offset, auto piece) {
    AddPiece(address + offset, piece);
  });
  for (auto [offset, size] : gaps)
    m_gaps.emplace(address + offset, size);
}

void SparseMemory::AddPiece(uint64_t address, llvm::ArrayRef<uint8_t> bytes) {
  bytes = bytes.take_front(UINT64_MAX - address);
  if (From(address).size() >= bytes.size())
    return;
  auto next = m_pieces.lower_bound(address);
  while (next != m_pieces.end() &&
         next->first + next->second.size() <= address + bytes.size())
    next = m_pieces.erase(next);
  m_pieces.emplace_hint(next, address, bytes);
}

llvm::ArrayRef<uint8_t> SparseMemory::From(uint64_t address) const {
  auto next = m_pieces.upper_bound(address);
  if (next == m_pieces.begin())
    return {};
  auto [start, bytes] = *std::prev(next);
  return bytes.drop_front(std::min<uint64_t>(address - start, bytes.size()));
}

uint64_t SparseMemory::GetGapSize(uint64_t address) const {
  auto next = m_gaps.upper_bound(address);
  if (next == m_gaps.begin())
    return 0;
  auto [start, size] = *std::prev(next);
  return size - std::min(address - start, size);
}

uint64_t SparseMemory::GetDistanceToNext(uint64_t address) const {
  auto in = [&](const auto &map) {
    auto next = map.upper_bound(address);
    return next == map.end() ? UINT64_MAX : next->first - address;
  };
  return std::min(in(m_pieces), in(m_gaps));
}

uint64_t SparseMemory::GetEnd() const {
  auto piece = m_pieces.rbegin();
  auto gap = m_gaps.rbegin();
  return std::max(m_pieces.empty() ? 0 : piece->first + piece->second.size(),
                  m_gaps.empty() ? 0 : gap->first + gap->second);
}

void SparseMemory::ForEachIn(uint64_t address, uint64_t size,
                             Visitor visit) const {
  while (size) {
    llvm::ArrayRef<uint8_t> run = From(address).take_front(size);
    if (!run.empty())
      visit(address, run);
    uint64_t step =
        run.empty() ? std::min(size, GetDistanceToNext(address)) : run.size();
    address += step;
    size -= step;
  }
}

Error ReadLayers(llvm::ArrayRef<const SparseMemory *> layers, uint64_t address,
                 llvm::MutableArrayRef<uint8_t> bytes,
                 llvm::function_ref<Error(uint64_t)> explain) {
  while (!bytes.empty()) {
    uint64_t wanted = bytes.size();
    llvm::ArrayRef<uint8_t> run;
    for (const SparseMemory *layer : layers) {
      run = layer->From(address).take_front(wanted);
      if (!run.empty())
        break;
      if (uint64_t size = layer->GetGapSize(address))
        return llvm::make_error<NotComputedError>(address, size);
      wanted = std::min(wanted, layer->GetDistanceToNext(address));
    }
    if (run.empty())
      return explain(address);
    llvm::copy(run, bytes.begin());
    address += run.size();
    bytes = bytes.drop_front(run.size());
  }
  return Error::success();
}

} // namespace ascend
