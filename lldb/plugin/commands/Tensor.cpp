#include "libascend/core/CoreFile.h"
#include "libascend/tensor/Inspection.h"
#include "lldb/plugin/commands/Commands.h"
#include "lldb/plugin/tensor/Formatters.h"
#include "lldb/plugin/tensor/Subjects.h"

#include "lldb/Core/Progress.h"
#include "llvm/Support/JSON.h"

namespace ascend::plugin {
namespace {

/// Shows progress once a read has taken a while, and passes on Ctrl+C.
class Meter {
public:
  explicit Meter(Debugger &debugger) : m_debugger(debugger) {}

  bool operator()(uint64_t done, uint64_t total) {
    const uint64_t percent = done * 100 / total;
    if (percent < m_percent) {
      m_progress.reset();
      m_percent = 0;
    }
    if (!m_progress && Clock::now() - m_start > std::chrono::milliseconds(200))
      m_progress.emplace("Reading the tensor", "", 100, &m_debugger);
    if (m_progress && percent > m_percent)
      m_progress->Increment(percent - std::exchange(m_percent, percent));
    return !m_debugger.InterruptRequested();
  }

private:
  using Clock = std::chrono::steady_clock;

  Debugger &m_debugger;
  const Clock::time_point m_start = Clock::now();
  std::optional<lldb_private::Progress> m_progress;
  uint64_t m_percent = 0;
};

Error MoveAfterLaunch(Subject &subject) {
  auto *file = dynamic_cast<CoreFile *>(subject.device);
  if (!file || !file->GetAfterLaunch())
    return Fail("--after needs a capture of a launch that ended; see "
                "`msdebug --capture`");
  subject.device = file->GetAfterLaunch();
  return Error::success();
}

Error ShowTensor(Invocation &invocation) {
  const std::vector<llvm::StringRef> words(invocation.arguments.begin(),
                                           invocation.arguments.end());
  Expected<Request> request = Request::Parse(words);
  if (!request)
    return request.takeError();
  const ExecutionContext &context = invocation.context;
  if (!context.HasThreadScope())
    return Fail("a tensor can only be read at a stop; set a breakpoint and "
                "run, or open a core file");
  Expected<Subject> subject = FindSubject(context, request->what);
  if (!subject)
    return subject.takeError();
  if (Error error =
          request->after ? MoveAfterLaunch(*subject) : Error::success())
    return error;

  Debugger &debugger = invocation.interpreter.GetDebugger();
  Meter meter(debugger);
  Expected<Inspection> inspection =
      Inspect(*request, *subject, {std::ref(meter), [&](CoreId core) {
                                     return FindOnCore(context, *subject, core);
                                   }});
  if (!inspection)
    return inspection.takeError();
  if (request->json)
    invocation.Out() << ToJson(*inspection) << '\n';
  else
    Print(*inspection, invocation.Out(), debugger.GetUseColor());
  return Error::success();
}

} // namespace

void AddTensorCommands(CommandInterpreter &interpreter) {
  AddTensorFormatters();
  std::string manual =
      "ascend tensor xLocal --shape 8,16 --slice 2:4 --stats\n\n"
      "<what> is a tensor, a pointer, an array, a place such as UB:0x600, or "
      "#ID "
      "from `ascend info summary`. With no action its elements are "
      "printed.\n\n";
  std::vector<std::string> options;
  for (const RequestOption &option : Request::GetOptions()) {
    options.push_back(option.name.str());
    manual +=
        llvm::formatv("    {0,-21} {1}\n",
                      (option.name + " " + option.argument).str(), option.help);
  }
  // LLDB's parser has no place for `--plot [F.png]`, or for `-` in an
  // expression.
  AddCommand(interpreter, {"ascend tensor",
                           "Print, search, compare, save or plot a tensor.",
                           "<what> [<options>]",
                           manual.c_str(),
                           {},
                           ShowTensor,
                           options,
                           /*shows_progress=*/true});
}

} // namespace ascend::plugin
