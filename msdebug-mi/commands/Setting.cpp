#include "msdebug-mi/commands/Command.h"
#include "msdebug-mi/session/Console.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::mi {
namespace {

bool IsOn(StringRef value) {
  return !llvm::is_contained({"off", "0", "no"}, value);
}

Error SetArguments(Call &call, StringRef text) {
  return Run(*FindCommand("-exec-arguments"), text, call.session).takeError();
}

Error ChangeDirectory(Call &call, StringRef path) {
  return Run(*FindCommand("-environment-cd"), path, call.session).takeError();
}

Error SetEnvironment(Call &call, StringRef text) {
  size_t end = std::min(text.find_first_of("= "), text.size());
  if (end == 0)
    return Fail("write the variable as NAME=VALUE");
  StringRef value = text.substr(end).ltrim();
  value.consume_front("=");
  call.session.launch.environment[text.take_front(end).str()] =
      value.ltrim().str();
  return Error::success();
}

Error SetAsynchronous(Call &call, StringRef value) {
  call.session.is_synchronous = !IsOn(value);
  return Error::success();
}

Error SetNonStop(Call &, StringRef value) {
  // Emacs falls back to all-stop mode only if the message begins like this.
  return IsOn(value)
             ? Fail(
                   "No symbol \"non-stop\": msdebug stops all threads together")
             : Error::success();
}

Error Assign(Call &call, StringRef assignment) {
  return call.scope.Evaluate(assignment.str()).takeError();
}

Error SetFlavor(Call &call, StringRef flavor) {
  return Check(SBDebugger::SetInternalVariable(
      "target.x86-disassembly-flavor", flavor.str().c_str(),
      call.session.debugger.GetInstanceName()));
}

Error SubstitutePath(Call &call, StringRef text) {
  Expected<std::vector<std::string>> paths = SplitShellWords(text);
  if (!paths)
    return paths.takeError();
  return paths->size() == 2
             ? MapSources(call.session.debugger, paths->front(), paths->back())
             : Fail("give the old path and the new one");
}

struct Setting {
  StringRef name;
  StringRef initial;
  /// With none, the value is only kept: it concerns GDB's terminal or its
  /// libraries, or asks for what LLDB does anyway.
  Error (*apply)(Call &, StringRef value) = nullptr;
};

constexpr Setting kSettings[] = {
    {"args", "", SetArguments},
    {"cwd", "", ChangeDirectory},
    {"disassembly-flavor", "att", SetFlavor},
    {"env", "", SetEnvironment},
    {"environment", "", SetEnvironment},
    {"mi-async", "on", SetAsynchronous},
    {"non-stop", "off", SetNonStop},
    {"substitute-path", "", SubstitutePath},
    {"target-async", "on", SetAsynchronous},
    {"var", "", Assign},
    {"variable", "", Assign},
    {"breakpoint pending", "auto"},
    {"prompt", "(msdebug) "},
    {"auto-solib-add", "on"},
    {"charset", "UTF-8"},
    {"confirm", "off"},
    {"debuginfod enabled", "off"},
    {"detach-on-fork", "on"},
    {"height", "0"},
    {"host-charset", "UTF-8"},
    {"language", "auto"},
    {"new-console", "off"},
    {"pagination", "off"},
    {"print", ""},
    {"python print-stack", "none"},
    {"solib-absolute-prefix", ""},
    {"solib-search-path", ""},
    {"stop-on-solib-events", "0"},
    {"target-charset", "UTF-8"},
    {"target-wide-charset", "UTF-32"},
    {"width", "0"},
};

const Setting *Find(StringRef text) {
  for (const Setting &setting : kSettings)
    if (text == setting.name || text.starts_with((setting.name + " ").str()))
      return &setting;
  return nullptr;
}

/// The name and the value. `print` stands for a family, whose members are named
/// by the next word.
std::pair<StringRef, StringRef> Split(const Setting &setting, StringRef text) {
  StringRef value = text.drop_front(setting.name.size());
  if (setting.name == "print")
    value = llvm::getToken(value).second;
  return {text.drop_back(value.size()), value.trim()};
}

Error Refuse(StringRef text) {
  return Fail("msdebug has no setting '{0}'; the console's 'settings set' "
              "changes LLDB's",
              text);
}

Result Set(Call &call) {
  StringRef text = call.arguments.Get("SETTING");
  const Setting *setting = Find(text);
  if (!setting)
    return Refuse(text);
  auto [name, value] = Split(*setting, text);
  if (Error error =
          setting->apply ? setting->apply(call, value) : Error::success())
    return error;
  call.session.settings[name] = value;
  return Done();
}

Result Show(Call &call) {
  StringRef text = call.arguments.Get("SETTING");
  const Setting *setting = Find(text);
  if (!setting)
    return Refuse(text);
  return Tuple{
      {"value", call.session.settings
                    .try_emplace(Split(*setting, text).first, setting->initial)
                    .first->second}};
}

const Command kCommands[] = {
    {"-gdb-set", "*SETTING", Needs::Nothing, Set},
    {"-gdb-show", "*SETTING", Needs::Nothing, Show},
};

} // namespace

bool IsGdbSetting(StringRef text) { return Find(text); }

const CommandTable kSettingCommands = kCommands;

} // namespace ascend::mi
