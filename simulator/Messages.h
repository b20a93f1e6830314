// What the simulated runtime and its device process say to each other. Each
// message is one packet on a socket: a struct, then a payload. Bulk data goes
// through a memory file that both hold, so that the device never waits for a
// program that a debugger has stopped in mid-transfer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace ascend::simulator {

constexpr const char *kSocVariable = "MSDEBUG_SIMULATOR_SOC";
constexpr const char *kSeedVariable = "MSDEBUG_SIMULATOR_SEED";
constexpr const char *kCheckVariable = "MSDEBUG_SIMULATOR_CHECK";
constexpr const char *kInjectVariable = "MSDEBUG_SIMULATOR_INJECT";
constexpr const char *kDefaultSoc = "Ascend910B1";

inline bool AreChecksOn() {
  const char *value = std::getenv(kCheckVariable);
  return value && *value && std::string_view(value) != "0";
}

/// The descriptors that the device process starts with.
constexpr int kSocketDescriptor = 3;
constexpr int kHostFileDescriptor = 4;

constexpr size_t kMaxPayload = 64 << 10;

constexpr uint32_t kSyncAreaSize = 64;

enum class Command : uint32_t {
  // Done at once.
  Hello, ///< Replies with the debug endpoint.

  Allocate,        ///< size, address (0: any) -> address
  Reserve,         ///< size, address (0: any) -> address
  Free,            ///< address
  FindRange,       ///< address -> its allocation's address and size
  MarkNotComputed, ///< address, size, and the cause as a clause
  FindNotComputed, ///< address, size -> the first such run's offset and size
  FindSyncArea,    ///< -> the address that mix kernels synchronise through
  Protect,         ///< address, value (whether it is read-only)
  CreatePages,     ///< size -> handle
  DestroyPages,    ///< value (the handle)
  Map,             ///< address, size, value (the handle), offset
  Unmap,           ///< address
  Export,          ///< address -> a key
  Import,          ///< a key -> address
  Load,            ///< offset, size -> the image's address and size
  Unload,          ///< address
  FindKernel,      ///< address, and a name or else value (a key) -> Kernel
  CountCores,      ///< value (whether of the vector kind) -> value
  SetTimeout,      ///< value (milliseconds)
  IsIdle,          ///< stream -> whether nothing is queued
  IsReached,       ///< value (a mark) -> whether its stream has passed it
  EndChecks,       ///< Reports leaks -> the number of findings
  TakeFailure, ///< stream -> its first error and log, and whether a core was
               ///< dumped

  // Queued on `stream`, or on a queue of its own if that is kNoStream.
  Write,  ///< size bytes from the host file's offset to address
  Read,   ///< the reverse
  Move,   ///< size bytes from the address in value to address
  Fill,   ///< size bytes at address with value
  Launch, ///< address (the image), value (the kernel), size (blocks), Arguments
  Mark,   ///< value: a number that is used once
  WaitMark, ///< value
  Reset,    ///< Waits for every stream, then frees all allocations.
  Drain,    ///< -> whether the stream, or with kNoStream any, has failed
};

constexpr uint32_t kNoStream = UINT32_MAX;

/// With the memory checks on, a call about memory that has no payload of its
/// own carries its caller's place, as "ADDRESS FILE".
struct Call {
  Command command;
  uint32_t stream = kNoStream;
  uint64_t address = 0, size = 0, value = 0, offset = 0;
  /// Zero if no reply is wanted.
  uint64_t ticket = 0;
};

/// Its payload is the result's text, or what went wrong.
struct Reply {
  uint64_t ticket = 0;
  /// An aclError.
  int32_t error = 0;
  /// The chip wants the loaded code protected.
  bool read_only = false;
  /// The memory checks found fault with the call, and a debugger is there.
  bool wants_stop = false;
  uint64_t value = 0, size = 0;
  /// The entry points of a kernel, whose index is `value`; 0 where absent.
  uint64_t aic_entry = 0, aiv_entry = 0;
};

/// A launch's payload starts with this. Then come the patches, and the block.
struct Arguments {
  /// The block is in GM already, at this address; or 0.
  uint64_t address = 0;
  uint64_t size = 0, patches = 0;
};

/// Aims the pointer at one offset of the argument block at another.
struct ArgumentPatch {
  uint32_t pointer_offset, data_offset;
};

} // namespace ascend::simulator
