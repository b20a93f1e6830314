#include "simulator/compiler/Options.h"

#include "libascend/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace ascend::cc {

const char *const kUsage =
    R"(Compiles Ascend C for the simulated device. Its output does not run on an NPU.

usage: msdebug-cc [options] SOURCE... -o KERNEL.o   a kernel binary
       msdebug-cc [options] SOURCE... -o PROGRAM    a host program with its kernels
       msdebug-cc [options] -c SOURCE -o OBJECT.o   a host object with its kernels

  --soc NAME           Ascend910B1 (the default), Ascend310P3, Ascend950PR, ...
  --npu-arch=dav-N     the same by architecture: dav-2201, dav-2002 or dav-3510
  --tiling-key N       the key that TILING_KEY_IS matches; a kernel binary gets
                       one kernel for each key if there is none
  --instantiate 'NAME<ARGS>'
                       build this instance of a kernel template
  --enable-simt        each kernel is a SIMT function (950)
  --cce-ignore-always-inline=true
                       keep `__aicore__ inline` functions as real calls
  -g, -O0 (the default) to -O3, -I, -D, -U, -include, -isystem, -std=, -W, -f,
  -M, -L, -l, -shared, -pthread
                       as for Clang
)";

namespace {

using enum TargetFlags;
constexpr Architecture kArchitectures[] = {
    {"310p", 2002, 200, "__DAV_M200__", "__DAV_M200__", Ascend310P, Ascend310P},
    {"910b", 2201, 220, "__DAV_C220_CUBE__", "__DAV_C220_VEC__", Ascend910BCube,
     Ascend910BVector},
    {"950", 3510, 310, "__DAV_C310_CUBE__", "__DAV_C310_VEC__", Ascend950Vector,
     Ascend950Vector},
};

/// Flags that are handed on, by how they begin. The first match counts.
struct Handover {
  StringRef prefix;
  /// Null for a flag that only tunes the vendor's code generator.
  std::vector<std::string> Options::*list;
  /// Whether the next argument belongs to the flag, if nothing follows in it.
  bool takes_value = false;
};

constexpr Handover kHandovers[] = {
    {"-mllvm", nullptr, true},
    {"--cce-simd-vf-fusion=", nullptr},
    {"--cce-auto-sync", nullptr},
    {"--cce-res-usage", nullptr},
    {"--cce-disable-vf-stack-reserved-ubuf", nullptr},
    {"--cce-disable-asc-reserved-ubuf", nullptr},
    {"-Wl,", &Options::link_flags},
    {"-fuse-ld=", &Options::link_flags},
    {"-shared", &Options::link_flags},
    {"-pthread", &Options::link_flags},
    {"-rdynamic", &Options::link_flags},
    {"-L", &Options::link_flags, true},
    {"-l", &Options::link_flags, true},
    {"-MF", &Options::host_flags, true},
    {"-MT", &Options::host_flags, true},
    {"-MD", &Options::host_flags},
    {"-MMD", &Options::host_flags},
    {"-m", &Options::host_flags},
    {"-I", &Options::clang_flags, true},
    {"-D", &Options::clang_flags, true},
    {"-U", &Options::clang_flags, true},
    {"-include", &Options::clang_flags, true},
    {"-isystem", &Options::clang_flags, true},
    {"-std=", &Options::clang_flags},
    {"-pedantic", &Options::clang_flags},
    {"-g", &Options::clang_flags},
    {"-W", &Options::clang_flags},
    {"-w", &Options::clang_flags},
    {"-f", &Options::clang_flags},
};

class Parser {
public:
  explicit Parser(llvm::ArrayRef<const char *> arguments) : m_rest(arguments) {}

  Expected<Options> Run() {
    while (!m_rest.empty())
      if (Error error = Take(m_rest.consume_front()))
        return error;
    if (Error error = ChooseChip())
      return error;
    if (Error error = ChooseProduct())
      return error;
    return std::move(m_options);
  }

private:
  /// Matches `name VALUE` and `name=VALUE`, or for one letter `-oVALUE`.
  bool TakeValue(StringRef argument, StringRef name, std::string &value) {
    if (!argument.consume_front(name))
      return false;
    if (argument.empty() && !m_rest.empty())
      argument = m_rest.consume_front();
    else if (name.size() > 2 && !argument.consume_front("="))
      return false;
    value = argument;
    return !value.empty();
  }

  Error Take(StringRef argument) {
    std::string value;
    if (!argument.starts_with("-"))
      return TakeFile(argument);
    if (TakeValue(argument, "-o", m_options.output) ||
        TakeValue(argument, "--soc", m_options.soc))
      return Error::success();
    if (TakeValue(argument, "--npu-arch", value))
      return TakeArchitecture(value);
    if (TakeValue(argument, "--tiling-key", value)) {
      if (StringRef(value).getAsInteger(0, m_options.tiling_key.emplace()))
        return Fail("the tiling key '{0}' is not a number", Printable(value));
    } else if (TakeValue(argument, "-x", value)) {
      if (value != "asc" && value != "cce")
        return Fail("only Ascend C can be compiled: use -x asc, or no -x");
    } else if (argument == "--cce-ignore-always-inline=true" ||
               argument == "--cce-ignore-always-inline=false") {
      m_options.always_inline = argument.ends_with("false");
    } else if (TakeValue(argument, "--instantiate", value)) {
      m_options.instantiations.push_back(value);
    } else if (argument == "--enable-simt") {
      m_options.simt = true;
    } else if (argument == "-c") {
      m_options.product = Options::Product::HostObject;
    } else if (argument.starts_with("-O")) {
      m_options.optimization = argument == "-O0" ? 0 : 2;
    } else {
      return HandOver(argument);
    }
    return Error::success();
  }

  Error HandOver(StringRef argument) {
    for (const Handover &flag : kHandovers) {
      if (!argument.starts_with(flag.prefix))
        continue;
      std::vector<std::string> words{argument.str()};
      if (flag.takes_value && argument == flag.prefix) {
        if (m_rest.empty())
          break;
        words.emplace_back(m_rest.consume_front());
      }
      if (flag.list)
        llvm::append_range(m_options.*flag.list, words);
      return Error::success();
    }
    return Fail("unknown or incomplete option '{0}'; see msdebug-cc --help",
                Printable(argument));
  }

  Error TakeFile(StringRef path) {
    llvm::sys::fs::file_status status;
    if (std::error_code code = llvm::sys::fs::status(path, status))
      return Fail("cannot read '{0}': {1}", Printable(path), code.message());
    bool is_built = path.ends_with(".o") || path.ends_with(".a") ||
                    path.ends_with(".so") ||
                    llvm::sys::path::filename(path).contains(".so.");
    // A source is read once for each kind of core.
    if (!llvm::sys::fs::is_regular_file(status))
      return Fail("'{0}' is not a regular file; save the source to one",
                  Printable(path));
    if (!is_built && status.getSize() > kMaxSourceSize)
      return Fail("'{0}' is over the 16 MiB that a source may have; split it",
                  Printable(path));
    (is_built ? m_options.link_flags : m_options.sources).emplace_back(path);
    m_has_built_inputs |= is_built;
    return Error::success();
  }

  Error TakeArchitecture(StringRef name) {
    for (const Architecture &architecture : kArchitectures)
      if (name == "dav-" + std::to_string(architecture.npu_arch)) {
        m_options.soc = Chip::ForFamily(architecture.family)->typical_soc;
        return Error::success();
      }
    return Fail("unknown architecture '{0}'; use dav-2002, dav-2201 or "
                "dav-3510",
                Printable(name));
  }

  Error ChooseChip() {
    Expected<const Chip &> chip = Chip::ForSoc(m_options.soc);
    if (!chip)
      return chip.takeError();
    m_options.chip = &*chip;
    for (const Architecture &architecture : kArchitectures)
      if (architecture.family == chip->family)
        m_options.architecture = &architecture;
    if (!m_options.architecture)
      return Fail("the simulator has no {0}; choose a 310P, 910B or 950",
                  chip->name);
    if (m_options.simt && chip->family != "950")
      return Fail("only the 950 runs SIMT code; add --npu-arch=dav-3510");
    return Error::success();
  }

  Error ChooseProduct() {
    using enum Options::Product;
    Options &options = m_options;
    if (options.product == Program && options.output.ends_with(".o"))
      options.product = Kernel;
    if (options.product != Program && m_has_built_inputs)
      return Fail("objects and libraries can only be linked into a program");
    if (options.sources.empty() && !m_has_built_inputs)
      return Fail("no source file given; see msdebug-cc --help");
    if (options.product == HostObject && options.sources.size() > 1)
      return Fail("-c takes one source file");
    if (options.output.empty())
      options.output =
          options.product == Program
              ? "a.out"
              : llvm::sys::path::stem(options.sources.front()).str() + ".o";
    for (const std::string &source : options.sources)
      if (llvm::sys::fs::equivalent(source, options.output))
        return Fail("the output '{0}' is also an input; choose another name",
                    Printable(source));
    return Error::success();
  }

  llvm::ArrayRef<const char *> m_rest;
  Options m_options;
  bool m_has_built_inputs = false;
};

} // namespace

Expected<Options> Options::Parse(llvm::ArrayRef<const char *> arguments) {
  return Parser(arguments).Run();
}

} // namespace ascend::cc
