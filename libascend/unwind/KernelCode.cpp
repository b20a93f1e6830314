#include "libascend/unwind/KernelCode.h"

#include "libascend/chip/AddressMap.h"
#include "libascend/isa/Targets.h"
#include "libascend/unwind/FrameTable.h"
#include "libascend/unwind/Prologue.h"

#include "llvm/ADT/SetVector.h"

#include <map>
#include <mutex>

namespace ascend {
namespace {

/// The stand-in's callee-saved registers, and the one that holds its globals.
constexpr uint32_t kStandInKept = 1u << 4 | 1u << 9 | 0x3ffu << 18;
constexpr unsigned kStandInGlobals = 4, kStandInResult = 10;

class Code final : public KernelCode {
public:
  Code(DeviceImage image, llvm::ArrayRef<uint8_t> loaded, ElfFile elf)
      : m_image(std::move(image)), m_loaded(loaded), m_elf(std::move(elf)),
        m_instructions(GetInstructionSet(m_image.GetTarget())) {}

  const DeviceImage &GetImage() const override { return m_image; }
  llvm::ArrayRef<uint8_t> GetLinkedElf() const override {
    return m_elf.GetBytes();
  }
  uint64_t GetSize() const override { return m_loaded.size(); }

  bool IsBuildOf(const DeviceImage &other) const override {
    return llvm::expectedToOptional(other.MatchesCode(m_loaded))
        .value_or(false);
  }

  std::optional<Instruction> Decode(uint64_t address) const override {
    if (address >= m_loaded.size())
      return std::nullopt;
    std::optional<Instruction> found = m_instructions.Decode(
        m_loaded.drop_front(address), address, m_image.GetPosition(address));
    if (found)
      m_instructions.ResolveFarTarget(*found, m_loaded.take_front(address));
    return found;
  }

  bool FollowsCall(uint64_t address) const override {
    std::optional<Instruction> before = Decode(address - 4);
    return before && (before->IsCall() || before->flow == Flow::Unknown);
  }

  bool WaitsForOtherCores(uint64_t address) override {
    const DeviceFunction *start = m_image.FindFunctionAt(address);
    if (!start)
      return false;
    std::scoped_lock lock(m_mutex);
    auto [known, is_new] = m_waits.try_emplace(start);
    if (is_new)
      known->second = ReachesCrossCoreWait(start);
    return known->second;
  }

  std::optional<FrameRule> GetFrameRule(uint64_t address) override {
    std::optional<FrameRule> rule = GetFrames().Find(address);
    return rule ? UndoEpilogue(*rule, address)
                : DeduceFrameRule(m_image, address,
                                  [&](uint64_t at) { return Decode(at); });
  }

  bool IsKeptAcrossCalls(unsigned number) override {
    // No list is published, but only callee-saved registers are ever saved.
    uint32_t kept = GetFrames().GetSavedRegisters() | 1u << kFramePointer;
    if (m_image.GetTarget().stand_in)
      kept |= kStandInKept;
    return number != kLinkRegister && kept >> number & 1;
  }

  unsigned GetResultRegister() const override {
    return m_image.GetTarget().stand_in ? kStandInResult : 0;
  }

  bool IsPerCore(uint64_t address, llvm::StringRef name) const override {
    llvm::ArrayRef<ElfSection> sections = m_elf.GetSections();
    bool in_data = llvm::any_of(sections, [&](const ElfSection &section) {
      return section.IsLoaded() && !section.IsCode() &&
             address - section.address < section.size;
    });
    if (!in_data)
      return true;
    auto symbols = llvm::expectedToOptional(m_elf.ReadSymbols());
    return symbols && llvm::any_of(*symbols, [&](const ElfSymbol &symbol) {
             return symbol.section && symbol.section < sections.size() &&
                    !sections[symbol.section].IsLoaded() &&
                    symbol.value == address && symbol.name.contains(name);
           });
  }

  Expected<uint64_t> GetPerCoreBase(const Frame &frame) const override {
    Frame innermost = Frame::Innermost(*frame.device, {frame.view.core}, 0);
    if (m_image.GetTarget().stand_in)
      return innermost.ReadGeneralRegister(kStandInGlobals);
    // The vendor's code finds them so too: at the bottom of the stack's slot.
    Expected<uint64_t> top = innermost.ReadGeneralRegister(kStackPointer);
    if (!top)
      return top;
    if (*top < kStackWindow)
      return Fail("unavailable: the kernel has not set up its stack yet");
    return llvm::alignDown(*top - kStackPointerBias,
                           m_image.GetStackSlotSize());
  }

private:
  const FrameTable &GetFrames() {
    std::call_once(m_frames_parsed, [&] {
      const DeviceFunction *first = m_image.FindFunctionAt(0);
      m_frames = FrameTable(m_elf, first ? first->size : 0);
    });
    return m_frames;
  }

  /// The vendor's compiler describes no epilogue. By the return, though, every
  /// register is back in place.
  FrameRule UndoEpilogue(FrameRule rule, uint64_t address) const {
    std::optional<Instruction> here =
        address % 4 ? std::nullopt : Decode(address);
    if (!here || here->flow != Flow::Return)
      return rule;
    return {.former_frame_pointer = rule.cfa_register == kFramePointer
                                        ? -rule.cfa_offset
                                        : rule.former_frame_pointer};
  }

  bool ReachesCrossCoreWait(const DeviceFunction *start) const {
    llvm::SetVector<const DeviceFunction *> functions;
    functions.insert(start);
    for (size_t index = 0; index < functions.size(); ++index) {
      const DeviceFunction &function = *functions[index];
      for (auto word = Decode(function.address);
           word && function.Contains(word->address);
           word = Decode(word->GetNext())) {
        if (word->flow == Flow::CrossCoreWait)
          return true;
        if (auto *callee =
                word->target ? m_image.FindFunctionAt(*word->target) : nullptr)
          functions.insert(callee);
      }
    }
    return false;
  }

  DeviceImage m_image;
  llvm::ArrayRef<uint8_t> m_loaded;
  ElfFile m_elf;
  const InstructionSet &m_instructions;

  std::once_flag m_frames_parsed;
  FrameTable m_frames;
  std::mutex m_mutex;
  std::map<const DeviceFunction *, bool> m_waits;
};

} // namespace

Expected<std::shared_ptr<KernelCode>>
KernelCode::Create(const DeviceImage &image) {
  Expected<ElfFile> elf = image.ParseLinkedElf();
  if (!elf)
    return elf.takeError();
  Expected<llvm::ArrayRef<uint8_t>> loaded = image.GetLoadImage();
  if (!loaded)
    return loaded.takeError();
  return std::make_shared<Code>(image, *loaded, std::move(*elf));
}

} // namespace ascend
