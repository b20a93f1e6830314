#include "simulator/device/Injection.h"

#include "libascend/driver/Transport.h"
#include "libascend/support/Text.h"
#include "simulator/Messages.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::simulator {
namespace {

/// In the order of Kind.
constexpr llvm::StringRef kKinds[] = {"error",  "timeout",     "duplicate",
                                      "late",   "event-first", "full",
                                      "vanish", "busy",        "switch-off"};

bool IsRequest(llvm::StringRef name) {
  for (uint32_t id = 0; id <= uint32_t(wire::Command::TaskKill); ++id)
    if (name == wire::GetName(wire::Command(id)))
      return true;
  return name.empty() || name == "GM_COPY" || name == "DEV_REGISTER";
}

} // namespace

Expected<Injection> Injection::Parse(llvm::StringRef text) {
  Injection injection;
  for (llvm::StringRef item : llvm::split(text, ',')) {
    auto [what, number] = item.split('@');
    auto [name, request] = what.split(':');
    const llvm::StringRef *kind = llvm::find(kKinds, name);
    Rule rule{Kind(kind - kKinds), request.str()};
    if (item.empty())
      continue;
    if (kind == std::end(kKinds) || !IsRequest(request) ||
        (item.contains('@') &&
         (number.getAsInteger(10, rule.number) || rule.number == 0)))
      return Fail("{0} has '{1}'; it takes KIND[:REQUEST][@N], with a request "
                  "as the driver trace names it and one of {2}",
                  kInjectVariable, Printable(item),
                  llvm::join(std::begin(kKinds), std::end(kKinds), ", "));
    injection.m_rules.push_back(rule);
  }
  return injection;
}

std::optional<Injection::Kind> Injection::Next(llvm::StringRef request) {
  std::optional<Kind> due;
  for (Rule &rule : m_rules)
    if ((rule.request.empty() || rule.request == request) &&
        (++rule.seen == rule.number || rule.number == 0))
      due = rule.kind;
  return due;
}

} // namespace ascend::simulator
