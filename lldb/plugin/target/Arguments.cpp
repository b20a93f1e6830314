#include "lldb/plugin/target/Arguments.h"

#include "libascend/report/Arguments.h"
#include "libascend/report/Json.h"
#include "libascend/report/Table.h"
#include "lldb/plugin/target/ThreadAscend.h"

#include "lldb/DataFormatters/DumpValueObjectOptions.h"
#include "lldb/Utility/DataBufferHeap.h"

namespace ascend::plugin {
namespace {

/// Only a finite one in decimal. LLDB prints a format that it lacks in hex.
std::optional<double> ParseNumber(llvm::StringRef text) {
  double number = 0;
  return !text.empty() && !text.starts_with("0x") &&
                 llvm::to_float(text, number) && std::isfinite(number)
             ? std::optional(number)
             : std::nullopt;
}

llvm::json::Value ValueToJson(ValueObject &value) {
  uint32_t kind = value.GetTypeInfo();
  if (kind & lldb::eTypeIsPointer)
    return Hex(value.GetValueAsUnsigned(0));
  // That of bfloat16 and its kin.
  if (std::optional<double> number = ParseNumber(value.GetSummaryAsCString()))
    return *number;
  if (bool is_signed; value.GetCompilerType().IsIntegerType(is_signed))
    return is_signed ? llvm::json::Value(value.GetValueAsSigned(0))
                     : llvm::json::Value(value.GetValueAsUnsigned(0));
  if (const char *text = value.GetValueAsCString()) {
    if (kind & lldb::eTypeIsEnumeration)
      return TextToJson(text);
    llvm::StringRef summary = value.GetSummaryAsCString();
    std::optional<double> number = ParseNumber(text);
    return number ? *number : TextToJson(summary.empty() ? text : summary);
  }
  llvm::json::Array elements;
  llvm::json::Object members;
  for (uint32_t index = 0; index < value.GetNumChildrenIgnoringErrors();
       ++index) {
    lldb::ValueObjectSP child = value.GetChildAtIndex(index);
    if (!child)
      continue;
    llvm::json::Value json = ValueToJson(*child);
    if (kind & lldb::eTypeIsArray)
      elements.push_back(std::move(json));
    else if (child->GetName())
      members[llvm::json::fixUTF8(child->GetName().GetStringRef())] =
          std::move(json);
    else if (llvm::json::Object *inner =
                 json.getAsObject()) // All anonymous unions share one key.
      for (auto &member : *inner)
        members.try_emplace("", llvm::json::Object())
            .first->second.getAsObject()
            ->insert({member.first, member.second});
  }
  if (kind & lldb::eTypeIsArray)
    return elements;
  return members;
}

bool IsAboutTiling(ConstString name) {
  return name.GetStringRef().contains_insensitive("tiling");
}

/// With their offsets. Each takes at least 4 bytes, and is naturally aligned.
std::vector<std::pair<Variable *, uint64_t>> ListParameters(Function &kernel) {
  constexpr uint64_t kLeastSlot = 4;
  std::vector<std::pair<Variable *, uint64_t>> parameters;
  lldb::VariableListSP variables =
      kernel.GetBlock(true).GetBlockVariableList(true);
  if (!variables)
    return {};
  uint64_t offset = 0;
  for (const lldb::VariableSP &variable : *variables) {
    if (variable->GetScope() != lldb::eValueTypeVariableArgument ||
        !variable->GetType())
      continue;
    CompilerType type = variable->GetType()->GetFullCompilerType();
    offset = llvm::alignTo(
        offset,
        std::max(kLeastSlot, type.GetTypeBitAlign(nullptr).value_or(0) / 8));
    parameters.emplace_back(variable.get(), offset);
    offset += expectedToOptional(type.GetByteSize(nullptr)).value_or(0);
  }
  return parameters;
}

class ArgumentReader {
public:
  ArgumentReader(Thread &thread, const CoreDescription &launch)
      : m_thread(thread), m_core(ThreadAscend::Of(&thread)), m_launch(launch),
        m_context(thread.shared_from_this()), m_load(FindLoad()),
        m_kernel(FindKernel()) {}

  ArgumentListing Read() && {
    if (m_kernel)
      ReadParameters();
    else
      m_listing.arguments = ListArgumentWords(m_launch);
    ReadTiling();
    return std::move(m_listing);
  }

private:
  std::optional<Load> FindLoad() const {
    const Region *image = m_launch.FindRegion(RegionKind::KernelImage);
    for (const Load &load :
         DeviceProcess::Of(m_context.GetProcessPtr())->GetLoads())
      if (image && load.base == image->address &&
          (!m_core || load.device == m_core->GetDevice()) &&
          load.code->GetImage().FindKernel(m_launch.kernel.name))
        return load;
    return std::nullopt;
  }

  Function *FindKernel() const {
    if (!m_load)
      return nullptr;
    // The halves of a mix kernel have the same parameters, but not variables.
    const Kernel &kernel =
        *m_load->code->GetImage().FindKernel(m_launch.kernel.name);
    const KernelEntry *entry =
        m_core ? kernel.GetEntry(m_core->GetState().core.id.type)
               : &kernel.entries.front();
    Address address;
    if (!entry || !m_load->module->ResolveFileAddress(entry->address, address))
      return nullptr;
    Function *function = address.CalculateSymbolContextFunction();
    // With only line tables, no function seems to have parameters.
    return function && function->GetBlock(true).GetBlockVariableList(true) &&
                   !function->GetBlock(true).GetBlockVariableList(true)->Empty()
               ? function
               : nullptr;
  }

  uint64_t GetSize(const CompilerType &type) {
    return expectedToOptional(type.GetByteSize(&m_thread)).value_or(0);
  }

  TypedValue Show(llvm::StringRef name, const CompilerType &type,
                  llvm::ArrayRef<uint8_t> bytes) {
    TypedValue shown{name.str(), type.GetDisplayTypeName().GetString(),
                     "<unavailable>"};
    if (bytes.empty() || bytes.size() < GetSize(type))
      return shown;
    lldb::ValueObjectSP value = ValueObject::CreateValueObjectFromData(
        name,
        DataExtractor(
            std::make_shared<DataBufferHeap>(bytes.data(), GetSize(type)),
            lldb::eByteOrderLittle, sizeof(uint64_t)),
        m_context, type);
    shown.json = ValueToJson(*value);
    StreamString text;
    if (type.IsPointerType())
      text << Hex(value->GetValueAsUnsigned(0));
    else
      consumeError(value->Dump(
          text, DumpValueObjectOptions().SetHideRootName(true).SetHideRootType(
                    true)));
    shown.text = text.GetString().trim();
    return shown;
  }

  void ReadParameters() {
    llvm::ArrayRef<uint8_t> block = m_launch.arguments;
    for (auto [variable, offset] : ListParameters(*m_kernel)) {
      CompilerType type = variable->GetType()->GetFullCompilerType();
      llvm::ArrayRef<uint8_t> bytes =
          block.drop_front(std::min(offset, block.size()));
      Argument argument{Show(variable->GetName(), type, bytes), offset};
      if (type.IsPointerType() && bytes.size() >= sizeof(uint64_t)) {
        argument.address = llvm::support::endian::read64le(bytes.data());
        NoteTilingPointer(*variable, type.GetPointeeType(), *argument.address);
      }
      m_listing.arguments.push_back(std::move(argument));
    }
  }

  void NoteTilingPointer(Variable &variable, CompilerType pointee,
                         uint64_t address) {
    const Region *region = m_launch.FindRegion(address);
    if (m_tiling_address ||
        !(IsAboutTiling(variable.GetName()) ||
          IsAboutTiling(pointee.GetTypeName()) ||
          (region && region->kind == RegionKind::TilingData)))
      return;
    m_tiling_address = address;
    if (pointee.IsAggregateType())
      m_tiling_type = pointee;
  }

  /// A kernel takes its tiling as bytes, and copies them into a variable of the
  /// real type. Library code has such variables too, so the outermost counts.
  CompilerType FindTilingType(std::vector<Block *> blocks) {
    for (size_t index = 0; index < blocks.size(); ++index) {
      VariableList variables;
      if (lldb::VariableListSP own = blocks[index]->GetBlockVariableList(true))
        variables.AddVariables(own.get());
      for (const lldb::VariableSP &variable : variables) {
        CompilerType type = variable->GetType()
                                ? variable->GetType()->GetFullCompilerType()
                                : CompilerType();
        type = type.IsPointerOrReferenceType() ? type.GetPointeeType() : type;
        llvm::StringRef name = type.GetTypeName().GetStringRef();
        // An operator's class may have the tiling type as a template argument.
        if (type.IsAggregateType() && !type.IsArrayType() &&
            IsAboutTiling(ConstString(name.split('<').first)))
          return type;
      }
      for (Block *child = blocks[index]->GetFirstChild(); child;
           child = child->GetSibling())
        blocks.push_back(child);
    }
    return {};
  }

  /// The kernel, and then the functions that it has called.
  CompilerType FindTilingType() {
    CompilerType type =
        m_kernel ? FindTilingType({&m_kernel->GetBlock(true)}) : CompilerType();
    for (uint32_t index = m_core ? m_core->GetStackFrameCount() : 0;
         index-- && !type;)
      if (Function *function =
              m_core->GetStackFrameAtIndex(index)
                  ->GetSymbolContext(lldb::eSymbolContextFunction)
                  .function;
          function && function != m_kernel)
        type = FindTilingType({&function->GetBlock(true)});
    return type;
  }

  /// Empty if they cannot be read.
  std::vector<uint8_t> ReadBytes(uint64_t address, uint64_t size) {
    constexpr uint64_t kMaxTilingSize = 1 << 20;
    std::vector<uint8_t> bytes = m_launch.ViewArguments(address, size);
    if (!bytes.empty() || size > kMaxTilingSize)
      return bytes;
    bytes.resize(size);
    Place place{m_load ? m_load->device : nullptr};
    if (m_core)
      place = {m_core->GetDevice(), Viewpoint{m_core->GetState().core.id}};
    if (!place.device || errorToBool(place.Read(address, bytes)))
      bytes.clear();
    return bytes;
  }

  void ReadTiling() {
    const Region *region = m_launch.FindRegion(RegionKind::TilingData);
    uint64_t address = region ? region->address : m_tiling_address.value_or(0);
    if (!address)
      return;
    CompilerType type = m_tiling_type ? m_tiling_type : FindTilingType();
    // A type that is larger than the data is not the data's.
    if (GetSize(type) && (!region || GetSize(type) <= region->size))
      m_listing.tiling =
          Show("tiling", type, ReadBytes(address, GetSize(type)));
    else if (auto bytes = ReadBytes(address, region ? region->size : 0);
             !bytes.empty())
      m_listing.tiling = ListTilingWords(bytes);
  }

  Thread &m_thread;
  /// The same, unless it is a host thread.
  ThreadAscend *m_core;
  const CoreDescription &m_launch;
  ExecutionContext m_context;
  std::optional<Load> m_load;
  Function *m_kernel;
  std::optional<uint64_t> m_tiling_address;
  CompilerType m_tiling_type;
  ArgumentListing m_listing;
};

} // namespace

std::optional<uint64_t> FindArgumentOffset(Function &kernel,
                                           const Variable &variable) {
  for (auto [parameter, offset] : ListParameters(kernel))
    if (parameter == &variable)
      return offset;
  return std::nullopt;
}

Error PrintArguments(Thread &thread, Rendering rendering,
                     llvm::raw_ostream &out) {
  Expected<CoreDescription> launch =
      DeviceProcess::Of(thread.GetProcess().get())->DescribeLaunch(thread);
  if (!launch)
    return launch.takeError();
  const Region *block = launch->FindRegion(RegionKind::Arguments);
  if (!block || (block->size && launch->arguments.empty()))
    return Fail("the launch's arguments were not recorded; `frame variable` in "
                "the outermost frame shows what the kernel has of them");
  if (ThreadAscend *core = ThreadAscend::Of(&thread);
      core && launch->kernel.name.empty())
    launch->kernel.name = core->GetKernelName();
  ArgumentListing listing = ArgumentReader(thread, *launch).Read();
  if (rendering == Rendering::Json)
    out << ToJson(listing, *launch) << '\n';
  else
    Print(listing, *launch, out);
  return Error::success();
}

} // namespace ascend::plugin
