#include "simulator/device/Registers.h"

#include "llvm/ADT/StringSwitch.h"

namespace ascend::simulator {
namespace {

using native::Special;

constexpr unsigned kGeneralRegisters = 32, kThreadCells = 4096;

uint64_t CountCells(const Register &reg) {
  return reg.access == Register::Access::Warp     ? kMaxWarps
         : reg.access == Register::Access::Thread ? kThreadCells
                                                  : reg.size / reg.cell_size;
}

/// The hardware's layout is not public. Here each pipe that sets flags for this
/// one has a byte, by its number, save that the fixpipe has the last.
uint64_t GetEventTable(const Core &core, Pipe to) {
  uint64_t table = 0;
  for (unsigned from = 0; from < Core::kPipes; ++from)
    for (unsigned event = 0; event < Core::kEvents; ++event)
      if (core.flags[from][unsigned(to)][event])
        table |= uint64_t{1} << (8 * std::min(from, 7u) + event);
  return table;
}

std::optional<unsigned> GetNumber(llvm::StringRef name,
                                  llvm::StringRef prefix) {
  unsigned number;
  return name.consume_front(prefix) && !name.getAsInteger(10, number)
             ? std::optional(number)
             : std::nullopt;
}

/// Its place among the scalar unit's registers, if it has one.
std::optional<unsigned> GetSlot(const Register &reg) {
  return llvm::StringSwitch<std::optional<unsigned>>(reg.name)
      .Case("CONDITION_FLAG", kFlagRegister)
      .Case("CTRL", kControlRegister)
      .Case("LPCNT", kLoopCountRegister)
      .Case("FFTS_BASE_ADDR", kFftsRegister)
      .Default(GetNumber(reg.name, "GPR"));
}

std::optional<uint64_t> Get(const Context &context, unsigned number,
                            unsigned shift = 0, unsigned width = 64) {
  if (context.GetCause(number))
    return std::nullopt;
  return context.x[number] >> shift & llvm::maskTrailingOnes<uint64_t>(width);
}

std::optional<uint64_t> ReadPlain(const Core &core, const Register &reg) {
  if (std::optional<unsigned> slot = GetSlot(reg))
    return Get(core.GetScalar(), *slot);
  if (reg.role == Register::Role::PC)
    return core.GetPosition() == Position::Scalar ? core.GetPc()
                                                  : core.GetScalar().pc;
  if (std::optional<unsigned> number = GetNumber(reg.name, "TPES"))
    return Get(core.GetSimd(), *number, 0, 32);
  if (std::optional<unsigned> number = GetNumber(reg.name, "S"))
    return Get(core.GetSimd(), *number % kGeneralRegisters, 32);

  Dim3 dim =
      core.GetPosition() == Position::Simt ? core.GetSimt().GetDim() : Dim3();
  return llvm::StringSwitch<std::optional<uint64_t>>(reg.name)
      .Case("VPC", core.GetSimd().pc & wire::kSimdPcMask)
      .Case("VTHREADDIM_X", dim.x)
      .Case("VTHREADDIM_Y", dim.y)
      .Case("VTHREADDIM_Z", dim.z)
      .Case("BLOCKID", core.ReadSpecial(Special::BlockId))
      .Case("BLOCKDIM", core.ReadSpecial(Special::BlockCount))
      .Case("PARA_BASE", core.ReadSpecial(Special::ParaBase))
      .Case("SYS_CNT", core.RunsStandIn()
                           ? std::optional(core.ReadSpecial(Special::Cycles))
                           : std::nullopt)
      .Cases({"COREID", "CORE_ID"}, core.ReadSpecial(Special::CoreId))
      .Case("VEC_CORE_ID", core.GetId().index)
      .Case("CALL_DEPTH_CNT", core.GetScalar().depth)
      .Case("KICK_START_PC", core.GetEntry())
      .Case("SET_CROSS_CORE_CNT",
            core.GetTask().cross_flags.GetCounts(core.GetSeat()))
      .Case("SCALAR_EVENT_TABLE", GetEventTable(core, Pipe::Scalar))
      .Case("VEC_EVENT_TABLE", GetEventTable(core, Pipe::Vector))
      .Case("CUBE_EVENT_TABLE", GetEventTable(core, Pipe::Cube))
      .Case("MTE1_EVENT_TABLE", GetEventTable(core, Pipe::Mte1))
      .Case("MTE2_EVENT_TABLE", GetEventTable(core, Pipe::Mte2))
      .Case("MTE3_EVENT_TABLE", GetEventTable(core, Pipe::Mte3))
      .Case("FIXP_EVENT_TABLE", GetEventTable(core, Pipe::Fixpipe))
      .Default(core.RunsStandIn() ? std::optional(0) : std::nullopt);
}

/// One register of eight lanes: the inverse of LocateThreadRegister.
std::optional<std::array<uint32_t, 8>> ReadLanes(const Simt &simt,
                                                 unsigned cell) {
  unsigned row = cell >> 2 & 0x7f,
           number = row % CountThreadRegisters(simt.GetDim()),
           high = row - number;
  unsigned warp = (cell >> 10 & 3) | (cell >> 9 & 1) << 2 |
                  (high >> 6 & 1) << 3 | (high >> 5 & 1) << 4 |
                  (high >> 4 & 1) << 5;
  std::array<uint32_t, 8> lanes{};
  for (auto [lane, value] : llvm::enumerate(lanes))
    if (unsigned thread = warp * kWarpSize + cell % 4 * lanes.size() + lane;
        thread < CountThreads(simt.GetDim()) &&
        number / 2 < kGeneralRegisters) {
      std::optional<uint64_t> half =
          Get(simt.GetThread(thread), kGeneralRegisters - 1 - number / 2,
              number % 2 * 32);
      if (!half)
        return std::nullopt;
      value = *half;
    }
  return lanes;
}

template <typename T>
std::optional<wire::Block> ToCell(const std::optional<T> &value) {
  if (!value)
    return std::nullopt;
  wire::Block cell{};
  wire::Pack(cell, *value);
  return cell;
}

} // namespace

Registers::Registers(const Chip &chip) {
  // Of registers that share a cell, the one that is exactly that cell wins.
  for (const Register &reg : chip.registers)
    if (auto [known, is_new] = m_registers.emplace(reg.address, &reg);
        !is_new && reg.size == reg.cell_size &&
        reg.size > known->second->cell_size)
      known->second = &reg;
}

const Register *Registers::Find(uint64_t address) const {
  auto found = m_registers.lower_bound(address);
  return found != m_registers.end() &&
                 address - found->first < CountCells(*found->second)
             ? found->second
             : nullptr;
}

std::optional<wire::Block>
Registers::Read(const Core &core, const Register &reg, uint64_t address) const {
  const Simt &simt = core.GetSimt();
  unsigned index = address - reg.address;
  if (reg.name == "MASK" && !core.GetChip().has_vector_functions)
    return ToCell(Get(core.GetScalar(), kMaskRegisters + index));
  if (reg.access == Register::Access::Plain)
    return ToCell(ReadPlain(core, reg));
  if (core.GetPosition() != Position::Simt)
    return wire::Block{};
  if (reg.access == Register::Access::Thread)
    return ToCell(ReadLanes(simt, index));
  if (index >= CountWarps(simt.GetDim()))
    return wire::Block{};
  Warp warp = simt.GetWarp(index);
  return ToCell(
      std::optional(reg.name == "SIMT_PC" ? warp.pc : warp.active_lanes));
}

} // namespace ascend::simulator
