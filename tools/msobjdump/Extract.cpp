// --extract-elf. Every name comes from the file, so none is trusted. All files
// are planned before the first is written, and a failure takes them all back.
#include "libascend/binary/KernelJson.h"
#include "libascend/report/Json.h"
#include "libascend/support/Text.h"
#include "libascend/support/WriteFile.h"
#include "tools/msobjdump/Actions.h"
#include "tools/msobjdump/JsonList.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace ascend::objdump {

using llvm::ArrayRef;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

/// The same tokens, laid out as by the vendor's json.dump(indent=4). Nothing if
/// they nest deeper than any description does.
std::optional<std::string> Reindent(StringRef json) {
  constexpr size_t kDeepest = 32;
  std::string result;
  size_t depth = 0;
  auto break_line = [&] { result.append("\n").append(4 * depth, ' '); };
  while (!(json = json.ltrim()).empty()) {
    size_t length = 1;
    char first = json.front();
    for (; first == '"' && length < json.size() && json[length++] != '"';)
      length += json[length - 1] == '\\';
    bool opens = first == '{' || first == '[';
    bool is_empty = opens && json.drop_front().ltrim().starts_with(first + 2);
    if (is_empty)
      length = json.find(first + 2) + 1;
    else if ((first == '}' || first == ']') && depth-- > 0)
      break_line();
    result += is_empty ? std::string{first, char(first + 2)}
                       : json.take_front(length).str();
    json = json.substr(length);
    depth += opens && !is_empty;
    if (depth > kDeepest)
      return std::nullopt;
    if (first == ',' || (opens && !is_empty))
      break_line();
    else if (first == ':')
      result += ' ';
  }
  return result;
}

/// Where the vendor puts a description that has no `filePath`: the words of its
/// symbol that name a chip or "config" were folders.
std::string RestoreFolders(StringRef name) {
  std::string folders;
  StringRef rest = name;
  for (StringRef word : llvm::split(name, '_'))
    if (word.end() != name.end() && (word.starts_with_insensitive("ascend") ||
                                     word.starts_with_insensitive("config"))) {
      folders += word.str() + '/';
      rest = name.drop_front(word.end() + 1 - name.begin());
    }
  return folders + rest.str();
}

/// A relative path that only goes down.
std::string Confine(StringRef name) {
  std::vector<std::string> parts;
  for (StringRef part : llvm::split(name, '/'))
    if (!part.empty() && part != "." && part != "..")
      parts.push_back(Printable(part));
  return parts.empty() ? "unnamed" : llvm::join(parts, "/");
}

class Plan {
public:
  void Add(const Input &input) {
    llvm::StringMap<std::string> moved_objects;
    for (const PackedJson &json : input.container.descriptions) {
      auto [name, text] = json.packaging == Packaging::Symbols
                              ? Restore(json)
                              : std::pair(json.file_name, json.text);
      moved_objects[ReplaceExtension(json.file_name)] = ReplaceExtension(name);
      AddFile(input.GetPath(Confine(name)), text);
    }
    for (const PackedImage &packed : input.container.images)
      AddFile(input.GetPath(Confine(
                  moved_objects.try_emplace(packed.file_name, packed.file_name)
                      .first->second)),
              {std::make_shared<DeviceImage>(packed.image),
               packed.image.GetBytes()});
  }

  Error CarryOut(StringRef folder) {
    Error error = ForEachFile(folder, &Plan::Check);
    if (!error)
      error = ForEachFile(folder, &Plan::Write);
    if (error)
      for (const std::string &made : llvm::reverse(m_made))
        (void)fs::remove(made);
    return error;
  }

  auto GetNames() const { return llvm::make_first_range(m_files); }

private:
  static std::string ReplaceExtension(StringRef json_name) {
    json_name.consume_back(".json");
    return json_name.str() + ".o";
  }

  /// The name and the text that a description had before it was embedded.
  static std::pair<std::string, SharedBytes> Restore(const PackedJson &json) {
    std::string name = RestoreFolders(json.file_name);
    auto parsed = llvm::expectedToOptional(ParseKernelJson(json.text.bytes));
    std::optional<std::string> text =
        parsed ? Reindent(llvm::toStringRef(json.text.bytes)) : std::nullopt;
    if (!text)
      return {name, json.text};
    if (StringRef given = parsed->getString("filePath").value_or("");
        !given.empty())
      name = given;
    return {name, SharedBytes::Own({text->begin(), text->end()})};
  }

  /// Members of an archive may share a name; later ones become "NAME.1.o".
  void AddFile(const std::string &name, const SharedBytes &contents) {
    StringRef extension = path::extension(name);
    std::string stem = StringRef(name).drop_back(extension.size()).str();
    auto place = m_files.try_emplace(name, contents).first;
    while (place->second.bytes != contents.bytes)
      place = m_files
                  .try_emplace(llvm::formatv("{0}.{1}{2}", stem,
                                             ++m_namesakes[name], extension),
                               contents)
                  .first;
  }

  using Step = Error (Plan::*)(const std::string &, StringRef,
                               ArrayRef<uint8_t>);
  Error ForEachFile(StringRef folder, Step step) {
    for (const auto &[name, contents] : m_files)
      if (Error error = (this->*step)(folder.str() + '/', name, contents.bytes))
        return error;
    return Error::success();
  }

  Error Check(const std::string &folder, StringRef name,
              ArrayRef<uint8_t> bytes) {
    for (StringRef part = name; !part.empty(); part = path::parent_path(part))
      if (fs::is_symlink_file(folder + part))
        return Fail("'{0}' is a link, which may lead out of the output folder; "
                    "remove it, or choose another --out-dir",
                    Printable(folder + part.str()));
    std::string file = folder + name.str();
    if (!fs::exists(file))
      return Error::success();
    if (fs::is_regular_file(file))
      if (auto old = llvm::expectedToOptional(SharedBytes::Open(file));
          old && old->bytes == bytes)
        return Error::success();
    return Fail(
        "'{0}' exists with other contents; remove it, or choose another "
        "--out-dir",
        Printable(file));
  }

  Error Write(const std::string &folder, StringRef name,
              ArrayRef<uint8_t> bytes) {
    for (size_t end = 0; (end = name.find('/', end + 1)) != StringRef::npos;)
      if (std::string inner = folder + name.take_front(end).str();
          !fs::is_directory(inner)) {
        if (std::error_code code = fs::create_directory(inner, false))
          return Fail("cannot make '{0}': {1}", Printable(inner),
                      code.message());
        m_made.push_back(inner);
      }
    std::string file = folder + name.str();
    if (fs::exists(file))
      return Check(folder, name, bytes);
    m_made.push_back(file);
    return WriteFile(file, [&](llvm::raw_ostream &stream) {
      stream << llvm::toStringRef(bytes);
      return Error::success();
    });
  }

  std::map<std::string, SharedBytes> m_files;
  llvm::StringMap<unsigned> m_namesakes;
  std::vector<std::string> m_made;
};

} // namespace

Error Extract(const Options &options, llvm::raw_ostream &out) {
  std::string folder = options.out_dir.empty() ? "." : options.out_dir;
  if (!fs::is_directory(folder))
    return Fail("the output folder '{0}' does not exist; make it first",
                Printable(folder));
  Plan plan;
  if (Error error = ForEachInput(options, [&](const Input &input) {
        if (!input.is_bare || !input.relative_path.empty())
          plan.Add(input);
        else if (!options.json)
          out << "[WARNING]: nothing to extra in single op elf file\n";
        return Error::success();
      }))
    return error;
  if (Error error = plan.CarryOut(folder))
    return error;
  if (options.json) {
    JsonList files(out, "files");
    for (const std::string &name : plan.GetNames())
      files.GetStream().value(TextToJson(folder + '/' + name));
  }
  return Error::success();
}

} // namespace ascend::objdump
