// msdebug-launch: an ordinary AscendCL program that runs a bare kernel.
#include "libascend/binary/Container.h"
#include "libascend/support/Text.h"
#include "tools/msdebug-launch/Arguments.h"
#include "tools/msdebug-launch/Number.h"
#include "tools/msdebug-launch/Replay.h"

#include "llvm/Support/CommandLine.h"

#include <cmath>
#include <map>

using namespace ascend;
using namespace ascend::launch;
namespace cl = llvm::cl;

namespace {

constexpr char kOverview[] = R"(runs a kernel with no host program of its own.

KERNEL is a kernel binary, or a file that embeds one. Each --arg or --tiling is the next argument:

  in:FILE             a buffer with the contents of a raw or .npy file
  out:SIZE[:FILE]     a zeroed buffer, saved afterwards; SIZE is bytes, or like float16[8,256]
  inout:FILE:FILE     a buffer that is read from the first file and saved to the second
  struct:FILE         the bytes of a struct that is passed by value
  u32:7  f32:0.5      a number: i8 to i64, u8 to u64, f16, bf16, f32 or f64
  sync                the address through which the cores of a mix kernel synchronize
)";

/// LLVM's parser would take a leading 0 for octal.
template <typename T> struct NumberParser : cl::parser<T> {
  using cl::parser<T>::parser;
  bool parse(cl::Option &option, llvm::StringRef, llvm::StringRef text,
             T &value) {
    Expected<uint64_t> number = ParseNumber(
        *ElementType::FindInteger(sizeof(T) * 8, /*is_signed=*/false), text);
    if (!number)
      return option.error(toString(number.takeError()));
    value = *number;
    return false;
  }
};
template <typename T> using NumberOption = cl::opt<T, false, NumberParser<T>>;

cl::OptionCategory g_options("Options");
cl::opt<std::string> g_file(cl::Positional, cl::desc("KERNEL"),
                            cl::cat(g_options));
cl::opt<std::string>
    g_simulator("simulator", cl::value_desc("SOC"), cl::cat(g_options),
                cl::desc("Run on a simulated chip, such as Ascend910B1"));
cl::opt<std::string> g_kernel("kernel", cl::value_desc("NAME"),
                              cl::cat(g_options),
                              cl::desc("The kernel, if the file has several"));
NumberOption<unsigned long long>
    g_tiling_key("tiling-key", cl::value_desc("KEY"), cl::cat(g_options),
                 cl::desc("The variant of the kernel"));
NumberOption<unsigned>
    g_blocks("blocks", cl::value_desc("N"), cl::cat(g_options),
             cl::desc("How many blocks to run (default: 1)"));
NumberOption<unsigned> g_repeat("repeat", cl::value_desc("N"), cl::init(1),
                                cl::cat(g_options),
                                cl::desc("How many times to launch it"));
cl::list<std::string> g_arguments("arg", cl::value_desc("SPEC"),
                                  cl::cat(g_options),
                                  cl::desc("The next argument"));
cl::list<std::string> g_tilings(
    "tiling", cl::value_desc("FIELD=VALUE,..."), cl::cat(g_options),
    cl::desc(
        "The next argument: a struct, laid out from the debug information"));
cl::opt<std::string>
    g_tiling_type("tiling-type", cl::value_desc("NAME"), cl::cat(g_options),
                  cl::desc("That struct, if several have the fields"));
cl::opt<std::string> g_core(
    "from-core", cl::value_desc("FILE"), cl::cat(g_options),
    cl::desc("Replay a core file or a capture; KERNEL replaces its kernel"));
cl::opt<bool> g_check("check", cl::cat(g_options),
                      cl::desc("Turn the simulator's memory checks on"));
cl::opt<double> g_timeout("timeout", cl::value_desc("SECONDS"),
                          cl::cat(g_options),
                          cl::desc("End a launch that takes longer"));
cl::opt<int> g_device("device", cl::value_desc("ID"), cl::cat(g_options),
                      cl::desc("The device (default: 0)"));

template <typename T, typename Parser>
std::optional<T> GetIfGiven(const cl::opt<T, false, Parser> &option) {
  return option.getNumOccurrences() ? std::optional(option.getValue())
                                    : std::nullopt;
}

std::vector<ArgumentSpec> ListArguments() {
  std::map<unsigned, ArgumentSpec> by_position;
  for (auto [index, text] : llvm::enumerate(g_arguments))
    by_position[g_arguments.getPosition(index)] = {false, text};
  for (auto [index, text] : llvm::enumerate(g_tilings))
    by_position[g_tilings.getPosition(index)] = {true, text};
  auto specs = llvm::make_second_range(by_position);
  return {specs.begin(), specs.end()};
}

Error Launch() {
  if (GetIfGiven(g_blocks) && (g_blocks == 0 || g_blocks > UINT16_MAX))
    return Fail("--blocks must be from 1 to 65535");
  if (g_repeat == 0)
    return Fail("--repeat must be at least 1");
  if (GetIfGiven(g_timeout) &&
      !(g_timeout > 0 && g_timeout < UINT32_MAX / 1000))
    return Fail("--timeout must be above 0 and below 4 million seconds");
  RunOptions options{g_simulator,
                     g_device,
                     GetIfGiven(g_blocks),
                     g_repeat,
                     uint32_t(std::ceil(g_timeout * 1000)),
                     g_check};
  KernelChoice choice{g_kernel, GetIfGiven(g_tiling_key)};
  std::vector<ArgumentSpec> specs = ListArguments();

  if (!g_core.empty())
    return specs.empty() && g_tiling_type.empty()
               ? Replay(g_core, g_file, choice, options)
               : Fail("--from-core takes the arguments from the "
                      "file; leave out --arg and --tiling");
  if (g_file.empty())
    return Fail(
        "name a kernel's file, or a core file with --from-core; see --help");
  if (g_check && g_simulator.empty())
    return Fail("only the simulator has memory checks; add --simulator SOC");
  Expected<std::vector<DeviceImage>> images = ReadDeviceImages(g_file);
  if (!images)
    return images.takeError();
  Expected<ChosenKernel> chosen = ChooseKernel(*images, choice);
  return chosen ? RunWithArguments(*chosen, specs, g_tiling_type, options)
                : chosen.takeError();
}

} // namespace

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(g_options);
  cl::SetVersionPrinter([](llvm::raw_ostream &out) {
    out << "msdebug-launch " MSDEBUG_VERSION "\n";
  });
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return 2;
  Error error = Launch();
  llvm::outs().flush();
  if (!error)
    return 0;
  llvm::handleAllErrors(std::move(error), [](const llvm::ErrorInfoBase &each) {
    llvm::errs() << "msdebug-launch: error: " << Printable(each.message())
                 << '\n';
  });
  return 1;
}
