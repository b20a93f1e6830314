// What the client knows of breakpoints and watchpoints. LLDB holds their state,
// and the console can change it at any time, so the client is told whenever a
// description differs from the last one that it got.
#pragma once

#include "msdebug-mi/protocol/Output.h"
#include "msdebug-mi/session/Lldb.h"

#include <map>
#include <set>

namespace ascend::mi {

/// GDB numbers both kinds in one series, and LLDB in two. A breakpoint keeps
/// its number, so that the console and the client agree on it.
constexpr int64_t kWatchpointBase = 1'000'000;

class Breakpoints {
public:
  /// What LLDB does not keep.
  struct Notes {
    std::string type = "breakpoint";
    /// The location or the watched expression, in the client's words.
    std::string original;
    /// A watchpoint's value when it last stopped.
    std::string value;
    /// It has been set for a moment, by a command such as -exec-until.
    bool is_hidden = false;
    bool is_temporary = false;
    std::optional<Tuple> told;
    size_t told_locations = 0;
  };

  explicit Breakpoints(Output &output) : m_output(output) {}

  Notes &GetNotes(int64_t number) { return m_notes[number]; }
  static std::vector<int64_t> GetNumbers(SBTarget target);

  /// For a reply. Nothing if there is no such breakpoint.
  std::optional<Tuple> Describe(SBTarget target, int64_t number);
  /// Sends a notification if anything is new to the client.
  void Announce(SBTarget target, int64_t number);
  void AnnounceAll(SBTarget target);
  /// Each notification repeats every location, and each kernel that is loaded
  /// may add some. So where there are many, this waits until they have doubled,
  /// or for AnnounceDeferred.
  void AnnounceSoon(SBTarget target, int64_t number);
  void AnnounceDeferred(SBTarget target);

private:
  Output &m_output;
  std::map<int64_t, Notes> m_notes;
  std::set<int64_t> m_deferred;
};

} // namespace ascend::mi
