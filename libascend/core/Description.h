// What a core file records beside the state of the device.
#pragma once

#include "libascend/device/Device.h"
#include "libascend/device/NotComputed.h"

#include <map>
#include <string>

namespace ascend {

/// The values are the file's, which may also hold others.
enum class RegionKind : uint16_t {
  InvalidTensor = 0,
  GeneralTensor = 1,
  InputTensor = 2,
  OutputTensor = 3,
  Workspace = 4,
  Log = 5,
  Mc2Context = 6,
  TilingData = 7,
  L1 = 8,
  L2 = 9,
  OverflowAddress = 10,
  FftsAddress = 11,
  ShapeTensor = 12,
  Arguments = 101,
  Stack = 102,
  /// The loaded image, which is not an ELF file.
  KernelImage = 103,
  SimtStack = 104,
};

/// As msDebug prints it: "INPUT_TENSOR", "VF_STACK".
std::string GetName(RegionKind kind);
bool IsStack(RegionKind kind);
/// Tensors and workspaces, which carry no element type, name or position.
bool IsTensor(RegionKind kind);
/// Whether each core that uses such a region also records its own view of it.
bool IsCached(RegionKind kind);

/// A range of global memory. Regions may overlap, and may be empty.
struct Region {
  enum class State : uint8_t { Readable, Unreadable, Omitted };

  RegionKind kind = RegionKind::GeneralTensor;
  uint64_t address = 0, size = 0;
  /// Empty if unknown.
  std::vector<uint64_t> shape;
  /// Whose stack it is.
  std::optional<CoreId> core;
  State state = State::Readable;
  /// Just the pages around a pointer, from a buffer whose bounds are not known.
  bool is_excerpt = false;
  /// It is readable, but some of its bytes were not computed.
  bool has_gaps = false;

  bool Contains(uint64_t place) const { return place - address < size; }
};

/// Each part may be empty.
struct KernelFiles {
  /// With no `_mix_aic` or `_mix_aiv`.
  std::string name;
  /// The ELF file that the program gave the runtime.
  llvm::ArrayRef<uint8_t> object;
  /// Found on disk by the kernel's name alone, so perhaps of another build.
  llvm::ArrayRef<uint8_t> file_object, file_json;
};

/// The runtime puts the stream and the task in a file's name, and drops the
/// rest. Our writer keeps whatever it is told.
struct LaunchInfo {
  bool operator==(const LaunchInfo &) const = default;

  /// Such as "Ascend910B1"; empty if not known.
  std::string soc;
  std::optional<uint32_t> stream, task, block_count;
  std::optional<uint64_t> tiling_key;
};

/// What the debugger showed when it saved a core.
struct LiveStop {
  Viewpoint focus;
  /// Such as "breakpoint 1.1".
  std::map<CoreId, std::string> reasons;
  /// How many inlined calls at a core's PC had yet to begin.
  std::map<CoreId, uint16_t> hidden_frames;
};

/// Part of a SIMT thread's stack. The runtime's layout of these is unknown.
struct ThreadStack {
  Viewpoint view;
  uint64_t address = 0;
  uint32_t size = 0;
};

/// Data that the vendor's format has no place for, such as a captured launch.
struct Attachment {
  /// In a capture, each buffer as the launch left it. The regions hold the
  /// buffers as it found them.
  static constexpr llvm::StringLiteral kAfterLaunch = "after";

  std::string name;
  /// For a copy of device memory, where it was. Such copies can be trimmed.
  uint64_t address = 0;
  llvm::ArrayRef<uint8_t> bytes;
  Gaps gaps;
};

/// The runtime tells no debugger where it puts arguments that it takes from the
/// host. At a live stop they get this address, which nothing else has.
constexpr uint64_t kUnknownArgumentsAddress = 0xfffffff00000;

struct CoreDescription {
  KernelFiles kernel;
  LaunchInfo launch;
  /// The Id of `ascend info summary` is an index here.
  std::vector<Region> regions;
  /// The bytes of the Arguments region, if they are known. The writer takes
  /// them from here, as a live device cannot always show them.
  std::vector<uint8_t> arguments;
  std::optional<LiveStop> live_stop;
  std::vector<ThreadStack> thread_stacks;
  std::vector<Attachment> attachments;

  /// The first of its kind.
  const Region *FindRegion(RegionKind kind) const;
  /// Of the regions that hold an address, the one that starts nearest to it.
  const Region *FindRegion(uint64_t address) const;
  /// Those bytes of `arguments`; empty if the range is not all within them.
  llvm::ArrayRef<uint8_t> ViewArguments(uint64_t address, uint64_t size) const;
};

} // namespace ascend
