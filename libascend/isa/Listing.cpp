#include "libascend/isa/Listing.h"

#include "libascend/binary/SymbolNames.h"
#include "libascend/isa/Targets.h"
#include "libascend/isa/VendorDisassembler.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <deque>

namespace ascend {

using llvm::StringRef;

CodeListing::CodeListing(DeviceImage image, std::vector<CodeSection> sections)
    : m_image(std::move(image)),
      m_instructions(&GetInstructionSet(m_image.GetTarget())),
      m_sections(std::move(sections)) {}

Expected<CodeListing> CodeListing::Create(DeviceImage image) {
  Expected<std::vector<CodeSection>> sections = image.GetCode();
  if (!sections)
    return sections.takeError();
  llvm::erase_if(*sections,
                 [](const CodeSection &code) { return code.bytes.empty(); });
  return CodeListing(std::move(image), std::move(*sections));
}

Error CodeListing::UseVendorText() {
  return RunVendorDisassembler(m_image).moveInto(m_vendor_text);
}

const CodeSection *CodeListing::FindSection(uint64_t address) const {
  auto after = llvm::partition_point(m_sections, [&](const CodeSection &code) {
    return code.address <= address;
  });
  bool found = after != m_sections.begin() &&
               address - after[-1].address < after[-1].bytes.size();
  return found ? &after[-1] : nullptr;
}

std::optional<ListedInstruction> CodeListing::GetAt(uint64_t address) const {
  const CodeSection *code = FindSection(address);
  if (!code)
    return std::nullopt;
  size_t offset = address - code->address;
  std::optional<Instruction> instruction = m_instructions->Decode(
      code->bytes.drop_front(offset), address, m_image.GetPosition(address));
  return instruction ? std::optional(Describe(*instruction)) : std::nullopt;
}

ListedInstruction CodeListing::Describe(const Instruction &instruction,
                                        uint64_t base) const {
  uint64_t address = instruction.address;
  Instruction loaded = instruction;
  loaded.address += base;
  Instruction resolved = instruction;
  if (instruction.register_target)
    if (const CodeSection *code = FindSection(address))
      m_instructions->ResolveFarTarget(
          resolved, code->bytes.take_front(address - code->address));
  ListedInstruction listed{instruction, m_instructions->GetText(loaded),
                           resolved.target};
  if (auto vendor = m_vendor_text.find(address);
      vendor != m_vendor_text.end()) {
    auto [mnemonic, operands] = llvm::getToken(vendor->second);
    listed.text = {mnemonic, operands.ltrim()};
  }
  return listed;
}

Expected<std::vector<ListedInstruction>>
CodeListing::GetAround(uint64_t address, size_t before, size_t after) const {
  const CodeSection *code = FindSection(address);
  const DeviceFunction *function = m_image.FindFunctionAt(address);
  std::deque<ListedInstruction> window;
  // Instructions differ in size, so only a walk from the start finds them.
  for (auto next = GetAt(function ? function->address
                         : code   ? address & ~3ULL
                                  : address);
       next && (!function || function->Contains(next->instruction.address));
       next = GetAt(next->instruction.GetNext())) {
    if (next->instruction.address > address && !after--)
      break;
    window.push_back(*next);
    if (next->instruction.GetNext() <= address && window.size() > before)
      window.pop_front();
  }
  if (window.empty() || window.back().instruction.GetNext() <= address)
    return Fail(
        "offset {0:x} is outside the code of '{1}', which ends at {2:x}",
        address, Printable(m_image.GetName()),
        m_sections.empty()
            ? 0
            : m_sections.back().address + m_sections.back().bytes.size());
  return std::vector(window.begin(), window.end());
}

std::string CodeListing::DescribeAddress(uint64_t address) {
  const DeviceFunction *function = m_image.FindFunctionAt(address);
  if (!function)
    return "";
  auto [name, is_new] = m_names.try_emplace(function);
  if (is_new)
    name->second = Printable(GetShortName(function->symbol));
  uint64_t offset = address - function->address;
  return offset ? name->second + "+0x" + llvm::utohexstr(offset, true)
                : name->second;
}

static void AppendHex(uint64_t value, size_t width, char fill,
                      std::string &out) {
  size_t digits = llvm::divideCeil(llvm::bit_width(value | 1), 4);
  out.append(std::max(width, digits), fill);
  for (auto digit = out.rbegin(); digits--; value >>= 4)
    *digit++ = llvm::hexdigit(value & 0xf, /*LowerCase=*/true);
}

void CodeListing::AppendLine(const ListedInstruction &listed,
                             std::string &out) {
  constexpr size_t kMnemonicWidth = 18;
  const auto &[instruction, text, target] = listed;
  AppendHex(instruction.address, 8, ' ', out);
  out += ": ";
  AppendHex(instruction.bits, instruction.size > 4 ? 16 : 8, '0', out);
  out += "  ";
  out += text.mnemonic.str();
  if (!text.operands.empty()) {
    out.append(kMnemonicWidth -
                   std::min(text.mnemonic.size(), kMnemonicWidth - 1),
               ' ');
    out += text.operands.str();
  }
  if (target)
    if (std::string place = DescribeAddress(*target); !place.empty())
      out.append(" <").append(place).append(">");
}

} // namespace ascend
