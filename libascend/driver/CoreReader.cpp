#include "libascend/driver/CoreReader.h"

#include "libascend/chip/Chip.h"
#include "libascend/chip/Simt.h"
#include "libascend/device/NotComputed.h"
#include "libascend/driver/Payloads.h"

#include "llvm/Support/MathExtras.h"

namespace ascend {
namespace {

using Buffer = llvm::MutableArrayRef<uint8_t>;

// What a plain pointer can hold: an address in one of these windows, or in GM.
constexpr uint64_t kWindowsStart = 0x10000, kWindowsEnd = 0x1000000;

bool IsWithin(uint64_t address, uint64_t size, uint64_t limit) {
  return address < limit && size <= limit - address;
}

wire::MemQuery MakeQuery(CoreId core, uint32_t memory_type) {
  return {.core_type = uint8_t(core.type),
          .core_id = core.index,
          .mem_type = wire::MemoryType(memory_type)};
}

} // namespace

void CoreReader::DropMoving() {
  std::erase_if(m_blocks, [&](const auto &entry) {
    const Source &source = entry.first;
    return m_cores.IsMoving(source.view.core) ||
           source.space.value_or(MemorySpace::Stack) != MemorySpace::Stack;
  });
}

Error CoreReader::CheckHalted(CoreId core) const {
  if (m_cores.IsMoving(core))
    return Fail("{0} is running; stop it first", GetName(core));
  return Error::success();
}

Expected<wire::MarkedBlock> CoreReader::Fetch(Source source, uint64_t address,
                                              Order order) {
  auto &blocks = m_blocks[source];
  if (auto known = blocks.find(address); known != blocks.end())
    return known->second;
  Expected<wire::MarkedBlock> block = m_channel.Ask<wire::MarkedBlock>(order);
  if (block)
    return blocks[address] = *block;
  if (m_cores.GetLastStop().status != CoreStatus::Killed)
    return block;
  consumeError(block.takeError());
  return Fail("the task was killed, which leaves only its PCs readable");
}

Error CoreReader::ReadRegisterCell(CoreId core, uint64_t address,
                                   Buffer bytes) {
  if (Error error = CheckHalted(core))
    return error;
  Expected<wire::MarkedBlock> cell =
      Fetch({{core}}, address,
            {wire::Command::ReadRegister,
             wire::RegQuery{.core_type = uint8_t(core.type),
                            .core_id = core.index,
                            .src_addr = address}});
  if (!cell)
    return cell.takeError();
  if (!cell->IsComputed(0))
    return llvm::make_error<NotComputedError>();
  std::copy_n(cell->bytes.begin(), bytes.size(), bytes.begin());
  return Error::success();
}

Error CoreReader::ReadMemory(Viewpoint view, MemorySpace space,
                             uint64_t address, unsigned element_size,
                             Buffer bytes) {
  if (bytes.empty())
    return Error::success();
  if (space == MemorySpace::GM ||
      (space == MemorySpace::Stack && address >= kWindowsEnd))
    return ReadGlobal(view.core, address, bytes);
  if (Error error = CheckHalted(view.core))
    return error;
  if (space == MemorySpace::Stack)
    return ReadStack(view, address, bytes);
  return ReadBuffer(view.core, space, address, element_size, bytes);
}

Error CoreReader::ReadBuffer(CoreId core, MemorySpace space, uint64_t address,
                             unsigned element_size, Buffer bytes) {
  std::optional<uint32_t> type = m_chip.GetMemoryType(space, Position::Scalar);
  if (!type)
    return Fail("the driver cannot read {0}; only a core file has it",
                GetName(space));
  uint32_t size = m_chip.GetMemorySize(core.type, space);
  if (size == 0)
    return Fail("{0} has no {1}; `ascend info cores` lists the other cores",
                GetName(core), GetName(space));
  if (!IsWithin(address, bytes.size(), size))
    return Fail("{0} bytes at {1:x} lie outside {2}, which ends at {3:x}; "
                "check the address and the count",
                bytes.size(), address, GetName(space), size);
  return ReadBlocks({{core}, space}, MakeQuery(core, *type), address,
                    element_size, bytes);
}

Error CoreReader::ReadStack(Viewpoint view, uint64_t address, Buffer bytes) {
  if (m_chip.GetMemoryType(MemorySpace::Stack, Position::Scalar) ==
          uint32_t(wire::MemoryType::Out) &&
      IsWithin(address - kUbWindow, bytes.size(),
               m_chip.GetMemorySize(view.core.type, MemorySpace::UB)))
    return ReadBuffer(view.core, MemorySpace::UB, address - kUbWindow, 1,
                      bytes);

  CoreState place;
  if (m_chip.has_vector_functions)
    if (Error error = m_cores.GetPlace(view.core).moveInto(place))
      return error;
  // With no thread in view, the frames are those of the launching scalar code.
  if (place.position == Position::Simt && !view.thread)
    place.position = Position::Scalar;
  wire::MemQuery query = MakeQuery(
      view.core, *m_chip.GetMemoryType(MemorySpace::Stack, place.position));
  if (!IsWithin(address, bytes.size(), kWindowsEnd) ||
      (query.mem_type == wire::MemoryType::Out && address < kWindowsStart))
    return Fail("{0} bytes at {1:x} lie neither on the stack nor in global "
                "memory; check the pointer",
                bytes.size(), address);

  if (place.position == Position::Simt) {
    if (*view.thread >= CountThreads(place.thread_dim))
      return Fail("{0} has no thread {1}; see `ascend info threads`",
                  GetName(view.core), *view.thread);
    Dim3 thread = GetThreadIndex(place.thread_dim, *view.thread);
    query.thread_id_x = thread.x;
    query.thread_id_y = thread.y;
    query.thread_id_z = thread.z;
  }
  return ReadBlocks({view, MemorySpace::Stack}, query, address, 1, bytes);
}

Error CoreReader::ReadGlobal(CoreId core, uint64_t address, Buffer bytes) {
  if (!IsWithin(address, bytes.size(), UINT64_MAX))
    return Fail("{0:x} is no address in global memory; check the pointer",
                address);
  if (m_cores.IsMoving(core) ||
      m_cores.GetLastStop().status == CoreStatus::Killed)
    return m_global.Read(address, bytes);
  // Memory is mapped by the page, so the rest of each block is there too.
  if (Error error = m_global.Probe(address, bytes.size()))
    return error;
  // The host can write it at any time, so none of it is kept.
  Source source{{core}, MemorySpace::GM};
  Error error =
      ReadBlocks(source, MakeQuery(core, uint32_t(wire::MemoryType::Out)),
                 address, 1, bytes);
  m_blocks.erase(source);
  return error;
}

Error CoreReader::ReadBlocks(Source source, wire::MemQuery query,
                             uint64_t address, unsigned element_size,
                             Buffer bytes) {
  size_t block_size = query.mem_type == wire::MemoryType::SimtStack
                          ? wire::kSimtStackBlockSize
                          : wire::kBlockSize;
  std::optional<wire::MarkedBlock> block;
  for (auto [index, byte] : llvm::enumerate(bytes)) {
    uint64_t place =
        GetWireAddress(m_chip, *source.space, address + index, element_size);
    if (!block || place - query.src_addr >= block_size) {
      query.src_addr = llvm::alignDown(place, block_size);
      if (Error error = Fetch(source, query.src_addr,
                              {wire::Command::ReadLocalMemory, query})
                            .moveInto(block))
        return Fail("cannot read {0} at {1:x} on {2}: {3}",
                    GetName(*source.space), address + index,
                    GetName(source.view.core), toString(std::move(error)));
    }
    if (!block->IsComputed(place - query.src_addr)) {
      uint64_t size = 1;
      while (place + size - query.src_addr < block_size &&
             !block->IsComputed(place + size - query.src_addr))
        ++size;
      return llvm::make_error<NotComputedError>(address + index, size);
    }
    byte = block->bytes[place - query.src_addr];
  }
  return Error::success();
}

} // namespace ascend
