#include "msdebug-mi/commands/Command.h"
#include "msdebug-mi/session/Values.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace ascend::mi {
namespace {

/// Children in one reply if the client gives no range, and at most.
constexpr int64_t kDefaultPage = 1000, kLargestPage = 1 << 16;

constexpr std::pair<StringRef, char> kFormats[] = {
    {"natural", 0}, {"binary", 't'},      {"decimal", 'd'},
    {"octal", 'o'}, {"hexadecimal", 'x'}, {"zero-hexadecimal", 'x'}};

Expected<char> ParseFormat(StringRef name) {
  for (auto [known, format] : kFormats)
    if (name == known)
      return format;
  return Fail("'{0}' is no format; choose from {1}", name,
              llvm::join(llvm::make_first_range(kFormats), ", "));
}

/// Some clients leave out the quotes.
std::string GetExpression(Call &call) {
  return llvm::join(call.arguments.GetAll("EXPRESSION"), " ");
}

Result Evaluate(Call &call) {
  Expected<SBValue> value = call.scope.Evaluate(GetExpression(call));
  if (!value)
    return value.takeError();
  return Tuple{
      {"value", value->GetError().Fail() ? "void" : FormatFully(*value)}};
}

Result Create(Call &call) {
  auto object = call.session.variables.Create(
      call.arguments.Get("NAME"), GetExpression(call), call.scope,
      call.arguments.Get("FRAME") == "@");
  if (!object)
    return object.takeError();
  return object->Describe(PrintValues::All).Add("has_more", 0);
}

Result Update(Call &call) {
  VariableObjects &variables = call.session.variables;
  PrintValues print = call.arguments.GetPrintValues();
  List changes;
  if (call.session.monitor.IsRunning())
    return Tuple{{"changelist", changes}};
  if (const std::string &name = call.arguments.Get("NAME"); name == "*")
    variables.UpdateAll(call.scope, print, changes);
  else if (auto object = variables.Find(name))
    variables.Update(*object, call.scope, print, changes);
  else
    return object.takeError();
  return Tuple{{"changelist", changes}};
}

/// Makes a command of a function of the object that NAME stands for.
template <Result (*kRun)(Call &, VariableObject &)>
Result OnObject(Call &call) {
  auto object = call.session.variables.Find(call.arguments.Get("NAME"));
  return object ? kRun(call, *object) : object.takeError();
}

Result ListChildren(Call &call, VariableObject &object) {
  int64_t count = object.CountChildren();
  int64_t from = call.arguments.GetNumber("FROM", -1),
          to = call.arguments.GetNumber("TO", -1);
  if (from < 0 || to < 0)
    std::tie(from, to) = std::pair(0, kDefaultPage);
  from = std::min(from, count);
  to = std::min({to, count, from + kLargestPage});
  List children;
  for (int64_t i = from; i < to; ++i)
    children.Add("child", call.session.variables.GetChild(object, i).Describe(
                              call.arguments.GetPrintValues()));
  Tuple fields{{"numchild", children.GetSize()}};
  if (children.GetSize())
    fields.Add("children", children);
  return fields.Add("has_more", int(to < count));
}

Result Delete(Call &call, VariableObject &object) {
  VariableObjects &variables = call.session.variables;
  return Tuple{{"ndeleted", call.arguments.Has("-c")
                                ? variables.DeleteChildren(object)
                                : variables.Delete(object)}};
}

Result Assign(Call &call, VariableObject &object) {
  if (!object.value)
    return Fail("'{0}' is out of scope", object.expression);
  Scope scope = object.is_bound_to_frame ? object.scope : call.scope;
  // The next update still reports the change, to whoever else shows the value.
  if (Error error = scope
                        .Evaluate("(" + object.GetPath() + ") = (" +
                                  GetExpression(call) + ")")
                        .moveInto(object.value))
    return error;
  return Tuple{{"value", object.GetText()}};
}

Result GetValue(Call &call, VariableObject &object) {
  Expected<char> format = call.arguments.Has("-f")
                              ? ParseFormat(call.arguments.Get("-f"))
                              : object.format;
  if (!format)
    return format.takeError();
  llvm::SaveAndRestore for_now(object.format, *format);
  return Tuple{{"value", object.GetText()}};
}

Result ShowFormat(Call &, VariableObject &object) {
  auto is_its_own = [&](auto entry) { return entry.second == object.format; };
  return Tuple{{"format", llvm::find_if(kFormats, is_its_own)->first}};
}

Result SetFormat(Call &call, VariableObject &object) {
  if (Error error =
          ParseFormat(call.arguments.Get("FORMAT")).moveInto(object.format))
    return error;
  object.told_text = object.GetText();
  return Tuple{{"format", call.arguments.Get("FORMAT")},
               {"value", *object.told_text}};
}

Result SetUpdateRange(Call &call, VariableObject &object) {
  int64_t from = call.arguments.GetNumber("FROM"),
          to = call.arguments.GetNumber("TO");
  bool is_all = from < 0 || to < 0;
  object.first_updated = is_all ? 0 : from;
  object.end_of_updated = is_all ? UINT32_MAX : to;
  return Done();
}

Result ShowAttributes(Call &, VariableObject &object) {
  bool is_editable = IsScalar(object.value) &&
                     object.value.GetLoadAddress() != LLDB_INVALID_ADDRESS;
  return Tuple{{"attr", is_editable ? "editable" : "noneditable"}};
}

Result ShowExpression(Call &, VariableObject &object) {
  return Tuple{{"lang", "C++"}, {"exp", object.expression}};
}

Result CountChildren(Call &, VariableObject &object) {
  return Tuple{{"numchild", object.CountChildren()}};
}

Result GetPath(Call &, VariableObject &object) {
  return Tuple{{"path_expr", object.GetPath()}};
}

Result GetType(Call &, VariableObject &object) {
  return Tuple{{"type", object.told_type}};
}

const Command kCommands[] = {
    {"-data-evaluate-expression", "EXPRESSION...", Needs::Nothing, Evaluate},
    {"-var-assign", "NAME EXPRESSION...", Needs::Stop, OnObject<Assign>},
    {"-var-create", "NAME FRAME EXPRESSION...", Needs::Nothing, Create},
    {"-var-delete", "[-c] NAME", Needs::Nothing, OnObject<Delete>},
    {"-var-evaluate-expression", "[-f=FORMAT] NAME", Needs::Nothing,
     OnObject<GetValue>},
    {"-var-info-expression", "NAME", Needs::Nothing, OnObject<ShowExpression>},
    {"-var-info-num-children", "NAME", Needs::Nothing, OnObject<CountChildren>},
    {"-var-info-path-expression", "NAME", Needs::Nothing, OnObject<GetPath>},
    {"-var-info-type", "NAME", Needs::Nothing, OnObject<GetType>},
    {"-var-list-children", "[PRINT-VALUES] NAME [#FROM] [#TO]", Needs::Nothing,
     OnObject<ListChildren>},
    {"-var-set-format", "NAME FORMAT", Needs::Nothing, OnObject<SetFormat>},
    {"-var-set-update-range", "NAME #FROM #TO", Needs::Nothing,
     OnObject<SetUpdateRange>},
    {"-var-show-attributes", "NAME", Needs::Nothing, OnObject<ShowAttributes>},
    {"-var-show-format", "NAME", Needs::Nothing, OnObject<ShowFormat>},
    {"-var-update", "[PRINT-VALUES] NAME", Needs::Nothing, Update},
};

} // namespace

const CommandTable kVariableCommands = kCommands;

} // namespace ascend::mi
