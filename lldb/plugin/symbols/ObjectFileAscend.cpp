#include "lldb/plugin/symbols/ObjectFileAscend.h"

#include "libascend/binary/Archive.h"
#include "libascend/binary/Container.h"
#include "libascend/binary/ElfFile.h"
#include "libascend/binary/SymbolNames.h"

#include "lldb/Core/ModuleSpec.h"
#include "lldb/Symbol/Symtab.h"

namespace ascend::plugin {

static bool StartsLikeKernelFile(llvm::ArrayRef<uint8_t> start) {
  std::optional<ElfKind> kind = ElfKind::Of(start);
  return kind ? kind->machine == kDeviceMachine
              : IsArchive(start) || IsPackage(start);
}

bool MayBeKernelFile(llvm::ArrayRef<uint8_t> file) {
  return StartsLikeKernelFile(file) ||
         (ElfKind::Of(file) && errorToBool(ElfFile::Create(file).takeError()));
}

/// A file that holds images, but is no host ELF, stands for the first of them.
static std::optional<DeviceImage> ReadFirstImage(const FileSpec &file,
                                                 llvm::ArrayRef<uint8_t> start,
                                                 lldb::offset_t file_offset) {
  if (file_offset || !StartsLikeKernelFile(start))
    return std::nullopt;
  auto images = llvm::expectedToOptional(ReadDeviceImages(file.GetPath()));
  return images ? std::optional(images->front()) : std::nullopt;
}

static ArchSpec GetDeviceArchitecture() {
  return ArchSpec(eArchTypeELF, kDeviceMachine, LLDB_INVALID_CPUTYPE);
}

static size_t GetModuleSpecifications(const FileSpec &file,
                                      lldb::DataBufferSP &header,
                                      lldb::offset_t, lldb::offset_t offset,
                                      lldb::offset_t, ModuleSpecList &specs) {
  if (!header || !ReadFirstImage(file, header->GetData(), offset))
    return 0;
  specs.Append(ModuleSpec(file, GetDeviceArchitecture()));
  return 1;
}

static ObjectFile *CreateInstance(const lldb::ModuleSP &module,
                                  lldb::DataExtractorSP header, lldb::offset_t,
                                  const FileSpec *file, lldb::offset_t offset,
                                  lldb::offset_t) {
  std::optional<DeviceImage> image =
      file && header ? ReadFirstImage(*file, header->GetData(), offset)
                     : std::nullopt;
  if (!image)
    return nullptr;
  Expected<std::shared_ptr<KernelCode>> code =
      KernelCode::Create(image->Detach());
  if (!code) {
    module->ReportError("{0}", toString(code.takeError()));
    return nullptr;
  }
  return new ObjectFileAscend(module, std::move(*code), *file);
}

void ObjectFileAscend::Initialize() {
  // LLDB takes a null callback for the end of its list of plugins.
  PluginManager::RegisterPlugin(
      "ascend", "Ascend device images.", plugin::CreateInstance,
      [](const lldb::ModuleSP &, lldb::WritableDataBufferSP,
         const lldb::ProcessSP &, addr_t) -> ObjectFile * { return nullptr; },
      plugin::GetModuleSpecifications);
}

Expected<lldb::ModuleSP>
ObjectFileAscend::CreateModule(const DeviceImage &image, llvm::StringRef path) {
  Expected<std::shared_ptr<KernelCode>> code = KernelCode::Create(image);
  if (!code)
    return code.takeError();
  lldb::ModuleSP module = Module::CreateModuleFromObjectFile<ObjectFileAscend>(
      std::move(*code), FileSpec(path));
  if (!module)
    return Fail("{0} is damaged: LLDB cannot read its header", path);
  return module;
}

std::shared_ptr<KernelCode>
ObjectFileAscend::GetCode(const lldb::ModuleSP &module) {
  if (!module || module->GetArchitecture().GetCore() != ArchSpec::eCore_hiipu64)
    return nullptr;
  auto *file = dynamic_cast<ObjectFileAscend *>(module->GetObjectFile());
  return file ? file->m_code : nullptr;
}

const ValueFlow &ObjectFileAscend::GetFlow(Module &module,
                                           const DeviceFunction &function) {
  std::scoped_lock lock(module.GetMutex());
  auto &file = static_cast<ObjectFileAscend &>(*module.GetObjectFile());
  return file.m_flows.try_emplace(&function, *file.m_code, function)
      .first->second;
}

namespace {
class ImageBuffer : public DataBuffer {
public:
  explicit ImageBuffer(std::shared_ptr<KernelCode> code)
      : m_code(std::move(code)) {}
  lldb::offset_t GetByteSize() const override {
    return m_code->GetLinkedElf().size();
  }
  const uint8_t *GetBytesImpl() const override {
    return m_code->GetLinkedElf().data();
  }

private:
  std::shared_ptr<KernelCode> m_code;
};
} // namespace

ObjectFileAscend::ObjectFileAscend(const lldb::ModuleSP &module,
                                   std::shared_ptr<KernelCode> code,
                                   const FileSpec &file)
    : ObjectFileELF(module,
                    std::make_shared<DataExtractor>(
                        std::make_shared<ImageBuffer>(code),
                        lldb::eByteOrderLittle, sizeof(addr_t)),
                    0, &file, 0, code->GetLinkedElf().size()),
      m_code(std::move(code)) {
  // Parses the headers, which the rest takes for granted.
  ObjectFileELF::GetArchitecture();
}

ArchSpec ObjectFileAscend::GetArchitecture() { return GetDeviceArchitecture(); }

void ObjectFileAscend::ParseSymtab(Symtab &symtab) {
  SectionList &sections = *GetModule()->GetSectionList();
  for (const DeviceFunction &function : m_code->GetImage().GetFunctions()) {
    Mangled name(function.symbol);
    // Either half of a mix kernel answers to the kernel's own name.
    if (MixName mix = SplitMixSuffix(function.symbol);
        mix.half && !name.GetMangledName()) {
      name.SetMangledName(ConstString(function.symbol));
      name.SetDemangledName(ConstString(mix.name));
    }
    symtab.AddSymbol(Symbol(
        symtab.GetNumSymbols(), name, lldb::eSymbolTypeCode, /*external=*/true,
        /*is_debug=*/false, /*is_trampoline=*/false, /*is_artificial=*/false,
        AddressRange(function.address, function.size, &sections),
        /*size_is_valid=*/true, /*contains_linker_annotations=*/false, 0));
  }
}

bool ObjectFileAscend::SetLoadAddress(Target &target, addr_t value,
                                      bool is_offset) {
  // msDebug's users type `image load -s 0`, and mean "wherever it really is".
  if (value == 0 && target.GetProcessSP())
    return true;
  return ObjectFileELF::SetLoadAddress(target, value, /*value_is_offset=*/true);
}

} // namespace ascend::plugin
