#include "libascend/diagnosis/Accesses.h"

#include "libascend/isa/AiCore.h"
#include "libascend/isa/Native.h"
#include "libascend/isa/StandIn.h"

namespace ascend {
namespace {

std::optional<uint64_t> Read(const Frame &frame, unsigned number) {
  return llvm::expectedToOptional(frame.ReadGeneralRegister(number));
}

std::optional<MemorySpace> GetSpace(native::Memory memory) {
  using enum MemorySpace;
  constexpr MemorySpace kSpaces[] = {GM, L1, L0A, L0B, L0C, UB, FB};
  size_t index = size_t(memory) - size_t(native::Memory::GM);
  return index < std::size(kSpaces) ? std::optional(kSpaces[index])
                                    : std::nullopt;
}

std::vector<Access> FindStandInCopy(const standin::Decoded &word,
                                    const Frame &frame) {
  std::optional<uint64_t> to = Read(frame, word.rd),
                          from = Read(frame, word.rs1),
                          place = Read(frame, word.rs3);
  native::CopyDescriptor copy;
  if (!to || !from || !place ||
      errorToBool(frame.device->ReadMemory(
          frame.view, MemorySpace::Stack, *place,
          {reinterpret_cast<uint8_t *>(&copy), sizeof(copy)})) ||
      !GetSpace(copy.to) || !GetSpace(copy.from) ||
      copy.to_type != copy.from_type)
    return {};
  Access read{false, *GetSpace(copy.from), *from, copy.burst};
  Access write{true, *GetSpace(copy.to), *to,
               uint64_t{copy.left_pad} + copy.burst + copy.right_pad};
  for (auto [count, to_stride, from_stride] : copy.loops) {
    if (count == 0)
      return {};
    read.size += uint64_t{count - 1} * from_stride;
    write.size += uint64_t{count - 1} * to_stride;
  }
  return {read, write};
}

std::vector<Access> FindStandInAccesses(uint32_t bits, const Frame &frame) {
  using enum standin::Opcode;
  standin::Decoded word = standin::Decode(bits);
  if (word.opcode == Work && native::Work(word.immediate) == native::Work::Copy)
    return FindStandInCopy(word, frame);
  bool is_store = llvm::is_contained({Sb, Sh, Sw, Sd}, word.opcode);
  if (!is_store &&
      !llvm::is_contained({Lb, Lh, Lw, Ld, Lbu, Lhu, Lwu}, word.opcode))
    return {};
  std::optional<uint64_t> base = Read(frame, word.rs1);
  if (!base)
    return {};
  return {{is_store, MemorySpace::Stack, *base + word.immediate,
           uint64_t{1} << (word.funct3 & 3)}};
}

/// From the base register to the first byte. Nothing for other instructions.
std::optional<int64_t> FindOffset(aicore::Opcode opcode, aicore::Word word,
                                  const Frame &frame) {
  using enum aicore::Opcode;
  switch (opcode) {
  case Load:
  case Store:
    return word.Offset();
  case StoreConstant:
    return word.ConstantOffset();
  case LoadPair:
  case StorePair:
    return word.PairOffset();
  case LoadIndexed:
  case StoreIndexed:
  case StoreConstantIndexed:
    if (std::optional<uint64_t> index = Read(frame, word.XM()))
      return *index << word.Type();
    return std::nullopt;
  default:
    // A form that advances its base may have done so before it failed.
    return std::nullopt;
  }
}

std::vector<Access> FindAiCoreAccesses(aicore::Word word, const Frame &frame) {
  using enum aicore::Opcode;
  aicore::Opcode opcode = aicore::Identify(word);
  std::optional<int64_t> offset = FindOffset(opcode, word, frame);
  std::optional<uint64_t> base = offset ? Read(frame, word.XN()) : std::nullopt;
  if (!base)
    return {};
  uint64_t count = opcode == LoadPair || opcode == StorePair ? 2 : 1;
  return {{!llvm::is_contained({Load, LoadPair, LoadIndexed}, opcode),
           MemorySpace::Stack, *base + *offset, count << word.Type()}};
}

} // namespace

std::vector<Access> FindAccesses(const ImageTarget &target,
                                 const Instruction &instruction,
                                 const Frame &frame) {
  if (target.stand_in)
    return FindStandInAccesses(instruction.bits, frame);
  if (target.chip == "Ascend910B")
    return FindAiCoreAccesses({uint32_t(instruction.bits)}, frame);
  return {};
}

} // namespace ascend
