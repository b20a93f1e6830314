// The nouns that every part of the project shares.
#pragma once

#include <compare>
#include <cstdint>

namespace ascend {

/// The e_machine of kernels and of core files.
constexpr uint16_t kDeviceMachine = 0x1029;

/// The values are the driver's.
enum class CoreType : uint8_t { AIC = 0, AIV = 1 };

/// Cores are numbered per type, so cube core 3 and vector core 3 both exist.
struct CoreId {
  CoreType type = CoreType::AIC;
  uint16_t index = 0;
  auto operator<=>(const CoreId &) const = default;
};

/// What a core is executing. The values are the driver's.
enum class Position : uint8_t { Scalar = 0, Simd = 1, Simt = 2 };

/// Local memories all start at 0, so an address means nothing without one.
enum class MemorySpace : uint8_t {
  GM,
  UB,
  L1,
  L0A,
  L0B,
  L0C,
  FB,
  /// Addressed as the stack pointer holds it.
  Stack,
  DCache,
  ICache,
};

struct Dim3 {
  uint16_t x = 0, y = 0, z = 0;
  bool operator==(const Dim3 &) const = default;
};

} // namespace ascend
