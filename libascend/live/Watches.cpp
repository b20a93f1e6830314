#include "libascend/live/Watches.h"

#include "libascend/chip/Chip.h"

namespace ascend {

/// Every 16 bytes cost a request at each instruction.
constexpr size_t kMaxSize = 64;

Error Watches::Add(uint32_t id, Viewpoint view, MemorySpace space,
                   uint64_t address, size_t size) {
  if (size > kMaxSize)
    return Fail("at most {0} bytes of device memory can be watched, not {1}; "
                "watch one member or element",
                kMaxSize, size);
  Watch watch{view, space, address, std::vector<uint8_t>(size)};
  if (Error error = m_device.ReadMemory(view, space, address, watch.bytes))
    return error;
  m_watches[id] = std::move(watch);
  return Error::success();
}

std::vector<uint32_t> Watches::List(std::optional<CoreId> core) const {
  std::vector<uint32_t> ids;
  for (const auto &[id, watch] : m_watches)
    if (!core || watch.view.core == core)
      ids.push_back(id);
  return ids;
}

bool Watches::Watch::IsShared() const {
  // A plain pointer holds an address of either the stack or GM.
  return space == MemorySpace::GM ||
         (space == MemorySpace::Stack && address >= kStackWindowEnd);
}

bool Watches::IsShared(CoreId core) const {
  return llvm::any_of(llvm::make_second_range(m_watches), [&](auto &watch) {
    return watch.view.core == core && watch.IsShared();
  });
}

std::optional<uint32_t> Watches::FindChange(CoreId core) {
  for (uint32_t id : List(core)) {
    Watch &watch = m_watches.at(id);
    std::vector<uint8_t> now(watch.bytes.size());
    if (Error error =
            m_device.ReadMemory(watch.view, watch.space, watch.address, now))
      End(id, toString(std::move(error)));
    else if (std::exchange(watch.bytes, now) != now)
      return id;
  }
  return std::nullopt;
}

void Watches::EndAll(std::optional<CoreId> core, llvm::StringRef cause) {
  for (uint32_t id : List(core))
    End(id, cause.str());
}

void Watches::EndOfThreads(CoreId core) {
  for (uint32_t id : List(core))
    if (const Watch &watch = m_watches.at(id);
        watch.view.thread && watch.space == MemorySpace::Stack &&
        !watch.IsShared())
      End(id, "its vector function has returned");
}

void Watches::End(uint32_t id, std::string cause) {
  Remove(id);
  m_ended[id] = std::move(cause);
}

} // namespace ascend
