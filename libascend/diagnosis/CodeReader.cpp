#include "libascend/diagnosis/CodeReader.h"
#include "libascend/isa/Targets.h"

namespace ascend {

Expected<CodeReader> CodeReader::Create(DeviceImage image) {
  Expected<CodeListing> listing = CodeListing::Create(image);
  if (!listing)
    return listing.takeError();
  Expected<Symbolizer> symbolizer = Symbolizer::Create(std::move(image));
  if (!symbolizer)
    return symbolizer.takeError();
  return CodeReader(std::move(*listing), std::move(*symbolizer));
}

std::optional<Instruction> CodeReader::Decode(uint64_t address) const {
  const CodeSection *section = m_listing.FindSection(address);
  if (!section)
    return std::nullopt;
  return GetInstructionSet(GetImage().GetTarget())
      .Decode(section->bytes.drop_front(address - section->address), address,
              GetImage().GetPosition(address));
}

InstructionText CodeReader::GetText(const Instruction &instruction) const {
  return GetInstructionSet(GetImage().GetTarget()).GetText(instruction);
}

std::vector<CodeLine> CodeReader::List(uint64_t address) {
  constexpr size_t kBefore = 3, kAfter = 1;
  std::vector<CodeLine> lines;
  for (const ListedInstruction &listed :
       expectedToOptional(m_listing.GetAround(address, kBefore, kAfter))
           .value_or(std::vector<ListedInstruction>())) {
    std::string text;
    m_listing.AppendLine(listed, text);
    lines.push_back(
        {listed.instruction.address, llvm::StringRef(text).trim().str()});
  }
  return lines;
}

std::optional<CodePlace> CodeReader::Describe(uint64_t address) {
  const DeviceFunction *function = GetImage().FindFunctionAt(address);
  if (!function)
    return std::nullopt;
  CodePlace place{.address = address,
                  .symbol = function->symbol.str(),
                  .symbol_offset = address - function->address,
                  .frames = m_symbolizer.Symbolize(address),
                  .listing = List(address)};
  llvm::erase_if(place.frames,
                 [](const SourceFrame &frame) { return frame.file.empty(); });
  return place;
}

bool CodeReader::HasTrapAt(uint64_t address) const {
  std::optional<Instruction> instruction = Decode(address);
  return instruction && instruction->bits == kAssertWord;
}

void CodeReader::Place(CoreFault &core, uint64_t load_address) {
  llvm::ArrayRef<CodeSection> sections = m_listing.GetSections();
  if (!core.info.empty() && !sections.empty()) {
    uint64_t end =
        load_address + sections.back().address + sections.back().bytes.size();
    if (end > load_address)
      core.Correct(llvm::AddressRange(load_address, end));
  }
  std::optional<uint64_t> pc = core.GetPc();
  if (!pc)
    return;
  core.place = Describe(*pc - load_address);
  core.is_at_trap = HasTrapAt(*pc - load_address);
  for (size_t index = 1; index < core.corrections.size(); ++index)
    if (auto other = Describe(core.corrections[index].pc - load_address))
      core.other_places.emplace(core.corrections[index].unit, *other);
}

BinaryUse CodeReader::GetUse(bool verified) const {
  return {GetImage().GetName().str(), GetImage().GetSha256().str(),
          GetImage().HasDebugInfo(), verified};
}

} // namespace ascend
