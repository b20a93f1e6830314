#include "tools/msobjdump/Options.h"

#include "libascend/support/Text.h"

#include "llvm/Support/FileSystem.h"

#include <getopt.h>

namespace ascend::objdump {

using llvm::StringRef;

StringRef Options::GetHelp() {
  return R"(usage: msobjdump ACTION [OPTION...]

Shows the Ascend device code in a kernel object, a host object, library or
program, an archive, an operator package (.run), or all files below a folder.

Actions:
  -d, --dump-elf PATH     describe each image and its kernels
  -l, --list-elf PATH     name the images
  -e, --extract-elf PATH  write the images to files
      --sass PATH         disassemble
  PATH                    --dump-elf for a file, --list-elf for a folder
      --version           print the version

For any action:
      --op NAME           only this operator or kernel; * and ? match
      --chip NAME         only this chip, such as ascend910b or 310p
      --tiling-key N      only images that have a kernel with this key
      --all               also relocatable copies of linked images
      --json              print data in place of text

For --dump-elf and --extract-elf:
  -V, --verbose           add each image's header, sections and symbols
  -o, --out-dir DIR       where to write; it must exist (default: .)

For --sass:
      --lineinfo          show file and line
  -s, --source            show source lines
      --symbol NAME       only this function
      --pc OFFSET         only the instructions around this offset in the image
      --context N         how many on each side of --pc (default: 8)
      --cann-objdump      take the text from $ASCEND_HOME_PATH's llvm-objdump
)";
}

namespace {

enum LongOption : int {
  kSass = 256,
  kLineInfo,
  kSymbol,
  kPc,
  kContext,
  kCannObjdump,
  kOperator,
  kChip,
  kTilingKey,
  kAll,
  kJson,
};

constexpr option kOptions[] = {
    {"help", no_argument, nullptr, 'h'},
    {"dump-elf", required_argument, nullptr, 'd'},
    {"list-elf", required_argument, nullptr, 'l'},
    {"extract-elf", required_argument, nullptr, 'e'},
    {"verbose", no_argument, nullptr, 'V'},
    {"out-dir", required_argument, nullptr, 'o'},
    {"source", no_argument, nullptr, 's'},
    {"sass", required_argument, nullptr, kSass},
    {"lineinfo", no_argument, nullptr, kLineInfo},
    {"symbol", required_argument, nullptr, kSymbol},
    {"pc", required_argument, nullptr, kPc},
    {"context", required_argument, nullptr, kContext},
    {"cann-objdump", no_argument, nullptr, kCannObjdump},
    {"op", required_argument, nullptr, kOperator},
    {"chip", required_argument, nullptr, kChip},
    {"tiling-key", required_argument, nullptr, kTilingKey},
    {"all", no_argument, nullptr, kAll},
    {"json", no_argument, nullptr, kJson},
    {}};

Error ParseNumber(StringRef option, StringRef text,
                  std::optional<uint64_t> &number) {
  StringRef digits = text;
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  if (digits.getAsInteger(radix, number.emplace()))
    return Fail("{0} takes a number, in decimal or with 0x, not '{1}'", option,
                Printable(text));
  return Error::success();
}

class Parser {
public:
  Error Take(int code, StringRef value) {
    // clang-format off
    switch (code) {
    case 'd': Choose(Action::Dump, value); break;
    case 'l': Choose(Action::List, value); break;
    case 'e': Choose(Action::Extract, value); break;
    case kSass: Choose(Action::Disassemble, value); break;
    case 'V': options.verbose = true; break;
    case 'o': options.out_dir = value; break;
    case 's': options.source = true; break;
    case kLineInfo: options.line_info = true; break;
    case kSymbol: options.symbol = value; break;
    case kCannObjdump: options.cann_objdump = true; break;
    case kOperator: options.operator_name = value; break;
    case kChip: options.chip = value; break;
    case kAll: options.all = true; break;
    case kJson: options.json = true; break;
    case kPc: return ParseNumber("--pc", value, options.pc);
    case kContext: return ParseNumber("--context", value, options.context);
    case kTilingKey: return ParseNumber("--tiling-key", value, options.tiling_key);
    }
    // clang-format on
    return Error::success();
  }

  Error Finish(llvm::ArrayRef<char *> paths) {
    if (options.action == Action::Help && !paths.empty()) {
      StringRef path = paths.consume_front();
      Choose(llvm::sys::fs::is_directory(path) ? Action::List : Action::Dump,
             path);
    }
    if (options.path.empty() && !paths.empty())
      options.path = paths.consume_front();
    if (!paths.empty())
      return Fail("'{0}' is one path too many; give their folder instead",
                  Printable(paths.front()));
    if (options.path.empty())
      return Fail("no file was given");
    bool sass = options.action == Action::Disassemble;
    if (sass &&
        (m_has_other_action || options.verbose || !options.out_dir.empty()))
      return Fail("--sass cannot be combined with --dump-elf, --list-elf, "
                  "--extract-elf, --verbose or --out-dir");
    if (!sass && (options.line_info || options.source || options.pc ||
                  options.cann_objdump || !options.symbol.empty()))
      return Fail("--lineinfo, --source, --symbol, --pc and --cann-objdump "
                  "need --sass");
    if (options.context && !options.pc)
      return Fail("--context needs --pc");
    return Error::success();
  }

  Options options;

private:
  void Choose(Action action, StringRef path) {
    m_has_other_action |= action != Action::Disassemble;
    if (action >= options.action) {
      options.action = action;
      options.path = path;
    }
  }

  bool m_has_other_action = false;
};

} // namespace

Expected<Options> Options::Parse(int count, char **arguments) {
  if (count < 2)
    return Options();
  // It is not in the table, where it would make the vendor's --ver ambiguous.
  if (StringRef(arguments[1]) == "--version")
    return Options{.action = Action::Version};
  // Like the vendor's parser, getopt takes abbreviations and -dFILE.
  Parser parser;
  for (int code; (code = getopt_long(count, arguments, ":hd:l:e:Vo:s", kOptions,
                                     nullptr)) != -1;) {
    if (code == 'h')
      return Options();
    if (code == ':')
      return Fail("{0} needs a value", Printable(arguments[optind - 1]));
    if (code == '?')
      return Fail("'{0}' is not an option",
                  Printable(optopt && optopt < kSass
                                ? std::string{'-', char(optopt)}
                                : arguments[optind - 1]));
    // As with objdump, the file may come last: --sass --symbol NAME FILE.
    StringRef value = optarg;
    if ((code == kSass || code == 'd' || code == 'l' || code == 'e') &&
        optarg == arguments[optind - 1] && value.starts_with("-")) {
      value = {};
      --optind;
    }
    if (Error error = parser.Take(code, value))
      return error;
  }
  if (Error error = parser.Finish({arguments + optind, arguments + count}))
    return error;
  return std::move(parser.options);
}

} // namespace ascend::objdump
