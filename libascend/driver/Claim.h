#pragma once

#include "libascend/driver/DeviceIdentity.h"

#include <mutex>
#include <set>
#include <utility>

namespace ascend {

/// The driver lets one process open a device twice, but events name no process,
/// so each user would take the other's.
class Claim {
public:
  explicit Claim(const DeviceIdentity &identity)
      : m_device(identity.simulator_endpoint, identity.driver_id) {
    std::lock_guard lock(s_mutex);
    m_held = s_devices.insert(m_device).second;
  }
  ~Claim() { Release(); }
  explicit operator bool() const { return m_held; }
  void Release() {
    std::lock_guard lock(s_mutex);
    if (std::exchange(m_held, false))
      s_devices.erase(m_device);
  }

private:
  using Key = std::pair<std::string, uint32_t>;
  static inline std::mutex s_mutex;
  /// Never destroyed, as a device may be closed while the process exits.
  static inline std::set<Key> &s_devices = *new std::set<Key>;
  Key m_device;
  bool m_held;
};

} // namespace ascend
