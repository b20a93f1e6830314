#include "libascend/device/Fault.h"

#include "libascend/chip/Chip.h"
#include "libascend/chip/Simt.h"

namespace ascend {
namespace {

std::optional<uint64_t> ReadIfKnown(Device &device, CoreId core,
                                    llvm::StringRef name) {
  return llvm::expectedToOptional(device.ReadRegister({core}, name));
}

std::vector<FieldValue> ReadFields(Device &device, const Fault &fault) {
  std::vector<FieldValue> fields;
  for (const InfoField &field : device.GetChip().info_fields) {
    if (llvm::none_of(fault.bits, [&](const ErrorBit *bit) {
          return field.AppliesTo(*bit);
        }))
      continue;
    std::optional<uint64_t> low =
        ReadIfKnown(device, fault.core.id, field.low_register);
    std::optional<uint64_t> high =
        field.high_register.empty()
            ? 0
            : ReadIfKnown(device, fault.core.id, field.high_register);
    if (low && high)
      fields.push_back({&field, field.Extract(*high << 32 | *low)});
  }
  return fields;
}

std::vector<Warp> IfKnown(Expected<std::vector<Warp>> warps) {
  return llvm::expectedToOptional(std::move(warps))
      .value_or(std::vector<Warp>());
}

uint16_t GetLowestThread(llvm::ArrayRef<Warp> warps, unsigned warp) {
  uint32_t lanes = warp < warps.size() ? warps[warp].active_lanes : 0;
  return warp * kWarpSize + (lanes ? std::countr_zero(lanes) : 0);
}

std::optional<uint16_t> FindFaultingThread(Device &device, const Fault &fault) {
  for (auto [field, warp] : fault.fields)
    if (field->name == "warp" && warp < CountWarps(fault.core.thread_dim))
      return GetLowestThread(IfKnown(device.GetWarps(fault.core.id)), warp);
  return std::nullopt;
}

} // namespace

llvm::StringRef Fault::GetUnit() const {
  if (bits.empty())
    return "";
  return bits.front()->unit.empty() ? "UNKNOWN" : bits.front()->unit;
}

std::string Fault::GetStopReason() const {
  return bits.empty() ? "" : GetUnit().str() + "_ERROR";
}

Expected<Fault> AnalyzeFault(Device &device, const CoreState &core) {
  Fault fault{.core = core, .reported = device.HasErrorRecord(core.id)};
  if (core.status != CoreStatus::Exception)
    return fault;
  Expected<std::vector<uint16_t>> codes = device.GetErrorBits(core.id);
  if (!codes)
    return codes.takeError();
  for (uint16_t code : *codes)
    if (const ErrorBit *bit = device.GetChip().FindErrorBit(code))
      fault.bits.push_back(bit);
  std::ranges::sort(fault.bits, {}, [](const ErrorBit *bit) {
    return std::tuple(bit->rank, bit->unit.empty(), bit->code);
  });

  auto read_info = [&](llvm::StringRef name) {
    return ReadIfKnown(device, core.id, name);
  };
  // Without the raw PC's high bits, the latched ones locate nothing.
  if (core.pc != 0)
    fault.corrections =
        CorrectPc(device.GetChip(), {.raw_pc = core.pc,
                                     .error_codes = *codes,
                                     .read_info = read_info,
                                     .code = device.GetCodeRange()});
  fault.fields = ReadFields(device, fault);
  fault.thread = FindFaultingThread(device, fault);
  return fault;
}

Expected<std::vector<Fault>> AnalyzeFaults(Device &device) {
  Expected<llvm::ArrayRef<CoreState>> cores = device.GetCores();
  if (!cores)
    return cores.takeError();
  std::vector<Fault> faults;
  for (const CoreState &core : *cores)
    if (Error error =
            AnalyzeFault(device, core).moveInto(faults.emplace_back()))
      return error;
  return faults;
}

const Fault *FindFirstFault(llvm::ArrayRef<Fault> faults) {
  const Fault *first =
      std::ranges::max_element(faults, {}, [](const Fault &fault) {
        return std::tuple(!fault.corrections.empty(), fault.IsFaulting(),
                          fault.reported);
      });
  return faults.empty() ? nullptr : first;
}

Expected<std::vector<Warp>> GetCorrectedWarps(Device &device,
                                              const Fault &fault) {
  Expected<std::vector<Warp>> warps = device.GetWarps(fault.core.id);
  // Only the vector unit's PC lies in the SIMT function.
  auto latched =
      std::ranges::find(fault.corrections, "VEC", &PcCorrection::unit);
  if (warps && fault.thread && latched != fault.corrections.end())
    (*warps)[*fault.thread / kWarpSize].pc = latched->pc;
  return warps;
}

Viewpoint ChooseViewpoint(Device &device, const Fault &fault) {
  if (fault.thread || CountThreads(fault.core.thread_dim) == 0)
    return {fault.core.id, fault.thread};
  std::vector<Warp> warps = IfKnown(device.GetLeadingWarps(fault.core.id));
  auto active = std::ranges::find_if(warps, &Warp::active_lanes);
  return {fault.core.id,
          GetLowestThread(warps,
                          active == warps.end() ? 0 : active - warps.begin())};
}

} // namespace ascend
