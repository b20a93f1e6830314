#include "libascend/diagnosis/Binaries.h"

#include "libascend/binary/Container.h"
#include "libascend/binary/KernelJson.h"
#include "libascend/core/KernelFolder.h"
#include "libascend/diagnosis/Examine.h"
#include "libascend/diagnosis/Folder.h"
#include "libascend/diagnosis/Hang.h"
#include "libascend/diagnosis/Verdict.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace ascend {
namespace {

using llvm::formatv;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// In graph mode the kernel is named after its node, and not its symbol.
StringRef GetSymbolName(const Failure &failure) {
  for (StringRef name :
       {StringRef(failure.function), StringRef(failure.kernel_alias)})
    if (!StringRef(failure.kernel).starts_with(name))
      return name;
  return failure.kernel;
}

bool HoldsKernel(StringRef path, StringRef kernel) {
  std::optional<SharedBytes> file = expectedToOptional(SharedBytes::Open(path));
  if (!file || !HoldsDeviceCode(file->bytes))
    return false;
  auto images = expectedToOptional(ReadDeviceImages(*file, path));
  return images && llvm::any_of(*images, [&](const DeviceImage &image) {
           return kernel.empty() || image.FindKernel(kernel);
         });
}

/// The named files, and those in the named folders that may hold the kernel.
std::vector<std::string> ListCandidates(llvm::ArrayRef<std::string> named,
                                        StringRef kernel) {
  std::vector<std::string> files;
  for (const std::string &path : named) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    size_t count = files.size();
    if (!kernel.empty())
      KernelFolder(path, KernelFolder::Depth::Tree)
          .Offer(kernel, [&](StringRef file) {
            files.push_back(file.str());
            return false;
          });
    // A build folder has libraries and programs, whose names tell nothing.
    if (files.size() == count)
      for (std::string &file : ListFolder(path).files)
        if (HoldsKernel(file, kernel))
          files.push_back(std::move(file));
  }
  return files;
}

/// As the runtime computes the `hash=` of its log, from the device's memory.
uint64_t HashAsLoaded(const DeviceImage &image) {
  return std::hash<std::string_view>()(
      llvm::toStringRef(expectedToOptional(image.GetLoadImage())
                            .value_or(llvm::ArrayRef<uint8_t>())));
}

/// The hash that the compiler's JSON file beside an operator's object states.
std::string ReadStatedSha256(StringRef object) {
  auto json = object.ends_with(".o")
                  ? expectedToOptional(ReadKernelJson(object))
                  : std::nullopt;
  return json ? json->getString("sha256").value_or("").str() : "";
}

/// The copy that the runtime saved, where the log says or moved with the log.
std::optional<DeviceImage> ReadDumpedBinary(const Failure &failure,
                                            const BinaryPlaces &places) {
  if (failure.dumped_binary.empty())
    return std::nullopt;
  std::vector<std::string> paths;
  for (const std::string &folder : places.input_folders)
    for (std::string &file : ListFolder(folder).files)
      if (llvm::sys::path::filename(file) ==
          llvm::sys::path::filename(failure.dumped_binary))
        paths.push_back(std::move(file));
  paths.push_back(failure.dumped_binary);
  for (const std::string &path : paths)
    if (fs::is_regular_file(path))
      if (auto images = expectedToOptional(ReadDeviceImages(path)))
        return images->front();
  return std::nullopt;
}

/// Tries binaries on a failure from a log.
class Locator {
public:
  Locator(Failure &failure, const BinaryPlaces &places)
      : m_failure(failure), m_places(places),
        m_dumped(ReadDumpedBinary(failure, places)) {}

  void Run();

private:
  bool IsProven(const DeviceImage &image) const;
  std::vector<DeviceImage> ReadNamedImages();
  std::optional<DeviceImage> SearchElsewhere() const;
  const Kernel *FindKernel(const DeviceImage &image) const;
  Error CheckHashes(const DeviceImage &image) const;
  Expected<uint64_t> FindLoadAddress(const DeviceImage &image,
                                     const CoreFault &core) const;
  Error Use(const DeviceImage &image);

  Failure &m_failure;
  const BinaryPlaces &m_places;
  std::optional<DeviceImage> m_dumped;
};

bool Locator::IsProven(const DeviceImage &image) const {
  if (m_failure.code_hash == HashAsLoaded(image))
    return true;
  auto ran =
      m_dumped ? expectedToOptional(m_dumped->GetLoadImage()) : std::nullopt;
  return ran && expectedToOptional(image.MatchesCode(*ran)).value_or(false);
}

const Kernel *Locator::FindKernel(const DeviceImage &image) const {
  if (GetSymbolName(m_failure).empty())
    return image.GetKernels().size() == 1 ? image.GetKernels().data() : nullptr;
  const Kernel *kernel = image.FindKernel(m_failure.kernel);
  return kernel ? kernel : image.FindKernel(GetSymbolName(m_failure));
}

/// The likeliest first, and of those that lack the kernel only one.
std::vector<DeviceImage> Locator::ReadNamedImages() {
  std::vector<DeviceImage> images;
  for (const std::string &file :
       ListCandidates(m_places.named, GetSymbolName(m_failure)))
    if (auto more = ReadDeviceImages(file))
      llvm::append_range(images, *more);
    else
      m_failure.caveats.push_back(toString(more.takeError()));
  SortBy(images, [&](const DeviceImage &image) {
    return std::tuple(!FindKernel(image), !IsProven(image),
                      !image.HasDebugInfo());
  });
  while (images.size() > 1 && !FindKernel(images.back()))
    images.pop_back();
  return images;
}

std::optional<DeviceImage> Locator::SearchElsewhere() const {
  if (m_dumped || GetSymbolName(m_failure).empty())
    return m_dumped;
  KernelQuery query{.name = GetSymbolName(m_failure).str(),
                    .trees = m_places.input_folders};
  llvm::append_range(query.trees, GetKernelFolders());
  if (fs::is_regular_file(m_failure.origin.file))
    query.folder = llvm::sys::path::parent_path(
        llvm::sys::path::is_absolute(m_failure.origin.file)
            ? m_failure.origin.file
            : "./" + m_failure.origin.file);
  if (m_failure.code_hash)
    query.accept = [&](const DeviceImage &image) { return IsProven(image); };
  FoundKernel found = SearchForKernel(query);
  return found.image || found.refused.empty() ? found.image
                                              : found.refused.front();
}

Error Locator::CheckHashes(const DeviceImage &image) const {
  if (IsProven(image))
    return Error::success();
  if (m_dumped)
    return Fail("hash mismatch: it has SHA-256 {0}, and the binary that the "
                "runtime saved has {1}",
                image.GetSha256(), m_dumped->GetSha256());
  if (std::string stated = ReadStatedSha256(image.GetName());
      !stated.empty() && stated != image.GetSha256())
    return Fail("hash mismatch: it has SHA-256 {0}, and its JSON file says {1}",
                image.GetSha256(), stated);
  // A real runtime also hashes padding and data that it has written to.
  if (m_failure.code_hash && uint16_t(image.GetTarget().flags) == kStandInMark)
    return Fail("hash mismatch: its code has the hash {0}, and the code that "
                "ran has {1}",
                HashAsLoaded(image), *m_failure.code_hash);
  return Error::success();
}

Expected<uint64_t> Locator::FindLoadAddress(const DeviceImage &image,
                                            const CoreFault &core) const {
  uint64_t pc = core.logged_pc.value_or(*core.GetPc());
  if (!core.logged_symbol.empty()) {
    for (const DeviceFunction &function : image.GetFunctions())
      if (function.symbol == core.logged_symbol)
        return pc - *core.logged_symbol_offset - function.address;
    return Fail("it has no function {0}", core.logged_symbol);
  }
  const Kernel *kernel = FindKernel(image);
  if (core.image_offset &&
      (*core.entry_pc == 0 || (GetSymbolName(m_failure).empty() && !kernel)))
    return pc - *core.image_offset;
  if (!kernel && GetSymbolName(m_failure).empty())
    return Fail("it has {0} kernels, and the log names none; add --kernel NAME",
                image.GetKernels().size());
  if (!kernel)
    return Fail("it has no kernel {0}", GetSymbolName(m_failure));
  // A mix kernel is logged as its cube half, whichever core failed.
  const KernelEntry *entry = core.type && kernel->entries.size() > 1
                                 ? kernel->GetEntry(*core.type)
                                 : kernel->entries.data();
  if (!entry)
    return Fail("{0} has no code for such a core", kernel->name);
  return *core.entry_pc - entry->address;
}

Error Locator::Use(const DeviceImage &image) {
  Expected<CodeReader> code = CodeReader::Create(image);
  if (!code)
    return code.takeError();
  std::vector<CoreFault> cores = m_failure.cores;
  bool has_pc = false, has_place = false;
  for (CoreFault &core : cores) {
    if (!core.GetPc() || !core.entry_pc)
      continue;
    Expected<uint64_t> load_address = FindLoadAddress(image, core);
    if (!load_address)
      return load_address.takeError();
    code->Place(core, *load_address);
    has_pc = true;
    has_place |= core.place.has_value();
  }
  if (!has_pc && !FindKernel(image))
    return Fail("the log has no PC, and names none of its kernels");
  if (Error error = CheckHashes(image))
    return error;
  if (has_pc && !has_place && !IsProven(image))
    return Fail("the PC lies in none of its functions, so it is likely of "
                "another build");
  m_failure.cores = std::move(cores);
  m_failure.binary = code->GetUse(IsProven(image));
  if (Classify(m_failure) == FailureKind::Timeout)
    ExplainHang(m_failure, *code, nullptr);
  return Error::success();
}

void Locator::Run() {
  std::vector<std::string> refusals;
  auto try_image = [&](const DeviceImage &image) {
    Error error = Use(image);
    if (!error)
      return true;
    refusals.push_back(formatv("'{0}' is refused: {1}.", image.GetName(),
                               toString(std::move(error))));
    return false;
  };
  if (llvm::any_of(ReadNamedImages(), try_image))
    return;
  m_failure.mismatches = std::exchange(refusals, {});
  if (std::optional<DeviceImage> image = SearchElsewhere();
      image && (m_failure.mismatches.empty() || IsProven(*image)))
    try_image(*image);
  llvm::append_range(m_failure.caveats, refusals);
  if (!m_places.named.empty() && !m_failure.binary &&
      m_failure.mismatches.empty())
    m_failure.mismatches.push_back("No file of --binary holds this kernel.");
}

} // namespace

void LocateInBinary(Failure &failure, const BinaryPlaces &places) {
  Locator(failure, places).Run();
}

Expected<std::vector<Failure>> ExamineCoreFile(StringRef path,
                                               const BinaryPlaces &places) {
  Expected<std::unique_ptr<CoreFile>> core = CoreFile::Open(path);
  if (!core)
    return core.takeError();
  std::vector<std::string> files =
      ListCandidates(places.named, (*core)->GetDescription().kernel.name);
  auto is_named = [&](const FoundKernel &found, StringRef file) {
    return found.image && found.image->GetName().starts_with(file);
  };
  FoundKernel found;
  bool is_accepted = llvm::any_of(files, [&](const std::string &file) {
    return is_named(found = SearchForKernel(**core, file), file);
  });
  if (files.empty())
    found = SearchForKernel(**core);

  auto failures = Examine(**core, [&](uint64_t) -> std::optional<PlacedKernel> {
    std::optional<llvm::AddressRange> code = (*core)->GetCodeRange();
    if (!found.image || !code)
      return std::nullopt;
    return PlacedKernel{*found.image, code->start(), found.verified};
  });
  if (failures)
    for (Failure &failure : *failures)
      llvm::append_range(files.empty() || is_accepted ? failure.caveats
                                                      : failure.mismatches,
                         found.warnings);
  return failures;
}

} // namespace ascend
