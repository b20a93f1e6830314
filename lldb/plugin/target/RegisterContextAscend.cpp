#include "lldb/plugin/target/RegisterContextAscend.h"

#include "libascend/chip/Chip.h"
#include "lldb/plugin/target/ThreadAscend.h"

#include "lldb/Utility/RegisterValue.h"
#include "llvm/ADT/MapVector.h"

namespace ascend::plugin {

/// They come first, belong to no set, and are there for expressions.
enum VirtualRegister {
  kFramePc,
  kBlock,
  kCore,
  kSimtThread,
  kDimX,
  kDimY,
  kDimZ,
  kVirtualRegisters
};

struct RegisterTable {
  RegisterTable(const Chip &chip, CoreType type);

  void Add(const char *name, const char *alias, unsigned size,
           lldb::Format format, uint32_t dwarf, uint32_t generic) {
    uint32_t index = infos.size();
    infos.push_back({name,
                     alias,
                     size,
                     0,
                     size > 8 ? lldb::eEncodingVector : lldb::eEncodingUint,
                     format,
                     {dwarf, dwarf, generic, index, index}});
  }

  std::vector<RegisterInfo> infos;
  /// Of those after the virtual ones.
  std::vector<const Register *> registers;
  llvm::MapVector<llvm::StringRef, std::vector<uint32_t>> members;
  std::vector<RegisterSet> sets;
};

static uint32_t GetGenericNumber(Register::Role role) {
  return role == Register::Role::SP   ? LLDB_REGNUM_GENERIC_SP
         : role == Register::Role::FP ? LLDB_REGNUM_GENERIC_FP
         : role == Register::Role::RA ? LLDB_REGNUM_GENERIC_RA
                                      : LLDB_INVALID_REGNUM;
}

static lldb::Format GetFormat(Register::Format format) {
  switch (format) {
  case Register::Format::Decimal:
    return lldb::eFormatUnsigned;
  case Register::Format::VectorOfU8:
    return lldb::eFormatVectorOfUInt8;
  case Register::Format::VectorOfU32:
    return lldb::eFormatVectorOfUInt32;
  default:
    return lldb::eFormatHex;
  }
}

/// msDebug's groups, but with the SIMD and SIMT register files apart.
static llvm::StringRef GetSetName(const Register &reg) {
  return reg.position == Position::Scalar ? reg.group : GetName(reg.position);
}

RegisterTable::RegisterTable(const Chip &chip, CoreType type) {
  auto text = [](llvm::StringRef name) {
    return ConstString(name).AsCString();
  };
  Add("frame_pc", nullptr, 8, lldb::eFormatHex, LLDB_INVALID_REGNUM,
      LLDB_REGNUM_GENERIC_PC);
  for (const char *name :
       {"block", "core", "thread", "dim_x", "dim_y", "dim_z"})
    Add(name, nullptr, 4, lldb::eFormatUnsigned, LLDB_INVALID_REGNUM,
        LLDB_INVALID_REGNUM);

  for (const Register &reg : chip.registers)
    if (reg.IsOn(type))
      registers.push_back(&reg);
  // The set that `register read` shows is the PC's.
  members[chip.GetRegister(Register::Role::PC).group];
  for (const Register *reg : registers)
    members[GetSetName(*reg)];
  std::ranges::sort(registers, [](const Register *a, const Register *b) {
    return std::pair(a->name.size(), a->name) <
           std::pair(b->name.size(), b->name);
  });
  for (const Register *reg : registers) {
    members[GetSetName(*reg)].push_back(infos.size());
    Add(text(reg->name), text(reg->alt_name), reg->size, GetFormat(reg->format),
        reg->dwarf ? *reg->dwarf : LLDB_INVALID_REGNUM,
        GetGenericNumber(reg->role));
  }
  for (auto &[group, indexes] : members)
    sets.push_back({sets.empty() ? "Registers" : text(group), text(group),
                    indexes.size(), indexes.data()});
}

RegisterContextAscend::RegisterContextAscend(ThreadAscend &thread,
                                             uint32_t concrete_frame)
    : RegisterContext(thread, concrete_frame), m_core(thread) {}

const RegisterTable &RegisterContextAscend::GetTable() {
  static std::mutex mutex;
  static auto &tables =
      *new std::map<std::pair<const Chip *, CoreType>, RegisterTable>;
  if (!m_table) {
    std::scoped_lock lock(mutex);
    const Chip &chip = m_core.GetDevice()->GetChip();
    CoreType type = m_core.GetState().core.id.type;
    m_table = &tables.try_emplace({&chip, type}, chip, type).first->second;
  }
  return *m_table;
}

size_t RegisterContextAscend::GetRegisterCount() {
  return GetTable().infos.size();
}

const RegisterInfo *
RegisterContextAscend::GetRegisterInfoAtIndex(size_t index) {
  return index < GetRegisterCount() ? &GetTable().infos[index] : nullptr;
}

size_t RegisterContextAscend::GetRegisterSetCount() {
  return GetTable().sets.size();
}

const RegisterSet *RegisterContextAscend::GetRegisterSet(size_t index) {
  return index < GetRegisterSetCount() ? &GetTable().sets[index] : nullptr;
}

bool RegisterContextAscend::BehavesLikeZerothFrame() const {
  std::optional<Frame> frame = m_core.GetFrame(m_concrete_frame_idx);
  return !frame || !frame->is_caller;
}

std::optional<uint64_t>
RegisterContextAscend::ReadVirtualRegister(size_t index) {
  switch (index) {
  case kBlock:
    return m_core.GetState().core.block;
  case kCore:
    return m_core.GetState().core.id.index;
  case kSimtThread:
    return m_core.GetViewpoint().thread;
  case kDimX:
    return m_core.GetState().core.thread_dim.x;
  case kDimY:
    return m_core.GetState().core.thread_dim.y;
  case kDimZ:
    return m_core.GetState().core.thread_dim.z;
  default:
    // LLDB asks every thread for this at every stop, so it must not unwind.
    if (m_concrete_frame_idx == 0)
      return m_core.ToLldb(m_core.GetDevicePc());
    std::optional<Frame> frame = m_core.GetFrame(m_concrete_frame_idx);
    return frame ? std::optional(m_core.ToLldb(frame->pc)) : std::nullopt;
  }
}

bool RegisterContextAscend::ReadRegister(const RegisterInfo *info,
                                         RegisterValue &value) {
  auto give = [&](std::optional<uint64_t> number) {
    return number && value.SetUInt(*number, info->byte_size);
  };
  size_t index = info->kinds[lldb::eRegisterKindLLDB];
  if (index < kVirtualRegisters)
    return give(ReadVirtualRegister(index));

  const Register &reg = *GetTable().registers[index - kVirtualRegisters];
  if (m_concrete_frame_idx != 0 && reg.access != Register::Access::CoreOnly) {
    std::optional<Frame> frame = m_core.GetFrame(m_concrete_frame_idx);
    if (frame && reg.role == Register::Role::PC)
      return give(frame->pc);
    return frame && reg.dwarf &&
           give(llvm::expectedToOptional(frame->ReadDwarfRegister(*reg.dwarf)));
  }

  llvm::SmallVector<uint8_t, 32> bytes(std::max<size_t>(reg.size, 8));
  if (llvm::errorToBool(m_core.GetDevice()->ReadRegister(
          m_core.GetViewpoint(), reg, {bytes.data(), reg.size})))
    return false;
  if (reg.size <= 8)
    return give(llvm::support::endian::read64le(bytes.data()));
  value.SetBytes(bytes.data(), reg.size, lldb::eByteOrderLittle);
  return true;
}

} // namespace ascend::plugin
