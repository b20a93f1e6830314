#include "libascend/core/RegisterRecords.h"

#include "libascend/chip/Simt.h"
#include "libascend/core/Format.h"
#include "libascend/device/NotComputed.h"

#include <map>

namespace ascend {
namespace {

using namespace core_format;

bool IsErrorRegister(const Chip &chip, uint64_t address) {
  return llvm::any_of(llvm::reverse(chip.registers), [&](const Register &reg) {
    return reg.address == address && reg.access == Register::Access::CoreOnly;
  });
}

const RegisterRecord &GetLastRecord(const Chip &chip,
                                    llvm::ArrayRef<uint8_t> records) {
  return AsRecords<RegisterRecord>(
             records.take_back(chip.core_file.register_record_size))
      .front();
}

/// The size of each cell to dump, by its address.
using Cells = std::map<uint64_t, uint8_t>;

void AddCells(const Register &reg, Dim3 dim, Cells &cells) {
  auto add = [&](uint64_t cell, uint8_t offset) {
    uint8_t &size = cells[reg.address + cell];
    size = std::max<uint8_t>(
        {size, reg.dump_size, uint8_t(offset + reg.cell_size)});
  };
  if (reg.access != Register::Access::Thread) {
    for (unsigned cell = 0; cell < reg.size / reg.cell_size; ++cell)
      add(cell, reg.cell_offset);
  } else if (reg.thread_register < CountThreadRegisters(dim)) {
    for (unsigned thread = 0; thread < CountThreads(dim); ++thread) {
      auto [cell, offset] = LocateThreadRegister(thread, reg.thread_register);
      add(cell, offset);
    }
  }
}

class RecordList {
public:
  RecordList(Device &device, CoreId core) : m_device(device), m_core(core) {}

  void AddFromDevice(const Cells &cells) {
    for (auto [address, size] : cells) {
      llvm::SmallVector<uint8_t, kMaxCellSize> value(size);
      Error error = m_device.ReadRegisterCell(m_core, address, value);
      bool not_computed = error.isA<NotComputedError>(),
           unreadable = errorToBool(std::move(error));
      Add({u64(address), unreadable, not_computed, {}, size},
          llvm::ArrayRef(value).take_front(unreadable ? 0 : size));
    }
  }

  /// The driver tells of warps in a request of its own.
  void AddWarps() {
    const Chip &chip = m_device.GetChip();
    std::vector<Warp> warps = expectedToOptional(m_device.GetWarps(m_core))
                                  .value_or(std::vector<Warp>());
    for (auto [index, warp] : llvm::enumerate(warps))
      for (auto [name, value] : {std::pair("SIMT_PC", u64(warp.pc)),
                                 std::pair("EXECMASK", u64(warp.active_lanes))})
        Add({.address = u64(chip.FindRegister(name)->address + index),
             .size = sizeof value},
            AsBytes(value));
  }

  std::vector<uint8_t> Take() { return std::move(m_bytes); }

private:
  void Add(RegisterRecord record, llvm::ArrayRef<uint8_t> value) {
    size_t end =
        m_bytes.size() + m_device.GetChip().core_file.register_record_size;
    llvm::append_range(m_bytes, AsBytes(record));
    llvm::append_range(m_bytes, value);
    m_bytes.resize(end);
  }

  Device &m_device;
  CoreId m_core;
  std::vector<uint8_t> m_bytes;
};

} // namespace

std::vector<uint8_t> DumpRegisters(Device &device, const CoreState &core) {
  Cells debug_cells, error_cells;
  for (const Register &reg : device.GetChip().registers) {
    if (reg.access == Register::Access::CoreOnly) {
      if (reg.dump_size && device.HasErrorRecord(core.id))
        AddCells(reg, {}, error_cells);
    } else if (reg.access != Register::Access::Warp && reg.IsOn(core.id.type)) {
      AddCells(reg, core.thread_dim, debug_cells);
    }
  }
  RecordList records(device, core.id);
  records.AddFromDevice(debug_cells);
  if (CountThreads(core.thread_dim))
    records.AddWarps();
  records.AddFromDevice(error_cells);
  return records.Take();
}

RegisterRecords::RegisterRecords(const Chip &chip,
                                 llvm::ArrayRef<uint8_t> section)
    : m_chip(&chip), m_debug_block(section) {
  while (!m_debug_block.empty() &&
         IsErrorRegister(chip, GetLastRecord(chip, m_debug_block).address))
    m_debug_block =
        m_debug_block.drop_back(chip.core_file.register_record_size);
  m_error_block = section.drop_front(m_debug_block.size());
}

Error RegisterRecords::Read(uint64_t address,
                            llvm::MutableArrayRef<uint8_t> bytes) const {
  if (!m_chip)
    return Fail("the file has no registers for that core");
  // On a 950, some debug records bear the addresses of error registers.
  bool is_error = IsErrorRegister(*m_chip, address);
  llvm::ArrayRef<uint8_t> records = is_error ? m_error_block : m_debug_block;
  size_t stride = m_chip->core_file.register_record_size;
  for (size_t index = 0; index < records.size(); index += stride) {
    // A core that was reported twice has two error blocks, and the last counts.
    // Debug registers occur once, and the most used ones come first.
    llvm::ArrayRef<uint8_t> entry = records.slice(
        is_error ? records.size() - stride - index : index, stride);
    const RegisterRecord &record = AsRecords<RegisterRecord>(entry).front();
    if (record.address != address)
      continue;
    llvm::ArrayRef<uint8_t> value =
        entry.drop_front(sizeof record).take_front(record.size);
    if (record.unreadable && record.not_computed)
      return llvm::make_error<NotComputedError>();
    if (record.unreadable || value.size() < bytes.size())
      return Fail("it was unreadable when the core was dumped");
    llvm::copy(value.take_front(bytes.size()), bytes.begin());
    return Error::success();
  }
  return Fail("it is not in the core file");
}

} // namespace ascend
