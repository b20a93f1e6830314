#include "libascend/binary/DeviceImage.h"

#include "libascend/binary/DebugInfo.h"
#include "libascend/binary/Linker.h"
#include "libascend/binary/SymbolIndex.h"
#include "libascend/binary/SymbolNames.h"
#include "libascend/chip/AddressMap.h"
#include "libascend/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Alignment.h"

#include <mutex>
#include <nettle/sha2.h>

namespace ascend {

using llvm::ArrayRef;
using llvm::StringRef;

std::string Sha256(ArrayRef<uint8_t> bytes) {
  // Nettle uses the processor's SHA instructions, which LLVM does not.
  sha256_ctx context;
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_init(&context);
  sha256_update(&context, bytes.size(), bytes.data());
  sha256_digest(&context, sizeof digest, digest);
  return llvm::toHex(digest, /*LowerCase=*/true);
}

static Error FailIn(StringRef image, Error cause) {
  return Fail("'{0}': {1}", Printable(image), llvm::toString(std::move(cause)));
}

struct DeviceImage::State {
  /// Its bytes are empty if the file serves as it is.
  Expected<const LinkedFile &> GetLinked() {
    std::call_once(link_once, [this] {
      if (elf.GetKind().type == llvm::ELF::ET_REL) {
        if (Error error = Link(elf, layout).moveInto(linked))
          link_error = llvm::toString(FailIn(name, std::move(error)));
      } else if (!llvm::isAddrAligned(llvm::Align(8), file.bytes.data())) {
        linked.bytes = file.bytes.vec();
      }
    });
    if (!link_error.empty())
      return llvm::createStringError(link_error);
    return linked;
  }

  SharedBytes file;
  std::string name;
  ElfFile elf;
  ImageTarget target;
  SectionLayout layout;
  SymbolIndex index;

  std::once_flag hash_once, link_once, positions_once;
  std::string sha256, link_error;
  LinkedFile linked;
  /// Of each function.
  std::vector<Position> positions;
};

Expected<DeviceImage> DeviceImage::Create(SharedBytes elf, std::string name) {
  auto state = std::make_shared<State>();
  if (Error error = ElfFile::Create(elf.bytes).moveInto(state->elf))
    return FailIn(name, std::move(error));
  const ElfKind &kind = state->elf.GetKind();
  if (kind.machine != kDeviceMachine)
    return FailIn(name, Fail("this is no device code: the ELF machine is {0:x}",
                             kind.machine));
  if (kind.type == llvm::ELF::ET_CORE)
    return FailIn(name, Fail("this is a core file, not a kernel; open it with "
                             "'msdebug --core'"));
  state->layout = SectionLayout::Of(state->elf);
  if (Error error = SymbolIndex::Read(state->elf, state->layout.addresses)
                        .moveInto(state->index))
    return FailIn(name, std::move(error));
  state->target = ImageTarget::FromFlags(kind.flags);
  state->file = std::move(elf);
  state->name = std::move(name);
  return DeviceImage(std::move(state));
}

DeviceImage DeviceImage::Detach() const {
  return llvm::cantFail(
      Create(SharedBytes::Own(GetBytes().vec()), m_state->name));
}

StringRef DeviceImage::GetName() const { return m_state->name; }

ArrayRef<uint8_t> DeviceImage::GetBytes() const { return m_state->file.bytes; }

StringRef DeviceImage::GetSha256() const {
  std::call_once(m_state->hash_once,
                 [this] { m_state->sha256 = Sha256(GetBytes()); });
  return m_state->sha256;
}

const ImageTarget &DeviceImage::GetTarget() const { return m_state->target; }

bool DeviceImage::IsRelocatable() const {
  return m_state->elf.GetKind().type == llvm::ELF::ET_REL;
}

bool DeviceImage::HasDebugInfo() const {
  std::optional<ArrayRef<uint8_t>> info = GetSection(".debug_info");
  return info && !info->empty();
}

std::optional<ArrayRef<uint8_t>> DeviceImage::GetSection(StringRef name) const {
  const ElfSection *section = m_state->elf.FindSection(name);
  return section ? std::optional(section->bytes) : std::nullopt;
}

ArrayRef<MetaRecord> DeviceImage::GetMeta() const {
  return m_state->index.meta;
}

uint64_t DeviceImage::GetStackSlotSize() const {
  uint64_t recorded = m_state->index.stack_size.value_or(0);
  return recorded && !GetTarget().stand_in ? recorded : kDefaultStackSize;
}

ArrayRef<Kernel> DeviceImage::GetKernels() const {
  return m_state->index.kernels;
}

const Kernel *DeviceImage::FindKernel(StringRef name) const {
  std::string wanted = SplitMixSuffix(name).name;
  for (const Kernel &kernel : GetKernels())
    if (kernel.name == wanted)
      return &kernel;
  const Kernel *found = nullptr;
  for (const Kernel &kernel : GetKernels())
    if (IsSymbolOf(kernel.name, wanted) && std::exchange(found, &kernel))
      return nullptr;
  return found;
}

const Kernel *DeviceImage::FindKernelByTilingKey(uint64_t key) const {
  for (const Kernel &kernel : GetKernels())
    if (kernel.tiling_key == key)
      return &kernel;
  return nullptr;
}

const Kernel *DeviceImage::FindKernelAt(uint64_t address) const {
  for (const Kernel &kernel : GetKernels())
    for (const KernelEntry &entry : kernel.entries)
      if (entry.Contains(address))
        return &kernel;
  return nullptr;
}

ArrayRef<DeviceFunction> DeviceImage::GetFunctions() const {
  return m_state->index.functions;
}

const DeviceFunction *DeviceImage::FindFunctionAt(uint64_t address) const {
  return ascend::FindFunctionAt(GetFunctions(), address);
}

Position DeviceImage::GetPosition(uint64_t address) const {
  if (!GetTarget().may_have_vector_functions)
    return Position::Scalar;
  std::call_once(m_state->positions_once, [this] {
    std::optional<DebugInfo> info;
    if (auto elf = llvm::expectedToOptional(ParseLinkedElf()))
      info.emplace(*elf, GetFunctions());
    for (const DeviceFunction &function : GetFunctions())
      m_state->positions.push_back(IsSimtEntry(function.symbol) ? Position::Simt
                                   : info ? info->GetPosition(function.address)
                                          : Position::Scalar);
  });
  const DeviceFunction *function = FindFunctionAt(address);
  if (function)
    return m_state->positions[function - GetFunctions().begin()];
  // The 310B's vector functions follow their kernel, with no symbol.
  bool is_nameless = !GetTarget().stand_in && !GetFunctions().empty();
  return is_nameless ? Position::Simd : Position::Scalar;
}

Expected<ArrayRef<uint8_t>> DeviceImage::GetLinkedElf() const {
  Expected<const LinkedFile &> linked = m_state->GetLinked();
  if (!linked)
    return linked.takeError();
  return linked->bytes.empty() ? GetBytes() : ArrayRef(linked->bytes);
}

Expected<ElfFile> DeviceImage::ParseLinkedElf() const {
  Expected<ArrayRef<uint8_t>> linked = GetLinkedElf();
  if (!linked)
    return linked.takeError();
  return ElfFile::Create(*linked);
}

Expected<ArrayRef<uint8_t>> DeviceImage::GetLoadImage() const {
  Expected<ArrayRef<uint8_t>> file =
      IsRelocatable() ? GetLinkedElf() : GetBytes();
  if (!file)
    return file.takeError();
  return file->slice(m_state->layout.load_offset, m_state->layout.load_size);
}

Expected<std::vector<CodeSection>> DeviceImage::GetCode() const {
  Expected<ArrayRef<uint8_t>> image = GetLoadImage();
  if (!image)
    return image.takeError();
  const SectionLayout &layout = m_state->layout;
  std::vector<CodeSection> code;
  for (auto [section, address] :
       llvm::zip(m_state->elf.GetSections(), layout.addresses))
    if (section.IsCode())
      code.push_back(
          {section.name, address,
           image->slice(section.offset - layout.load_offset, section.size)});
  llvm::sort(code, [](const CodeSection &a, const CodeSection &b) {
    return a.address < b.address;
  });
  return code;
}

Expected<ArrayRef<uint64_t>> DeviceImage::GetUnresolvedAddresses() const {
  if (!IsRelocatable())
    return ArrayRef<uint64_t>();
  Expected<const LinkedFile &> linked = m_state->GetLinked();
  if (!linked)
    return linked.takeError();
  return linked->unresolved;
}

Expected<bool> DeviceImage::MatchesCode(ArrayRef<uint8_t> loaded) const {
  Expected<std::vector<CodeSection>> code = GetCode();
  if (!code)
    return code.takeError();
  // A relocated operand depends on who linked the file, if anyone did.
  auto is_relocated_operand = [&](uint64_t address) {
    return IsRelocatable() && address % 4 < 2 &&
           llvm::binary_search(m_state->linked.relocated, address & ~3ULL);
  };
  for (const CodeSection &section : *code) {
    if (section.address > loaded.size() ||
        section.bytes.size() > loaded.size() - section.address)
      return false;
    for (auto [offset, byte] : llvm::enumerate(section.bytes))
      if (byte != loaded[section.address + offset] &&
          !is_relocated_operand(section.address + offset))
        return false;
  }
  return !code->empty();
}

} // namespace ascend
