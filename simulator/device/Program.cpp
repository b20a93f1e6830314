#include "simulator/device/Program.h"

#include "libascend/binary/ElfFile.h"
#include "libascend/isa/Listing.h"
#include "libascend/support/Text.h"
#include "simulator/device/AiCore.h"

#include "llvm/Support/Path.h"

#include <cstring>

namespace ascend::simulator {
namespace {

Expected<Translator> ChooseTranslator(const Chip &chip,
                                      const ImageTarget &target) {
  if (!target.chip.empty() && !chip.typical_soc.starts_with(target.chip))
    return Fail("the kernel was compiled for an {0}, but the simulated device "
                "is an {1}; build it for that chip, or simulate the other",
                target.chip, chip.name);
  // Unmarked RISC-V code has other registers for its frames, and no way to end.
  if (target.stand_in && target.flags != 0)
    return TranslateStandIn;
  if (target.chip == "Ascend910B")
    return TranslateAiCore;
  return Fail(
      "the simulator runs the vendor compiler's code for the Ascend910B "
      "only, and this kernel is for {0}; build it with msdebug-cc",
      target.chip.empty() ? "an unknown chip" : target.chip);
}

} // namespace

Expected<std::shared_ptr<Program>>
Program::Load(const Chip &chip, DeviceMemory &memory, DeviceImage image) {
  Expected<Translator> translate = ChooseTranslator(chip, image.GetTarget());
  if (!translate)
    return translate.takeError();
  Expected<llvm::ArrayRef<uint8_t>> bytes = image.GetLoadImage();
  if (!bytes)
    return bytes.takeError();
  if (bytes->empty())
    return Fail("the binary holds no code");
  if (uint64_t size = image.GetStackSlotSize();
      size > kLargestStack || size < 0x1000)
    return Fail(
        "the kernel wants a stack of {0} bytes, and the simulator takes "
        "4096 to {1}",
        size, kLargestStack);
  Expected<uint64_t> address =
      memory.Allocate(DeviceMemory::Use::Code, bytes->size());
  if (!address)
    return address.takeError();
  llvm::copy(*bytes, memory.Locate(*address, bytes->size()));
  return std::make_shared<Program>(
      memory, std::move(image), *translate,
      DeviceMemory::Range{*address, bytes->size()});
}

Program::Program(DeviceMemory &memory, DeviceImage image, Translator translate,
                 DeviceMemory::Range range)
    : m_memory(memory), m_image(std::move(image)), m_translate(translate),
      m_range(range), m_words(range.size / kWordSize),
      m_ops(m_words.size() + 1) {
  m_ops.back().kind = Op::Kind::BadFetch;
  Invalidate(range);
  if (std::optional<ElfFile> elf =
          expectedToOptional(ElfFile::Create(m_image.GetBytes())))
    if (const ElfSection *globals = elf->FindSection(".bl_uninit"))
      m_globals_size = globals->size;
}

Program::~Program() { llvm::cantFail(m_memory.Free(m_range.address)); }

const Op &Program::Translate(uint64_t address) {
  Op &op = m_ops[Find(address) - m_ops.data()];
  if (op.kind != Op::Kind::Untranslated)
    return op;
  op = m_translate(GetWord(address), address);
  // Such as a call of a function that is in another object.
  if (op.kind != Op::Kind::Breakpoint &&
      llvm::binary_search(llvm::cantFail(m_image.GetUnresolvedAddresses()),
                          address - m_range.address))
    op = {Op::Kind::Unmodelled};
  return op;
}

std::string Program::Describe(uint64_t address) {
  uint64_t offset = address - m_range.address;
  CodeListing listing = llvm::cantFail(CodeListing::Create(m_image));
  std::optional<ListedInstruction> listed = listing.GetAt(offset);
  std::string text = llvm::formatv(
      "{0} ({1:x8}) at offset {2:x}",
      listed ? llvm::StringRef(
                   (listed->text.mnemonic + " " + listed->text.operands).str())
                   .rtrim()
                   .str()
             : "data",
      listed ? listed->instruction.bits : GetWord(address), offset);
  std::vector<SourceFrame> frames = Symbolize(address);
  auto frame = llvm::find_if(frames, IsUsersLine);
  if (frame == frames.end())
    frame = frames.begin();
  if (frame == frames.end() || !frame->line)
    return text;
  return llvm::formatv("{0}, {1}:{2}", text,
                       Printable(llvm::sys::path::filename(frame->file)),
                       frame->line);
}

std::vector<SourceFrame> Program::Symbolize(uint64_t address) {
  if (!m_symbolizer)
    m_symbolizer = llvm::expectedToOptional(Symbolizer::Create(m_image));
  if (!m_symbolizer)
    return {};
  return m_symbolizer->Symbolize(address - m_range.address);
}

void Program::Invalidate(DeviceMemory::Range range) {
  const uint8_t *code = m_memory.Locate(m_range.address, m_range.size);
  uint64_t offset = range.address - m_range.address;
  uint64_t end = std::min<uint64_t>(
      llvm::divideCeil(offset + range.size, kWordSize), m_words.size());
  for (uint64_t index = offset / kWordSize; index < end; ++index) {
    std::memcpy(&m_words[index], code + index * kWordSize, kWordSize);
    m_ops[index] = {};
  }
}

} // namespace ascend::simulator
