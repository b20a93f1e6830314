#include "libascend/driver/Breakpoints.h"

#include "libascend/chip/Chip.h"
#include "libascend/driver/Payloads.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace ascend {
namespace {

/// The entries of a map of instructions that overlap a range of bytes.
template <typename Map>
auto Overlapping(Map &sites, uint64_t address, uint64_t size) {
  return llvm::make_range(
      sites.lower_bound(llvm::alignDown(address, sizeof wire::kTrap)),
      sites.lower_bound(llvm::SaturatingAdd(address, size)));
}

/// The first address from `start` on that has the good bits of a SIMD PC.
uint64_t CompletePc(uint64_t pc, uint64_t start) {
  return start + ((pc - start) & wire::kSimdPcMask);
}

} // namespace

Error Breakpoints::Patch(uint64_t address, Site &site, Site::State goal) {
  if (site.state == goal)
    return Error::success();
  site.state = Site::State::InDoubt;
  if (Error error =
          m_memory.Write(address, goal == Site::State::Trapped
                                      ? std::bit_cast<Word>(wire::kTrap)
                                      : site.original))
    return error;
  if (Error error = m_channel.Do(MakeInvalidateOrder(m_chip, address)))
    return error;
  site.state = goal;
  return Error::success();
}

Error Breakpoints::InsertTrap(uint64_t address) {
  auto fail = [&](Error cause) {
    return Fail("cannot set a breakpoint at {0:x}: {1}", address,
                toString(std::move(cause)));
  };
  if (address % sizeof(Word))
    return fail(Fail("instructions begin at multiples of {0}", sizeof(Word)));
  if (!m_sites.contains(address)) {
    Word original;
    if (Error error = m_memory.Read(address, original))
      return fail(std::move(error));
    m_sites[address] = {original};
  }
  Site &site = m_sites[address];
  if (Error error = Patch(address, site, Site::State::Trapped)) {
    consumeError(Patch(address, site, Site::State::Original));
    return fail(std::move(error));
  }
  return Error::success();
}

Error Breakpoints::RemoveTrap(uint64_t address) {
  auto site = m_sites.find(address);
  if (site == m_sites.end())
    return Error::success();
  if (Error error = Patch(address, site->second, Site::State::Original))
    return Fail("cannot remove the breakpoint at {0:x}: {1}", address,
                toString(std::move(error)));
  return Error::success();
}

bool Breakpoints::HasTrap(uint64_t address) const {
  auto site = m_sites.find(address);
  return site != m_sites.end() && site->second.state == Site::State::Trapped;
}

/// This is the last chance, so each trap gets two tries. Once several have
/// failed both, the device is out of reach, and waiting for it is pointless.
Error Breakpoints::Restore(uint64_t address, uint64_t size) {
  Error first = Error::success();
  int failures = 0;
  for (auto &site : Overlapping(m_sites, address, size)) {
    if (!errorToBool(RemoveTrap(site.first)))
      continue;
    Error error = RemoveTrap(site.first);
    if (!error)
      continue;
    if (first)
      consumeError(std::move(error));
    else
      first = std::move(error);
    if (++failures == 3)
      break;
  }
  return first;
}

Error Breakpoints::RemoveCode(uint64_t base) {
  auto code = m_code.extract(base);
  if (!code)
    return Error::success();
  uint64_t size = code.mapped();
  auto sites = Overlapping(m_sites, base, size);
  // The runtime may have put other code there already.
  for (auto &[address, site] : sites)
    if (Word now; site.state == Site::State::Trapped &&
                  !errorToBool(m_memory.Read(address, now)) &&
                  now != std::bit_cast<Word>(wire::kTrap))
      site.state = Site::State::Original;
  Error error = Restore(base, size);
  m_sites.erase(sites.begin(), sites.end());
  auto wanted = Overlapping(m_wanted, base, size);
  m_wanted.erase(wanted.begin(), wanted.end());
  return error;
}

Error Breakpoints::RemoveAll() {
  m_wanted.clear();
  // A running device may refuse; leaving debug mode then disarms them.
  consumeError(ArmHardware(0));
  Error error = Restore(0, UINT64_MAX);
  m_sites.clear();
  if (error)
    return Fail(
        "{0}; a kernel that reaches it will fail, so run the program again",
        toString(std::move(error)));
  return Error::success();
}

Error Breakpoints::RemoveStrays(uint64_t address,
                                llvm::ArrayRef<uint8_t> code) {
  std::vector<Word> words(code.size() / sizeof(Word));
  if (Error error =
          m_memory.Read(address, {reinterpret_cast<uint8_t *>(words.data()),
                                  words.size() * sizeof(Word)}))
    return error;
  for (auto [index, word] : llvm::enumerate(words)) {
    Site site{.state = Site::State::Trapped};
    std::copy_n(&code[index * sizeof word], sizeof word, site.original.begin());
    uint64_t place = address + index * sizeof word;
    if (word == std::bit_cast<Word>(wire::kTrap) && word != site.original &&
        m_sites.try_emplace(place, site).second)
      if (Error error = RemoveTrap(place))
        return error;
  }
  return Error::success();
}

void Breakpoints::Hide(uint64_t address,
                       llvm::MutableArrayRef<uint8_t> bytes) const {
  for (auto &[start, site] : Overlapping(m_sites, address, bytes.size()))
    for (auto [index, byte] : llvm::enumerate(site.original))
      if (uint64_t offset = start + index - address;
          site.state != Site::State::Original && offset < bytes.size())
        bytes[offset] = byte;
}

Error Breakpoints::PrepareWrite(uint64_t address, uint64_t size) {
  auto sites = Overlapping(m_sites, address, size);
  for (auto &[start, site] : sites)
    if (site.state != Site::State::Original)
      return Fail("there is a breakpoint at {0:x}; delete it before writing "
                  "there",
                  start);
  m_sites.erase(sites.begin(), sites.end());
  return Error::success();
}

Error Breakpoints::InsertHardware(uint64_t address) {
  unsigned limit = m_chip.protocol.hardware_breakpoints;
  if (limit == 0)
    return Fail("the {0} has no hardware breakpoints; use an ordinary one",
                m_chip.name);
  if (m_wanted.size() == limit && !m_wanted.contains(address))
    return Fail("all {0} hardware breakpoints are in use, and a vector "
                "function takes no other kind; delete or disable one",
                limit);
  m_wanted.insert(address);
  return Error::success();
}

bool Breakpoints::HasHardware(uint64_t address) const {
  return m_armed.contains(address);
}

Error Breakpoints::SendHardware(wire::Command command, uint64_t address,
                                uint16_t stream) {
  return m_channel.Do({command, wire::HwBreak{.enable_all = 1,
                                              .stream_id = stream,
                                              .virt_addr = address}});
}

Error Breakpoints::ArmHardware(uint16_t stream) {
  for (auto [address, armed_stream] : std::map(m_armed)) {
    if (m_wanted.contains(address) && armed_stream == stream)
      continue;
    if (Error error = SendHardware(wire::Command::UnsetHardBreakpoint, address,
                                   armed_stream))
      return error;
    m_armed.erase(address);
  }
  for (uint64_t address : m_wanted) {
    if (m_armed.contains(address))
      continue;
    if (Error error =
            SendHardware(wire::Command::SetHardBreakpoint, address, stream))
      return error;
    m_armed[address] = stream;
  }
  return Error::success();
}

void Breakpoints::RepairPc(CoreState &state) const {
  if (state.position != Position::Simd)
    return;
  llvm::SmallVector<uint64_t> in_code, armed;
  for (auto [base, size] : m_code)
    for (uint64_t pc = CompletePc(state.pc, base); pc - base < size;
         pc += wire::kSimdPcMask + 1)
      in_code.push_back(pc);
  for (auto [address, stream] : m_armed)
    if (CompletePc(state.pc, address) == address)
      armed.push_back(address);

  auto start = m_function_starts.find(state.id);
  if (in_code.size() == 1)
    state.pc = in_code.front();
  else if (armed.size() == 1 && state.status == CoreStatus::Breakpoint)
    state.pc = armed.front();
  else if (start != m_function_starts.end())
    state.pc = CompletePc(state.pc, start->second);
}

} // namespace ascend
