// A 950 can run a kernel as one task with a communication or an AI CPU job.
#include "runtime-stub/Launch.h"

using namespace ascend::stub;

namespace {

/// rtLaunchAttribute_t
struct Attribute {
  static constexpr uint32_t kBlocks = 0;
  uint32_t id, value, rest;
};

/// rtLaunchConfig_t
struct Config {
  const Attribute *attributes;
  uint32_t count;
};

/// rtFusionSubTaskInfo_t, as it is for a kernel.
struct Part {
  static constexpr uint32_t kKernel = 2;
  uint32_t type;
  const void *binary;
  uint64_t tiling_key;
  const Config *config;
  /// In place of the binary and the key.
  const void *stub;
  char rest[936];
};
static_assert(sizeof(Part) == 976);

/// rtFunsionTaskInfo_t
struct Fusion {
  uint32_t count;
  Part parts[2];
};

/// The start of rtFusionArgsEx_t.
struct FusionArgs {
  const void *args;
  const Placeholder *placeholders;
  uint32_t size;
  uint16_t placeholder_count;
  uint8_t cpu_jobs, is_on_device;
};

/// Null if there is none, or if the runtime will refuse it.
const Part *FindKernel(const Fusion *fusion) {
  if (fusion && fusion->count <= std::size(fusion->parts))
    for (const Part &part : std::span(fusion->parts, fusion->count))
      if (part.type == Part::kKernel && part.config && part.config->attributes)
        return &part;
  return nullptr;
}

uint32_t CountBlocks(const Config &config) {
  uint32_t blocks = 0;
  for (const Attribute &attribute : std::span(config.attributes, config.count))
    if (attribute.id == Attribute::kBlocks)
      blocks = attribute.value;
  return blocks;
}

Arguments View(const FusionArgs &args) {
  if (args.is_on_device)
    return Arguments::OnDevice(args.args, args.size);
  return Arguments::OnHost(args.args, args.size,
                           {args.placeholders, args.placeholder_count});
}

} // namespace

HOOK int rtFusionLaunch(void *fusion, void *stream, void *info) {
  auto *args = static_cast<const FusionArgs *>(info);
  std::optional<Launch> launch;
  if (const Part *kernel =
          args ? FindKernel(static_cast<Fusion *>(fusion)) : nullptr)
    launch.emplace(kernel->stub ? KernelKey{kernel->stub}
                                : KernelKey{kernel->binary, kernel->tiling_key},
                   CountBlocks(*kernel->config), stream, View(*args));
  return REAL(rtFusionLaunch)(fusion, stream, info);
}
