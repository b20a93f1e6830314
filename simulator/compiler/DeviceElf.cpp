#include "simulator/compiler/DeviceElf.h"

#include "libascend/isa/Native.h"
#include "simulator/compiler/Registers.h"
#include "simulator/compiler/Toolchain.h"
#include "simulator/compiler/Variables.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ascend::cc {
namespace {

constexpr StringLiteral kLinkerScript = R"(
SECTIONS {{
  .text 0 : {{ KEEP(*(.text)) *(.text.*) }
  .rodata : {{ *(.rodata* .srodata*) }
  .data : {{ *(.data* .sdata* .bss .bss._* .sbss*) }
  {0} 0 (INFO) : {{ *(.bss{0}) }
  .ascend.stack.size.record 0 (INFO) : {{ QUAD({1}) }
  /DISCARD/ : {{ *(.riscv.attributes .eh_frame) }
}
)";

/// The runtime's number for a kernel's type.
unsigned GetKernelType(Cores cores) {
  enum { AiCore = 1, Cube, Vector, MixCubeMain, MixVectorMain };
  if (cores.is_mix)
    return cores.cube ? MixCubeMain : MixVectorMain;
  return !cores.vector ? Cube : !cores.cube ? Vector : AiCore;
}

ELF::Elf64_Ehdr &GetHeader(std::string &elf) {
  return *reinterpret_cast<ELF::Elf64_Ehdr *>(elf.data());
}

void ConvertToDeviceElf(std::string &elf, TargetFlags chip_flags) {
  // A section that is kept for the debugger would make it a GNU file.
  GetHeader(elf).e_ident[ELF::EI_OSABI] = ELF::ELFOSABI_NONE;
  GetHeader(elf).e_machine = kDeviceMachine;
  GetHeader(elf).e_flags = uint32_t(chip_flags) | kStandInMark;
  const ELF::Elf64_Shdr &text = *FindSection(elf, ".text");
  for (uint64_t offset = 0; offset < text.sh_size; offset += 4) {
    char *word = &elf[text.sh_offset + offset];
    support::endian::write32le(
        word, RenameRegisters(support::endian::read32le(word)));
  }
}

} // namespace

ELF::Elf64_Shdr *FindSection(std::string &elf, StringRef name) {
  const ELF::Elf64_Ehdr &header = GetHeader(elf);
  MutableArrayRef sections(
      reinterpret_cast<ELF::Elf64_Shdr *>(&elf[header.e_shoff]),
      header.e_shnum);
  const char *names = &elf[sections[header.e_shstrndx].sh_offset];
  for (ELF::Elf64_Shdr &section : sections)
    if (name == names + section.sh_name)
      return &section;
  return nullptr;
}

std::string DescribeKernel(StringRef symbol, const Kernel &kernel) {
  // Each record is a type, a length and the value.
  std::string text =
      formatv(R"(
    .pushsection __CCE_KernelArgSize, "", @progbits
    .globl "{0}__"
    .type "{0}__", @object
    .size "{0}__", 4
    "{0}__": .4byte {1}
    .section ".ascend.meta.{0}", "", @note
    .2byte 1, 4
    .4byte {2}
  )",
              symbol, kernel.argument_bytes, GetKernelType(*kernel.cores));
  if (kernel.cores->is_mix)
    text += formatv(".2byte 3, 4, {0}, {1}\n", kernel.cores->cube,
                    kernel.cores->vector);
  return text + ".popsection\n";
}

Expected<std::string> LinkDeviceElf(ArrayRef<std::string> objects,
                                    TargetFlags chip_flags) {
  ScratchFiles scratch;
  std::string script =
      formatv(kLinkerScript.data(), kPerCoreSection, native::kStackSize);
  std::vector<std::string> files;
  if (Error error = scratch.AddAll({script, ""}, files))
    return error;
  std::string output = files.back();
  std::vector<std::string> arguments{
      "--script",       files.front(),     "-o",
      output,           "--entry=0",       "--nmagic",
      "--no-rosegment", "--no-relax",      "--threads=1",
      "--gc-sections",  "--discard-locals"};
  // Dropped functions would otherwise be described at 0, where real code
  // starts.
  for (const char *section : {"info", "addr", "line", "frame", "aranges"})
    arguments.push_back(llvm::formatv(
        "-zdead-reloc-in-nonalloc=.debug_{0}={1:x}", section, UINT64_MAX));
  if (Error error = scratch.AddAll(objects, arguments))
    return error;
  if (Error error = RunLlvmProgram("ld.lld", arguments))
    return error;

  auto linked = MemoryBuffer::getFile(output);
  if (!linked)
    return createFileError(output, linked.getError());
  std::string elf = (*linked)->getBuffer().str();
  ConvertToDeviceElf(elf, chip_flags);
  return elf;
}

} // namespace ascend::cc
