#include "runtime-stub/Copier.h"

#include "runtime-stub/Ledger.h"

#include <algorithm>
#include <unistd.h>

namespace ascend::stub {
namespace {

bool IsCapturingGraph(void *stream) {
  int is_capturing = 0;
  void *graph;
  if (REAL(aclmdlRICaptureGetInfoImpl)(stream, &is_capturing, &graph) != 0)
    REAL(rtStreamGetCaptureInfo)(stream, &is_capturing, &graph);
  return is_capturing;
}

/// A synchronisation would take a kernel's failure away from the program.
void WaitFor(void *stream) {
  constexpr int kNotComplete = 507004;
  for (int is_busy = 0; REAL(aclrtStreamQueryImpl)(stream, &is_busy) == 0
                            ? is_busy
                            : REAL(rtStreamQuery)(stream) == kNotComplete;)
    usleep(1000);
}

bool CopyToHost(char *to, uint64_t address, size_t size) {
  constexpr int kToHost = 2;
  void *from = ToPointer(address);
  return !size || REAL(aclrtMemcpyImpl)(to, size, from, size, kToHost) == 0 ||
         REAL(rtMemcpy)(to, size, from, size, kToHost) == 0;
}

/// As in BufferCopied. Both are empty if the memory cannot be read.
struct Contents {
  std::string bytes, mask;
};

Contents Read(uint64_t address, size_t size) {
  Contents contents{std::string(size, 0)};
  for (size_t done = 0, known, gap; done < size; done += known + gap) {
    if (REAL(msdebugSimulatorFindNotComputed)(ToPointer(address + done),
                                              size - done, &known, &gap) != 0 ||
        gap == 0)
      std::tie(known, gap) = std::pair(size - done, 0);
    if (!CopyToHost(&contents.bytes[done], address + done, known))
      return {};
    if (gap) {
      contents.mask.resize(done + known, 0);
      contents.mask.append(gap, 1);
    }
  }
  return contents;
}

/// The end of the allocation that holds an address, or 0.
uint64_t FindEnd(uint64_t address) {
  {
    Ledger::Locked ledger;
    auto next = ledger->GetRanges().upper_bound(address);
    if (next != ledger->GetRanges().begin())
      if (auto &range = std::prev(next)->second;
          address - range.address < range.size)
        return range.address + range.size;
  }
  // The runtime logs an error for each miss, so spare it the plain numbers.
  constexpr uint64_t kFirst = 0x020000000000, kLast = 0x330000000000;
  void *base;
  size_t size;
  if (address < kFirst || address >= kLast ||
      REAL(rtMemGetAddressRange)(ToPointer(address), &base, &size) != 0)
    return 0;
  return ToAddress(base) + size;
}

} // namespace

Copier::Copier(Launched launch, void *stream, const Arguments &arguments)
    : m_stream(stream) {
  if (IsCapturingGraph(stream)) {
    LockLedger()->Complain(
        "that launch goes into a graph, and has no data yet; turn graphs off "
        "(in vLLM, --enforce-eager), or capture another launch");
    return;
  }
  WaitFor(stream);
  std::string bytes = arguments.device_address
                          ? Read(arguments.device_address, arguments.size).bytes
                          : std::string(arguments.bytes);
  FindBuffers(bytes);
  SendBuffers();
  launch.arguments = bytes;
  LockLedger()->Ask(LaunchCopied{launch});
}

Copier::~Copier() {
  if (!m_buffers.empty())
    WaitFor(m_stream);
  SendBuffers();
  LockLedger()->Ask(LaunchEnded{});
}

void Copier::FindBuffers(std::string_view arguments) {
  std::map<uint64_t, uint64_t> ends;
  for (uint64_t word; arguments.size() >= sizeof word;
       arguments.remove_prefix(sizeof word)) {
    std::memcpy(&word, arguments.data(), sizeof word);
    if (uint64_t end = FindEnd(word))
      ends[word] = end;
  }
  // In a framework's pool, a buffer ends where the next begins.
  for (auto next = ends.begin(); next != ends.end();) {
    auto [address, end] = *next++;
    uint64_t size =
        std::min(end, next == ends.end() ? end : next->first) - address;
    m_buffers.push_back(
        {address,
         std::min({size, kMaxCopiedBuffer, kMaxCopiedTotal / ends.size()}),
         size});
  }
}

void Copier::SendBuffers() const {
  for (auto [address, size, full_size] : m_buffers) {
    auto [bytes, mask] = Read(address, size);
    LockLedger()->Ask(BufferCopied{address, full_size, bytes, mask});
  }
}

} // namespace ascend::stub
