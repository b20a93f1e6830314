// msobjdump: what is in a file of Ascend device code.
#include "tools/msobjdump/Actions.h"

#include "llvm/Support/raw_ostream.h"

using namespace ascend;
using namespace ascend::objdump;

constexpr int kFailure = 1, kWrongUsage = 2;

void objdump::Warn(const llvm::Twine &text) {
  llvm::errs() << "[WARNING]: " << text << '\n';
}

static Error Run(const Options &options, llvm::raw_ostream &out) {
  switch (options.action) {
  case Action::Help:
    out << Options::GetHelp();
    return Error::success();
  case Action::Version:
    out << "msobjdump " MSDEBUG_VERSION "\n";
    return Error::success();
  case Action::List:
    return (options.json ? DescribeAsJson : List)(options, out);
  case Action::Dump:
    return (options.json ? DescribeAsJson : Dump)(options, out);
  case Action::Extract:
    return Extract(options, out);
  case Action::Disassemble:
    return Disassemble(options, out);
  }
}

static int Report(Error errors) {
  int status = errors ? kFailure : 0;
  llvm::handleAllErrors(
      std::move(errors), [](const llvm::ErrorInfoBase &error) {
        llvm::errs() << "[ERROR]: " << error.message() << '\n';
      });
  return status;
}

int main(int count, char **arguments) {
  Expected<Options> options = Options::Parse(count, arguments);
  if (!options) {
    Report(Fail("{0}; see --help", llvm::toString(options.takeError())));
    return kWrongUsage;
  }
  llvm::raw_fd_ostream &out = llvm::outs();
  out.SetBufferSize(64 << 10);
  llvm::errs().tie(&out);
  int status = Report(Run(*options, out));
  out.flush();
  if (std::error_code code = out.error()) {
    out.clear_error();
    return Report(Fail("cannot write the output: {0}", code.message()));
  }
  return status;
}
