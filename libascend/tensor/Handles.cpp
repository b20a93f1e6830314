#include "libascend/tensor/Handles.h"

#include "libascend/binary/KernelJson.h"
#include "libascend/chip/Chip.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace ascend {
namespace {

/// Past any device's memory.
constexpr uint64_t kAddressLimit = uint64_t(1) << 48;
constexpr uint64_t kCountLimit = uint64_t(1) << 38;

constexpr MemorySpace kBuffers[] = {MemorySpace::UB,  MemorySpace::L1,
                                    MemorySpace::L0A, MemorySpace::L0B,
                                    MemorySpace::L0C, MemorySpace::FB};

Expected<MemorySpace> FindBuffer(const LocalHandle &handle, const Chip &chip,
                                 CoreType core) {
  auto exists = [&](MemorySpace space) {
    return chip.GetMemorySize(core, space) != 0;
  };
  if (!handle.logic_position) {
    if (llvm::count_if(kBuffers, exists) != 1)
      return Fail("unavailable: logicPos is optimised out or unreadable");
    return *llvm::find_if(kBuffers, exists);
  }
  if (handle.position.empty() || handle.position == "GM")
    return Fail("uninitialised (logicPos = {0})", *handle.logic_position);
  const std::optional<MemorySpace> space =
      chip.GetSpaceOfTPosition(handle.position);
  if (!space || space == MemorySpace::GM)
    return Fail("at {0}, which is in no buffer that can be read",
                handle.position);
  return *space;
}

} // namespace

Error Locate(const LocalHandle &handle, Subject &subject) {
  const CoreId core = subject.view.core;
  const Chip &chip = subject.device->GetChip();
  if (Error error = FindBuffer(handle, chip, core.type).moveInto(subject.space))
    return error;
  if (!handle.offset)
    return Fail("unavailable: bufferAddr is optimised out or unreadable");
  const uint64_t end =
      std::max<uint64_t>(chip.GetMemorySize(core.type, subject.space),
                         subject.device->GetMemorySize(core, subject.space));
  if (end == 0)
    return Fail(
        "uninitialised, or another core's: {0} is in {1}, which {2} lacks",
        handle.position, GetName(subject.space), GetName(core));
  if (*handle.offset >= end)
    return Fail("uninitialised (bufferAddr = {0:x} is outside {1})",
                *handle.offset, GetName(subject.space));
  subject.address = *handle.offset;
  // Kernels that place their tensors by hand leave dataLen unset.
  if (handle.size > 0 && handle.size <= end)
    subject.size = handle.size;
  return Error::success();
}

Error Locate(const GlobalHandle &handle, Subject &subject) {
  if (!handle.address)
    return Fail("unavailable: address_ is optimised out or unreadable");
  if (*handle.address < kStackWindowEnd || *handle.address >= kAddressLimit)
    return Fail("uninitialised (address_ = {0:x})", *handle.address);
  subject.space = MemorySpace::GM;
  subject.address = *handle.address;
  // SetGlobalBuffer with no size leaves bufferSize_ as it was.
  if (subject.type && handle.count > 0 && handle.count < kCountLimit)
    subject.size = subject.type->GetSizeOf(*handle.count);
  return Error::success();
}

llvm::StringRef GetQueuePosition(const Chip &chip, llvm::StringRef source,
                                 llvm::StringRef destination) {
  const bool leaves_core =
      chip.GetSpaceOfTPosition(destination) == MemorySpace::GM;
  return leaves_core || destination == "GM" ||
                 (source == "CO1" && destination == "CO2")
             ? source
             : destination;
}

std::optional<ElementType> FindTypeInJson(const CoreDescription &description,
                                          const Region &region) {
  // A runtime that knows no roles calls every buffer an input.
  const bool is_input = region.kind == RegionKind::InputTensor;
  if ((!is_input && region.kind != RegionKind::OutputTensor) ||
      !description.FindRegion(RegionKind::OutputTensor))
    return std::nullopt;
  const auto json =
      llvm::expectedToOptional(ParseKernelJson(description.kernel.file_json));
  const llvm::json::Object *support =
      json ? json->getObject("supportInfo") : nullptr;
  const llvm::json::Array *parameters =
      support ? support->getArray(is_input ? "inputs" : "outputs") : nullptr;
  if (!parameters)
    return std::nullopt;

  std::vector<std::optional<ElementType>> types;
  bool has_list = false;
  for (const llvm::json::Value &parameter : *parameters) {
    const llvm::json::Array *list = parameter.getAsArray();
    const llvm::json::Object *fields =
        (list && !list->empty() ? list->front() : parameter).getAsObject();
    if (!fields)
      continue;
    has_list |= list || fields->getString("paramType") == "dynamic";
    types.push_back(ElementType::Find(fields->getString("dtype").value_or("")));
  }
  // A null tensor has no region and a list has many, so the order may not hold.
  auto is_peer = [&](const Region &other) { return other.kind == region.kind; };
  if (!has_list &&
      size_t(llvm::count_if(description.regions, is_peer)) == types.size())
    return types[std::count_if(description.regions.data(), &region, is_peer)];
  return !types.empty() && llvm::all_equal(types) ? types.front()
                                                  : std::nullopt;
}

} // namespace ascend
