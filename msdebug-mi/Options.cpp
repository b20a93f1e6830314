#include "msdebug-mi/Options.h"

#include "llvm/ADT/StringExtras.h"

#include <fstream>
#include <getopt.h>

namespace ascend::mi {

llvm::StringRef Options::GetHelp() {
  return R"(Usage: msdebug-mi [OPTION...] [PROGRAM [CORE]]
       msdebug-mi [OPTION...] --args PROGRAM [ARGUMENT...]

msdebug for IDEs: it speaks GDB's machine interface on its standard streams.

  --interpreter[=mi], -i=mi  accepted, as there is no other mode
  --executable PROGRAM       the program to debug
  --core FILE, -c FILE       open a core file
  --pid PID, -p PID          attach to a process
  --source FILE, -s, -x      first run the commands in FILE
  -ex COMMAND                first run COMMAND
  --synchronous              take no command while the program runs
  --tty TERMINAL             for the program's input and output
  --cd DIRECTORY             work there
  --nx, -n                   read no ~/.lldbinit
  --log, --log-dir DIRECTORY copy the dialogue to msdebug-mi.log
  --version, --versionLong, --help

Example: msdebug-mi --synchronous ./add
  1-break-insert add_kernel.cpp:46
  2-exec-run
  3-ascend-info-cores
)";
}

static Error ReadCommands(const char *path,
                          std::vector<std::string> &commands) {
  constexpr size_t kMaxSize = 16 << 20;
  std::ifstream file(path);
  std::string buffer(kMaxSize + 1, '\0');
  llvm::StringRef text(buffer.data(),
                       file.read(buffer.data(), buffer.size()).gcount());
  if (!file.is_open() || file.bad())
    return Fail("cannot read '{0}': {1}", path, strerror(errno));
  if (text.size() > kMaxSize)
    return Fail("'{0}' is no file of commands: those have {1} MiB at most",
                path, kMaxSize >> 20);
  if (text.contains('\0'))
    return Fail("'{0}' is not text; save it as UTF-8", path);
  text.consume_front("\xef\xbb\xbf");
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(text, lines, "\r\n");
  for (llvm::StringRef line : lines)
    if (line = line.trim(); !line.empty() && line[0] != '#')
      commands.push_back(line.str());
  return Error::success();
}

Expected<Options> Options::Parse(int argc, char **argv) {
  constexpr int kPositional = 1;
  constexpr option kOptions[] = {
      {"args", no_argument, nullptr, 'A'},
      {"cd", required_argument, nullptr, 'D'},
      {"core", required_argument, nullptr, 'c'},
      {"ex", required_argument, nullptr, 'E'},
      {"executable", optional_argument, nullptr, 'X'},
      {"help", no_argument, nullptr, 'h'},
      {"interpreter", optional_argument, nullptr, 'I'},
      {"log", no_argument, nullptr, 'L'},
      {"log-dir", required_argument, nullptr, 'L'},
      {"nx", no_argument, nullptr, 'n'},
      {"nw", no_argument, nullptr, 'q'},
      {"pid", required_argument, nullptr, 'p'},
      {"quiet", no_argument, nullptr, 'q'},
      {"silent", no_argument, nullptr, 'q'},
      {"source", required_argument, nullptr, 's'},
      {"synchronous", no_argument, nullptr, 'S'},
      {"tty", required_argument, nullptr, 'T'},
      {"version", no_argument, nullptr, 'V'},
      {"versionLong", no_argument, nullptr, 'V'},
      {}};
  Options options;
  opterr = 0;
  for (int flag, previous = 0;
       (flag = getopt_long_only(argc, argv, "-:c:hnp:qs:x:V", kOptions,
                                nullptr)) != -1;
       previous = flag) {
    llvm::StringRef value = optarg;
    switch (flag) {
    case kPositional:
      if (previous == 'I' &&
          llvm::is_contained({"mi", "mi2", "mi3", "mi4"}, value))
        break;
      if (!options.core.empty() && !options.program.empty())
        return Fail(
            "'{0}' is not expected; the program's arguments follow --args",
            value);
      (options.program.empty() ? options.program : options.core) = value;
      break;
    case 'A':
      if (optind == argc)
        return Fail("--args needs a program");
      options.program = argv[optind];
      options.arguments.emplace(argv + optind + 1, argv + argc);
      return options;
    case 'I':
      if (!value.empty() && !value.starts_with("mi"))
        return Fail(
            "the only interpreter is mi; run msdebug for a command line");
      break;
    case 's':
    case 'x':
      if (Error error = ReadCommands(optarg, options.commands))
        return error;
      break;
    case 'p':
      if (!llvm::to_integer(value, options.pid) || !options.pid)
        return Fail("'{0}' is no process id", value);
      break;
    case 'c':
      options.core = value;
      break;
    case 'D':
      options.directory = value;
      break;
    case 'E':
      options.commands.push_back(value.str());
      break;
    case 'h':
      options.action = Action::Help;
      break;
    case 'L':
      options.log = (value.empty() ? "." : value.str()) + "/msdebug-mi.log";
      break;
    case 'n':
      options.reads_init_files = false;
      break;
    case 'q':
      break;
    case 'S':
      options.is_synchronous = true;
      break;
    case 'T':
      options.terminal = value;
      break;
    case 'V':
      options.action = Action::Version;
      break;
    case 'X':
      options.program = value;
      break;
    case ':':
      return Fail("{0} needs a value", argv[optind - 1]);
    default:
      return Fail("unknown option '{0}'; --help lists them", argv[optind - 1]);
    }
  }
  return options;
}

} // namespace ascend::mi
