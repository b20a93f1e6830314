#include "libascend/diagnosis/Binaries.h"
#include "libascend/diagnosis/RawFault.h"
#include "libascend/diagnosis/Report.h"
#include "libascend/support/Text.h"
#include "tools/msdebug-explain/Input.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"

using namespace ascend;
namespace cl = llvm::cl;

namespace {

/// As grep's.
enum ExitStatus { kExplained, kNothingFound, kError };

constexpr char kOverview[] = R"(explains a crash or hang of an Ascend kernel.

Each PATH is a log, a core file or a folder of them. With none, standard input is read.
The exit status is 0 if something was explained, 1 if nothing was found, and 2 on an error.
)";

cl::OptionCategory g_main("Options"), g_raw("Raw values, in place of a log");
cl::list<std::string> g_paths(cl::Positional, cl::desc("[PATH...]"),
                              cl::cat(g_main));
cl::list<std::string>
    g_binaries("binary", cl::value_desc("FILE|DIR"), cl::cat(g_main),
               cl::desc("The kernel, or a program, library or folder with it"));
cl::opt<std::string> g_kernel("kernel", cl::value_desc("NAME"), cl::cat(g_main),
                              cl::desc("The kernel, if the log names none"));
cl::opt<bool> g_json("json", cl::desc("Print JSON"), cl::cat(g_main));
cl::opt<bool> g_all("all", cl::cat(g_main),
                    cl::desc("Show every failure, core and frame in full"));
cl::opt<std::string> g_unit("unit", cl::value_desc("UNIT"), cl::cat(g_raw),
                            cl::desc("The unit that failed, such as MTE"));
cl::opt<uint64_t> g_info("err-info", cl::value_desc("WORD"), cl::cat(g_raw),
                         cl::desc("That unit's `error info`"));
cl::opt<uint64_t> g_pc("pc", cl::value_desc("ADDRESS"), cl::cat(g_raw),
                       cl::desc("The reported PC, `current`"));
cl::opt<uint64_t> g_entry("pc-start", cl::value_desc("ADDRESS"), cl::cat(g_raw),
                          cl::desc("The kernel's entry, `pc start`"));
cl::opt<std::string> g_chip("chip", cl::value_desc("FAMILY"), cl::cat(g_raw),
                            cl::init("910b"),
                            cl::desc("310p, 910b (the default) or 950"));

std::optional<uint64_t> GetIfGiven(const cl::opt<uint64_t> &option) {
  return option.getNumOccurrences() ? std::optional(option.getValue())
                                    : std::nullopt;
}

bool HasRawValues() {
  return g_unit.getNumOccurrences() || g_chip.getNumOccurrences() ||
         GetIfGiven(g_info) || GetIfGiven(g_pc) || GetIfGiven(g_entry);
}

Expected<Evidence> ReadRawValues() {
  if (g_unit.empty() || !GetIfGiven(g_info) || !g_paths.empty())
    return Fail("raw values need both --unit and --err-info, and no PATH");
  if (GetIfGiven(g_entry) ? !GetIfGiven(g_pc)
                          : GetIfGiven(g_pc) && !g_binaries.empty())
    return Fail(
        "--pc-start needs --pc, and --pc with --binary needs --pc-start");
  Expected<Failure> failure =
      Decode({g_chip, g_unit, g_info, GetIfGiven(g_pc), GetIfGiven(g_entry)});
  if (!failure)
    return failure.takeError();
  failure->kernel = g_kernel;
  LocateInBinary(*failure, {.named = g_binaries});
  return Evidence{.failures = {std::move(*failure)}};
}

Expected<Evidence> ReadInput() {
  Sources sources{g_paths, g_binaries, g_kernel};
  if (sources.paths.empty()) {
    sources.paths = {"-"};
    if (llvm::sys::Process::StandardInIsUserInput())
      llvm::errs() << "Paste the log, then press Ctrl-D on a new line.\n";
  }
  return Gather(sources);
}

ExitStatus Complain(llvm::StringRef message) {
  llvm::errs() << "msdebug-explain: error: " << Printable(message) << '\n';
  return kError;
}

ExitStatus Print(const Evidence &evidence) {
  llvm::raw_fd_ostream &out = llvm::outs();
  if (g_json)
    out << llvm::formatv("{0:2}\n", ToJson(evidence));
  else if (HasRawValues())
    PrintLocation(evidence.failures.front(), out);
  else
    PrintReport(evidence, g_all ? Detail::All : Detail::OneScreen, out);
  out.flush();
  if (std::error_code failure = out.error()) {
    out.clear_error();
    return Complain("cannot write the report: " + failure.message());
  }
  if (evidence.IsEmpty())
    return kNothingFound;
  // Later failures may well be of kernels that are in no binary given.
  if (!evidence.failures.empty() && !evidence.failures[0].mismatches.empty())
    return Complain(evidence.failures[0].mismatches.front());
  return kExplained;
}

} // namespace

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions({&g_main, &g_raw});
  cl::SetVersionPrinter([](llvm::raw_ostream &out) {
    out << "msdebug-explain " MSDEBUG_VERSION "\n";
  });
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return kError;
  Expected<Evidence> evidence = HasRawValues() ? ReadRawValues() : ReadInput();
  // Returning would first free each of perhaps thousands of failures.
  std::exit(evidence ? Print(*evidence)
                     : Complain(toString(evidence.takeError())));
}
