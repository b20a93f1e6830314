#include "runtime-stub/Arguments.h"

using namespace ascend::stub;

Arguments Arguments::OnHost(const void *bytes, size_t size,
                            std::span<const Placeholder> placeholders) {
  if (!bytes)
    return {};
  return {{static_cast<const char *>(bytes), size},
          0,
          size,
          placeholders.first(placeholders.data() ? placeholders.size() : 0)};
}

Arguments Arguments::OnDevice(const void *bytes, size_t size) {
  return {.device_address = ToAddress(bytes), .size = size};
}

Arguments Arguments::From(const ArgsEx *info) {
  if (!info)
    return {};
  if (info->is_on_device)
    return OnDevice(info->args, info->size);
  Arguments arguments = OnHost(info->args, info->size,
                               {info->placeholders, info->placeholder_count});
  if (info->has_tiling)
    arguments.tiling = info->tiling;
  return arguments;
}

PackedArguments PackedArguments::FromArray(const void *function,
                                           void **values) {
  std::string bytes;
  size_t count, offset, size;
  Unnoticed unnoticed;
  if (!values || REAL(rtFunctionGetParamCount)(function, &count) != 0)
    return {};
  for (size_t index = 0; index < count; ++index) {
    if (!values[index] ||
        REAL(rtFunctionGetParamInfo)(function, index, &offset, &size) != 0)
      return {};
    bytes.resize(std::max(bytes.size(), offset + size));
    std::memcpy(&bytes[offset], values[index], size);
  }
  return {bytes};
}
