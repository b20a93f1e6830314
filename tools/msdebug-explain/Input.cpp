#include "tools/msdebug-explain/Input.h"

#include "libascend/binary/Container.h"
#include "libascend/core/Container.h"
#include "libascend/diagnosis/Binaries.h"
#include "libascend/diagnosis/Folder.h"
#include "libascend/diagnosis/log/LogReader.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace ascend {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// Each search may walk an operator library, so only so many failures get one.
constexpr size_t kMostLocated = 16;

/// The name of an encoding in which ASCII text is not ASCII, or null.
const char *FindWideEncoding(StringRef head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xff\xfe\0\0"sv) || head.starts_with("\0\0\xfe\xff"sv))
    return "UTF-32";
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
    return "UTF-16";
  // With no byte-order mark, most characters are still ASCII beside zeros.
  for (auto [name, size, at] : {std::tuple("UTF-32LE", 4u, 0u),
                                {"UTF-32BE", 4u, 3u},
                                {"UTF-16LE", 2u, 0u},
                                {"UTF-16BE", 2u, 1u}}) {
    size_t plain = 0;
    for (size_t begin = 0; begin + size <= head.size(); begin += size)
      plain += llvm::isPrint(head[begin + at]) &&
               head.substr(begin, size).count('\0') == size - 1;
    if (plain * size > head.size() * 3 / 4)
      return name;
  }
  return nullptr;
}

/// A log that was cut by a crash or a rotation may hold runs of zeros.
bool IsText(StringRef head) {
  size_t odd = llvm::count_if(head, [](char c) {
    return c > 0 && c < ' ' && c != '\x1b' && c != '\b' && !llvm::isSpace(c);
  });
  // EBCDIC has its blank where ASCII has `@`.
  bool is_ebcdic = !head.contains(' ') && head.count('@') > head.size() / 32;
  return odd <= head.size() / 32 && !is_ebcdic;
}

class Gatherer {
public:
  explicit Gatherer(const Sources &sources)
      : m_sources(sources), m_places{.named = sources.binaries} {}

  Expected<Evidence> Run() &&;

private:
  Error ReadPath(StringRef path);
  Error ReadFile(StringRef path, bool is_named);
  /// The errors of these two complete a sentence that starts with the file.
  Error ReadStream(fs::file_t file, StringRef name, bool is_named);
  Error ReadElf(StringRef head, StringRef name, bool is_named);
  Error ReadCores();

  const Sources &m_sources;
  BinaryPlaces m_places;
  /// Each with whether it was named. They wait until all binaries are known.
  std::vector<std::pair<std::string, bool>> m_cores;
  Evidence m_evidence;
  uint64_t m_sequence = 0;
};

Error Gatherer::ReadElf(StringRef head, StringRef name, bool is_named) {
  if (!fs::is_regular_file(name))
    return Fail("is an ELF file, which a pipe cannot carry; give its path");
  if (IsDeviceCore(llvm::arrayRefFromStringRef(head)))
    m_cores.emplace_back(name, is_named);
  else if (llvm::identify_magic(head) == llvm::file_magic::elf_core)
    m_evidence.Add(Notice{Notice::Kind::HostCore, {.file = name.str()}});
  else if (is_named && m_sources.paths.size() == 1)
    return Fail("is a binary; give a log or a core file, and this as --binary");
  else if (is_named)
    m_places.named.push_back(name.str());
  return Error::success();
}

Error Gatherer::ReadStream(fs::file_t file, StringRef name, bool is_named) {
  auto read_file = [&](llvm::MutableArrayRef<char> buffer) -> Expected<size_t> {
    Expected<size_t> count = fs::readNativeFile(file, buffer);
    if (!count)
      return Fail("cannot be read: {0}", toString(count.takeError()));
    return count;
  };
  std::array<char, 1024> start;
  size_t size = 0;
  for (size_t count = 1; count && size < start.size(); size += count)
    if (Error error =
            read_file(llvm::MutableArrayRef<char>(start).drop_front(size))
                .moveInto(count))
      return error;
  StringRef head(start.data(), size);

  if (head.starts_with("\x7f"
                       "ELF"))
    return ReadElf(head, name, is_named);
  if (llvm::sys::path::filename(name).starts_with("exception_info.")) {
    m_evidence.Add(Notice{Notice::Kind::ExceptionDump, {.file = name.str()}});
    return Error::success();
  }
  if (const char *compressor = FindCompressor(head))
    return Fail("is compressed with {0}; unpack it first", compressor);
  if (const char *encoding = FindWideEncoding(head))
    return Fail("is {0} text, an encoding that is not supported; convert it "
                "with `iconv -f {0} -t UTF-8`",
                encoding);
  if (!IsText(head))
    return is_named ? Fail("is neither a core file nor text in a supported "
                           "encoding, such as UTF-8")
                    : Error::success();

  auto read = [&](llvm::MutableArrayRef<char> buffer) -> Expected<size_t> {
    if (head.empty())
      return read_file(buffer);
    llvm::copy(head, buffer.begin());
    return std::exchange(head, "").size();
  };
  Expected<Evidence> evidence = ReadLog(name, read, m_sequence);
  if (!evidence)
    return evidence.takeError();
  m_evidence.Add(std::move(*evidence));
  return Error::success();
}

Error Gatherer::ReadFile(StringRef path, bool is_named) {
  auto complete = [](StringRef subject, Error error) {
    return error ? Fail("{0} {1}", subject, toString(std::move(error)))
                 : Error::success();
  };
  if (path == "-")
    return complete("standard input",
                    ReadStream(fs::getStdinHandle(), /*name=*/"", is_named));
  Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return Fail("cannot open '{0}': {1}", path, toString(file.takeError()));
  llvm::scope_exit close([&] { fs::closeFile(*file); });
  return complete(("'" + path + "'").str(), ReadStream(*file, path, is_named));
}

Error Gatherer::ReadPath(StringRef path) {
  if (!fs::is_directory(path))
    return ReadFile(path, /*is_named=*/true);
  m_places.input_folders.push_back(path.str());
  FolderListing listing = ListFolder(path);
  llvm::append_range(m_evidence.unread, listing.errors);
  for (const std::string &file : listing.files)
    if (Error error = ReadFile(file, /*is_named=*/false))
      m_evidence.unread.push_back(toString(std::move(error)));
  return Error::success();
}

Error Gatherer::ReadCores() {
  for (const auto &[path, is_named] : m_cores) {
    Expected<std::vector<Failure>> failures = ExamineCoreFile(path, m_places);
    if (failures)
      m_evidence.Add(Evidence{.failures = std::move(*failures)});
    else if (is_named)
      return failures.takeError();
    else
      m_evidence.unread.push_back(toString(failures.takeError()));
  }
  return Error::success();
}

Expected<Evidence> Gatherer::Run() && {
  for (const std::string &path : m_sources.binaries)
    if (!fs::is_directory(path))
      if (Error error = ReadDeviceImages(path).takeError())
        return error;
  for (const std::string &path : m_sources.paths)
    if (Error error = ReadPath(path))
      return error;
  if (Error error = ReadCores())
    return error;
  m_evidence.Settle();
  if (m_evidence.IsEmpty() && !m_evidence.unread.empty())
    return Fail("nothing was found, but not all could be read: {0}",
                m_evidence.unread.front());

  for (Failure &failure :
       llvm::MutableArrayRef(m_evidence.failures).take_front(kMostLocated)) {
    FillIn(failure.kernel, m_sources.kernel);
    if (failure.source == Failure::Source::Log && failure.IsSpecific())
      LocateInBinary(failure, m_places);
  }
  return std::move(m_evidence);
}

} // namespace

Expected<Evidence> Gather(const Sources &sources) {
  return Gatherer(sources).Run();
}

} // namespace ascend
