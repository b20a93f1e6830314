#include "simulator/device/Firmware.h"

#include "simulator/device/ErrorRecord.h"
#include "simulator/device/FaultReport.h"

namespace ascend::simulator {
namespace {

using wire::Command;
using wire::MemoryType;
using Payload = Firmware::Payload;

constexpr Payload kDone{};
constexpr std::nullopt_t kRefused = std::nullopt;

template <typename T> Payload Reply(const T &value) {
  Payload payload{};
  wire::Pack(payload, value);
  return payload;
}

uint64_t GetWirePc(const CoreState &state) {
  return state.position == Position::Simd ? state.pc & wire::kSimdPcMask
                                          : state.pc;
}

bool IsSelected(uint32_t magic, const wire::Bitmaps &cores, CoreId id) {
  uint64_t word = id.type == CoreType::AIC ? cores.aic[id.index / 64]
                                           : cores.aiv[id.index / 64];
  return magic == 0 || word >> id.index % 64 & 1;
}

bool IsValidMask(uint32_t magic, const wire::Bitmaps &cores) {
  return magic == wire::kMaskMagic || (magic | cores.aic[0] | cores.aic[1] |
                                       cores.aiv[0] | cores.aiv[1]) == 0;
}

wire::Bitmaps Widen(const wire::CoreMask &mask) {
  return {{mask.aic_mask}, {mask.aiv_mask}};
}

wire::CoreErrors Encode(const Chip &chip, const ErrorBit *bit) {
  if (!bit)
    return {};
  if (!chip.protocol.wide_bitmaps) {
    // No source says where these chips' six registers go; they come in order.
    auto word = [&](unsigned index) {
      return bit->code / 32 == index ? 1u << bit->code % 32 : 0;
    };
    return {word(0), word(1), word(2), word(3), word(4), 0, word(5)};
  }
  auto word = [&](llvm::StringRef unit) {
    return bit->register_name.starts_with(unit) ? uint64_t{1} << bit->code % 64
                                                : 0;
  };
  return {word("CUBE"), uint32_t(word("SU")),  uint32_t(word("SC")),
          word("VEC"),  uint32_t(word("MTE")), 0,
          word("L1")};
}

/// The byte of a 310P's L0 that the wire has at `place`, if any.
std::optional<uint64_t> Unscramble(const Core &core, Memory memory,
                                   uint64_t place) {
  if (memory != Memory::L0C)
    return place % 2 ? std::nullopt : std::optional(place / 2);
  uint64_t size = core.l0c_element_size, rest = place & 0xffff;
  if (size != 2 && size != 4)
    return place;
  uint64_t m = size == 4 ? rest / 16
                         : rest / 256 * 32 + rest / 32 % 2 * 16 +
                               rest / 64 % 4 * 4 + rest / 8 % 4;
  uint64_t n = (place >> 16) * 4 + rest / size % 4;
  return n < 16 ? std::optional((m * 16 + n) * size + rest % size)
                : std::nullopt;
}

Payload Mark(Payload payload, uint32_t not_computed) {
  if (not_computed)
    wire::Pack(payload,
               wire::MarkedBlock{wire::Unpack<wire::Block>(payload),
                                 wire::MarkedBlock::kMagic, not_computed});
  return payload;
}

std::optional<Payload> ReadLocal(const Core &core, Memory memory,
                                 uint64_t address,
                                 const NotComputed &not_computed) {
  bool scrambled = core.GetChip().protocol.scrambled_l0 &&
                   memory >= Memory::L0A && memory <= Memory::L0C;
  Payload payload;
  payload.fill(0xa5);
  uint32_t mask = 0;
  for (uint64_t i = 0; i < wire::kBlockSize; ++i)
    if (std::optional<uint64_t> place =
            scrambled ? Unscramble(core, memory, address + i) : address + i) {
      const uint8_t *byte = core.LocateLocal(memory, *place, 1);
      if (!byte)
        return kRefused;
      payload[i] = *byte;
      mask |= not_computed.GetMask(byte, 1) << i;
    }
  return Mark(payload, mask);
}

std::optional<Payload> CopyFrom(const uint8_t *bytes, size_t size,
                                const NotComputed &not_computed) {
  if (!bytes)
    return kRefused;
  Payload payload{};
  std::copy_n(bytes, size, payload.begin());
  return Mark(payload, not_computed.GetMask(bytes, size));
}

} // namespace

Firmware::Firmware(Machine &machine,
                   std::function<void(const wire::Event &)> post_event)
    : m_machine(machine), m_chip(machine.GetSettings().chip),
      m_registers(m_chip), m_post_event(std::move(post_event)) {}

template <typename Query>
std::optional<Payload> Firmware::With(
    const wire::Request &request,
    std::optional<Payload> (Firmware::*handler)(Command, const Query &)) {
  if (request.data_len != sizeof(Query))
    return kRefused;
  return (this->*handler)(request.req_id, wire::Unpack<Query>(request.params));
}

std::optional<Payload> Firmware::Handle(const wire::Request &request) {
  Command command = request.req_id;
  bool empty = request.data_len == 0, wide = m_chip.protocol.wide_bitmaps;
  if (command == Command::Enable && empty) {
    m_machine.SetListener([this](const CoreState &state, uint16_t thread) {
      Dim3 dim = state.thread_dim;
      m_post_event({uint8_t(state.id.type),
                    uint8_t(state.position),
                    {},
                    uint32_t(state.status),
                    state.id.index,
                    0,
                    GetWirePc(state),
                    dim.x,
                    dim.y,
                    dim.z,
                    state.position == Position::Simt ? thread : uint16_t(0)});
    });
    return kDone;
  }
  if (!m_machine.IsDebugged())
    return kRefused;

  switch (command) {
  case Command::Disable:
    if (!empty)
      return kRefused;
    m_machine.SetListener(nullptr);
    return kDone;
  case Command::GetDevicesInfo:
    return empty ? std::optional(GetDevice()) : kRefused;
  case Command::Resume:
    if (m_chip.protocol.resumes_all_cores)
      return empty ? Run(command, {}) : kRefused;
    [[fallthrough]];
  case Command::SingleStep:
    return wide ? With(request, &Firmware::Run)
                : With(request, &Firmware::RunShort);
  case Command::InvalidateInstructionCache:
    return wide ? With(request, &Firmware::InvalidateWide)
                : With(request, &Firmware::Invalidate);
  case Command::SetHardBreakpoint:
  case Command::UnsetHardBreakpoint:
    return With(request, &Firmware::SetBreakpoint);
  case Command::GetCoresInfo:
    return With(request, &Firmware::GetCore);
  case Command::GetWarpInfo:
    return With(request, &Firmware::GetWarp);
  case Command::ReadRegister:
    return With(request, &Firmware::ReadRegister);
  case Command::ReadLocalMemory:
    return With(request, &Firmware::ReadMemory);
  case Command::ExplainStop:
    return With(request, &Firmware::Explain);
  case Command::TaskKill:
    return With(request, &Firmware::Kill);
  default:
    return kRefused;
  }
}

Core *Firmware::FindCore(unsigned type, unsigned index) {
  if (type > unsigned(CoreType::AIV) ||
      index >= m_chip.CountCores(CoreType(type)))
    return nullptr;
  return &m_machine.GetCores()[type * m_chip.aic_count + index];
}

Core *Firmware::FindHalted(unsigned type, unsigned index) {
  Core *core = FindCore(type, index);
  return core && core->busy && core->motion == Core::Motion::Halted ? core
                                                                    : nullptr;
}

Payload Firmware::GetDevice() const {
  auto low = [](unsigned count) {
    return llvm::maskTrailingOnes<uint64_t>(std::min(count, 64u));
  };
  auto high = [&](unsigned count) { return low(std::max(count, 64u) - 64); };
  unsigned aic = m_chip.aic_count, aiv = m_chip.aiv_count;
  return m_chip.protocol.wide_bitmaps
             ? Reply(
                   wire::Bitmaps{{low(aic), high(aic)}, {low(aiv), high(aiv)}})
             : Reply(wire::DeviceInfo{low(aic), low(aiv)});
}

std::optional<Payload> Firmware::RunShort(Command command,
                                          const wire::CoreMask &mask) {
  return Run(command, {mask.magic, Widen(mask)});
}

std::optional<Payload> Firmware::Run(Command command, const wire::Run950 &run) {
  if (!IsValidMask(run.magic, run.cores))
    return kRefused;
  llvm::SmallVector<Core *, 128> cores;
  for (Core &core : m_machine.GetCores())
    if (core.busy && core.motion == Core::Motion::Halted &&
        IsSelected(run.magic, run.cores, core.GetId()))
      cores.push_back(&core);
  // A step that ends a task's last block leaves nothing to resume.
  if (cores.empty() &&
      (command == Command::SingleStep || m_machine.HasKilled()))
    return kRefused;
  if (command == Command::Resume) {
    m_machine.Resume(cores);
    return kDone;
  }

  std::optional<unsigned> warp;
  if (Position(run.pos_type) == Position::Simt && !run.enable_all_warp)
    for (const Core *core : cores) {
      std::optional<uint16_t> thread =
          GetThreadNumber(core->GetSimt().GetDim(),
                          {run.thread_id_x, run.thread_id_y, run.thread_id_z});
      if (!thread || core->GetPosition() != Position::Simt ||
          warp.value_or(*thread / kWarpSize) != *thread / kWarpSize)
        return kRefused;
      warp = *thread / kWarpSize;
    }
  m_machine.Step(cores, warp);
  return kDone;
}

std::optional<Payload> Firmware::Invalidate(Command command,
                                            const wire::Invalidate &order) {
  if (m_chip.protocol.resumes_all_cores && order.cores.magic)
    return kRefused;
  return InvalidateWide(command, {order.enable_all,
                                  order.redirect_ifu,
                                  {},
                                  order.virt_addr,
                                  order.cores.magic,
                                  Widen(order.cores)});
}

std::optional<Payload>
Firmware::InvalidateWide(Command, const wire::Invalidate950 &order) {
  if (!IsValidMask(order.magic, order.cores))
    return kRefused;
  m_machine.Invalidate(order.enable_all
                           ? std::nullopt
                           : std::optional(uint64_t{order.virt_addr}));
  return kDone;
}

std::optional<Payload> Firmware::SetBreakpoint(Command command,
                                               const wire::HwBreak &order) {
  auto &breakpoints = m_machine.hardware_breakpoints;
  uint64_t address = order.virt_addr;
  auto is_halted = [](const Core &core) {
    return core.busy && core.motion == Core::Motion::Halted;
  };
  if (!order.enable_all || llvm::none_of(m_machine.GetCores(), is_halted))
    return kRefused;
  if (command == Command::UnsetHardBreakpoint)
    return breakpoints.erase(address) ? std::optional(kDone) : kRefused;
  if (breakpoints.size() >= m_chip.protocol.hardware_breakpoints &&
      !breakpoints.contains(address))
    return kRefused;
  breakpoints[address] = order.stream_id;
  return kDone;
}

std::optional<Payload> Firmware::GetCore(Command,
                                         const wire::CoreQuery &query) {
  std::optional<CoreState> listed = m_machine.GetListed(query.info_idx);
  if (!listed)
    return query.info_idx == 0 ? std::optional(kDone) : kRefused;
  const CoreState &state = *listed;
  if (query.require_err_info)
    return Reply(Encode(
        m_chip, ErrorRecord(*FindCore(unsigned(state.id.type), state.id.index))
                    .GetBit()));
  return Reply(wire::CoreInfo{
      uint8_t(state.id.index), uint8_t(state.position),
      uint16_t(m_machine.CountListed()), uint32_t(state.id.type), *state.stream,
      *state.task, *state.block, uint32_t(state.status), GetWirePc(state),
      state.thread_dim.x, state.thread_dim.y, state.thread_dim.z});
}

std::optional<Payload> Firmware::GetWarp(Command,
                                         const wire::WarpQuery &query) {
  const Core *core = FindCore(query.core_type, query.core_id);
  if (!core || query.bkpt_type != query.kBkptType ||
      core->GetPosition() != Position::Simt ||
      (core->status != CoreStatus::Killed &&
       !FindHalted(query.core_type, query.core_id)))
    return kRefused;
  unsigned count = CountWarps(core->GetSimt().GetDim());
  if (query.warp_id >= count)
    return kRefused;
  Warp warp = core->GetSimt().GetWarp(query.warp_id);
  return Reply(wire::WarpInfo{query.core_id, query.warp_id, uint8_t(count), 0,
                              warp.pc, warp.active_lanes});
}

std::optional<Payload> Firmware::ReadRegister(Command,
                                              const wire::RegQuery &query) {
  const Core *core = FindHalted(query.core_type, query.core_id);
  const Register *reg = m_registers.Find(query.src_addr);
  if (!core || !reg || reg->access == Register::Access::CoreOnly ||
      !reg->IsOn(core->GetId().type))
    return kRefused;
  std::optional<wire::Block> cell =
      m_registers.Read(*core, *reg, query.src_addr);
  return cell ? Reply(*cell) : Mark({}, UINT32_MAX);
}

std::optional<Payload> Firmware::ReadMemory(Command,
                                            const wire::MemQuery &query) {
  const Core *core = FindHalted(query.core_type, query.core_id);
  uint64_t address = query.src_addr;
  const NotComputed &not_computed = m_machine.GetMemory().not_computed;
  if (!core ||
      (query.mem_type != MemoryType::SimtStack && address % wire::kBlockSize))
    return kRefused;
  if (query.mem_type == MemoryType::Out && address >= kStackWindowEnd)
    return CopyFrom(m_machine.GetMemory().Locate(address, wire::kBlockSize),
                    wire::kBlockSize, not_computed);

  auto is_stack_of = [&](Position position) {
    return m_chip.GetMemoryType(MemorySpace::Stack, position) ==
           uint32_t(query.mem_type);
  };
  if (core->GetPosition() == Position::Simt && is_stack_of(Position::Simt)) {
    const Simt &simt = core->GetSimt();
    std::optional<uint16_t> thread =
        GetThreadNumber(simt.GetDim(), {query.thread_id_x, query.thread_id_y,
                                        query.thread_id_z});
    return CopyFrom(thread
                        ? core->LocateWindow(simt.GetThread(*thread), address,
                                             wire::kSimtStackBlockSize)
                        : nullptr,
                    wire::kSimtStackBlockSize, not_computed);
  }
  if (is_stack_of(Position::Scalar) || is_stack_of(core->GetPosition()))
    return CopyFrom(
        core->LocateWindow(core->GetScalar(), address, wire::kBlockSize),
        wire::kBlockSize, not_computed);

  std::optional<MemorySpace> space =
      GetSpaceOfMemoryType(uint32_t(query.mem_type));
  std::optional<Memory> memory = space ? ToMemory(*space) : std::nullopt;
  return memory ? ReadLocal(*core, *memory, address, not_computed) : kRefused;
}

std::optional<Payload> Firmware::Explain(Command,
                                         const wire::ExplainQuery &query) {
  const Core *core = FindHalted(query.core_type, query.core_id);
  if (!core)
    return kRefused;
  Payload payload{};
  llvm::copy(
      llvm::StringRef(ExplainStop(*core)).substr(query.offset, payload.size()),
      payload.begin());
  return payload;
}

std::optional<Payload> Firmware::Kill(Command, const wire::Kill &order) {
  return m_machine.Kill(order.stream_id) ? std::optional(kDone) : kRefused;
}

} // namespace ascend::simulator
