#include "lldb/plugin/symbols/DisassemblerAscend.h"

#include "libascend/isa/Listing.h"
#include "libascend/isa/Targets.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"

#include "lldb/Core/Disassembler.h"
#include "lldb/Target/Accelerator.h"

namespace ascend::plugin {
namespace {

class InstructionAscend : public lldb_private::Instruction {
public:
  InstructionAscend(const Address &address,
                    std::shared_ptr<CodeListing> listing,
                    const ascend::Instruction &decoded)
      : Instruction(address, AddressClass::eCode),
        m_listing(std::move(listing)), m_decoded(decoded) {}

  size_t Decode(const Disassembler &, const DataExtractor &data,
                lldb::offset_t offset) override {
    if (m_decoded.size == sizeof(uint32_t))
      m_opcode.SetOpcode32(m_decoded.bits, lldb::eByteOrderLittle);
    else
      m_opcode.SetOpcodeBytes(data.GetDataStart() + offset, m_decoded.size);
    return m_decoded.size;
  }

  void CalculateMnemonicOperandsAndComment(
      const ExecutionContext *context) override {
    addr_t loaded =
        m_address.GetLoadAddress(context ? context->GetTargetPtr() : nullptr);
    uint64_t base =
        loaded == LLDB_INVALID_ADDRESS
            ? 0
            : Accelerator::GetPlainAddress(loaded) - m_decoded.address;
    auto [instruction, text, target] = m_listing->Describe(m_decoded, base);
    m_markup_opcode_name = m_opcode_name = text.mnemonic.str();
    m_markup_mnemonics = m_mnemonics = text.operands.str();
    if (!target)
      return;
    // As LLDB does for the host, a place in this function is just an offset.
    const DeviceImage &image = m_listing->GetImage();
    const DeviceFunction *function = image.FindFunctionAt(instruction.address);
    m_comment = function && function->Contains(*target)
                    ? llvm::formatv("<+{0}>", *target - function->address)
                    : m_listing->DescribeAddress(*target);
  }

  lldb::InstructionControlFlowKind
  GetControlFlowKind(const ExecutionContext *) override {
    switch (m_decoded.flow) {
    case Flow::Jump:
    case Flow::IndirectJump:
      return lldb::eInstructionControlFlowKindJump;
    case Flow::ConditionalJump:
      return lldb::eInstructionControlFlowKindCondJump;
    case Flow::Call:
    case Flow::IndirectCall:
      return lldb::eInstructionControlFlowKindCall;
    case Flow::Return:
    case Flow::End:
      return lldb::eInstructionControlFlowKindReturn;
    case Flow::Unknown:
      return lldb::eInstructionControlFlowKindUnknown;
    default:
      return lldb::eInstructionControlFlowKindOther;
    }
  }

  bool DoesBranch() override {
    return GetControlFlowKind(nullptr) !=
           lldb::eInstructionControlFlowKindOther;
  }
  bool IsCall() override {
    return GetControlFlowKind(nullptr) == lldb::eInstructionControlFlowKindCall;
  }
  bool IsBarrier() override {
    return m_decoded.flow == Flow::Jump || m_decoded.flow == Flow::Return ||
           m_decoded.flow == Flow::End;
  }
  bool IsLoad() override { return false; }
  bool IsAuthenticated() override { return false; }

private:
  std::shared_ptr<CodeListing> m_listing;
  ascend::Instruction m_decoded;
};

class DisassemblerAscend : public Disassembler {
public:
  template <bool FromCann>
  static lldb::DisassemblerSP Create(const ArchSpec &arch, const char *flavor,
                                     const char *, const char *) {
    if (arch.GetCore() != ArchSpec::eCore_hiipu64)
      return nullptr;
    return std::make_shared<DisassemblerAscend>(arch, flavor, FromCann);
  }

  DisassemblerAscend(const ArchSpec &arch, const char *flavor, bool from_cann)
      : Disassembler(arch, flavor), m_from_cann(from_cann) {}

  llvm::StringRef GetPluginName() override {
    return m_from_cann ? "cann" : "ascend";
  }
  bool FlavorValidForArchSpec(const ArchSpec &, const char *) override {
    return true;
  }

  size_t DecodeInstructions(const Address &start, const DataExtractor &data,
                            lldb::offset_t offset, size_t count, bool append,
                            bool) override {
    if (!append)
      m_instruction_list.Clear();
    // The instruction set follows from the image.
    std::shared_ptr<KernelCode> code =
        ObjectFileAscend::GetCode(start.GetModule());
    if (!code)
      return 0;
    const DeviceImage &image = code->GetImage();
    Expected<CodeListing> made = CodeListing::Create(image);
    if (Error error = !made         ? made.takeError()
                      : m_from_cann ? made->UseVendorText()
                                    : Error::success()) {
      Debugger::ReportError(toString(std::move(error)));
      return 0;
    }
    auto listing = std::make_shared<CodeListing>(std::move(*made));

    size_t size = 0;
    for (Address address = start; count--;) {
      uint64_t at = address.GetFileAddress();
      auto decoded = GetInstructionSet(image.GetTarget())
                         .Decode(data.GetData().drop_front(offset + size), at,
                                 image.GetPosition(at));
      if (!decoded)
        break;
      lldb::InstructionSP instruction =
          std::make_shared<InstructionAscend>(address, listing, *decoded);
      size += instruction->Decode(*this, data, offset + size);
      m_instruction_list.Append(instruction);
      address.Slide(decoded->size);
    }
    return size;
  }

private:
  bool m_from_cann;
};

} // namespace

void RegisterDisassemblers() {
  PluginManager::RegisterPlugin("ascend", "Ascend device code.",
                                DisassemblerAscend::Create<false>);
  PluginManager::RegisterPlugin("cann",
                                "Ascend device code, by CANN's llvm-objdump.",
                                DisassemblerAscend::Create<true>);
}

} // namespace ascend::plugin
