#include "msdebug-mi/session/Breakpoints.h"

#include "msdebug-mi/session/Frames.h"

namespace ascend::mi {

static const char *YesOrNo(bool truth) { return truth ? "y" : "n"; }

/// Where a breakpoint from the console was asked to be.
static std::string RecoverLocation(SBBreakpoint &breakpoint) {
  SBStructuredData options = breakpoint.SerializeToStructuredData()
                                 .GetValueForKey("Breakpoint")
                                 .GetValueForKey("BKPTResolver")
                                 .GetValueForKey("Options");

  if (SBStructuredData line = options.GetValueForKey("LineNumber"))
    return GetText(options.GetValueForKey("FileName")) + ":" +
           std::to_string(line.GetUnsignedIntegerValue());
  if (SBStructuredData names = options.GetValueForKey("SymbolNames"))
    return GetText(names.GetItemAtIndex(0));
  SBStream description;
  breakpoint.GetDescription(description, /*include_locations=*/false);
  return description.GetData();
}

static Tuple DescribeSource(SBAddress address) {
  Tuple fields;
  SBBlock inlined = address.GetBlock().GetContainingInlinedBlock();
  if (const char *name =
          inlined ? inlined.GetInlinedName() : address.GetSymbol().GetName())
    fields.Add("func", name);
  return fields.Merge(DescribeLine(address.GetLineEntry()))
      .Add("thread-groups", List{kThreadGroup});
}

static Tuple DescribePlace(SBBreakpointLocation &place, SBTarget &target) {
  return Tuple{{"addr", Hex(GetAddress(place.GetAddress(), target))}}.Merge(
      DescribeSource(place.GetAddress()));
}

static Tuple DescribePlaces(SBBreakpoint &breakpoint, StringRef original) {
  SBTarget target = breakpoint.GetTarget();
  SBBreakpointLocation first = breakpoint.GetLocationAtIndex(0);
  if (!first)
    return {{"addr", "<PENDING>"}, {"pending", original}};
  if (breakpoint.GetNumLocations() == 1)
    return DescribePlace(first, target);

  List places;
  for (uint32_t i = 0; i < breakpoint.GetNumLocations(); ++i) {
    SBBreakpointLocation place = breakpoint.GetLocationAtIndex(i);
    places.Add(Tuple{
        {"number",
         llvm::formatv("{0}.{1}", breakpoint.GetID(), place.GetID()).str()},
        {"enabled", YesOrNo(place.IsEnabled())}}
                   .Merge(DescribePlace(place, target)));
  }
  return Tuple{{"addr", "<MULTIPLE>"}}
      .Merge(DescribeSource(first.GetAddress()))
      .Add("locations", places);
}

static Tuple DescribeCounts(auto &point) {
  Tuple fields;
  if (StringRef condition = point.GetCondition(); !condition.empty())
    fields.Add("cond", condition);
  fields.Add("times", point.GetHitCount());
  if (point.GetIgnoreCount())
    fields.Add("ignore", point.GetIgnoreCount());
  return fields;
}

static Tuple DescribeBreakpoint(SBBreakpoint breakpoint,
                                Breakpoints::Notes &notes) {
  if (notes.original.empty())
    notes.original = RecoverLocation(breakpoint);
  notes.is_temporary = breakpoint.IsOneShot();
  notes.told_locations = breakpoint.GetNumLocations();
  Tuple fields{{"type", notes.type},
               {"disp", notes.is_temporary ? "del" : "keep"},
               {"enabled", YesOrNo(breakpoint.IsEnabled())}};
  if (notes.type == "catchpoint")
    fields.Add("what", "exception " + notes.original)
        .Add("catch-type", notes.original)
        .Add("thread-groups", List{kThreadGroup});
  else
    fields.Merge(DescribePlaces(breakpoint, notes.original));
  if (uint32_t thread = breakpoint.GetThreadIndex();
      thread != LLDB_INVALID_INDEX32)
    fields.Add("thread", thread);
  fields.Merge(DescribeCounts(breakpoint));
  if (SBStringList commands; breakpoint.GetCommandLineCommands(commands)) {
    List script;
    for (uint32_t i = 0; i < commands.GetSize(); ++i)
      script.Add(commands.GetStringAtIndex(i));
    fields.Add("script", script);
  }
  return fields;
}

static Tuple DescribeWatchpoint(SBWatchpoint watchpoint,
                                Breakpoints::Notes &notes) {
  if (notes.original.empty())
    notes.original = StringRef(watchpoint.GetWatchSpec());
  notes.type = !watchpoint.IsWatchingReads()   ? "hw watchpoint"
               : watchpoint.IsWatchingWrites() ? "acc watchpoint"
                                               : "read watchpoint";
  return Tuple{{"type", notes.type},
               {"disp", "keep"},
               {"enabled", YesOrNo(watchpoint.IsEnabled())},
               {"what", notes.original},
               {"thread-groups", List{kThreadGroup}}}
      .Merge(DescribeCounts(watchpoint));
}

std::vector<int64_t> Breakpoints::GetNumbers(SBTarget target) {
  std::vector<int64_t> numbers;
  for (uint32_t i = 0; i < target.GetNumBreakpoints(); ++i)
    numbers.push_back(target.GetBreakpointAtIndex(i).GetID());
  for (uint32_t i = 0; i < target.GetNumWatchpoints(); ++i)
    numbers.push_back(kWatchpointBase + target.GetWatchpointAtIndex(i).GetID());
  return numbers;
}

std::optional<Tuple> Breakpoints::Describe(SBTarget target, int64_t number) {
  Notes &notes = m_notes[number];
  Tuple fields{{"number", number}};
  if (SBBreakpoint breakpoint = target.FindBreakpointByID(number)) {
    fields.Merge(DescribeBreakpoint(breakpoint, notes));
  } else if (SBWatchpoint watchpoint =
                 target.FindWatchpointByID(number - kWatchpointBase)) {
    fields.Merge(DescribeWatchpoint(watchpoint, notes));
  } else {
    notes.told.reset();
    return std::nullopt;
  }
  if (!notes.is_hidden)
    notes.told = fields.Add("original-location", notes.original);
  return notes.told;
}

void Breakpoints::Announce(SBTarget target, int64_t number) {
  std::optional<Tuple> before = m_notes[number].told;
  std::optional<Tuple> now = Describe(target, number);
  if (now == before)
    return;
  if (now)
    m_output.Send(before ? "=breakpoint-modified" : "=breakpoint-created",
                  {{"bkpt", *now}});
  else
    m_output.Send("=breakpoint-deleted", {{"id", number}});
}

void Breakpoints::AnnounceSoon(SBTarget target, int64_t number) {
  constexpr size_t kFewLocations = 16;
  size_t count = target.FindBreakpointByID(number).GetNumLocations();
  if (count <= kFewLocations || count >= 2 * m_notes[number].told_locations)
    Announce(target, number);
  else
    m_deferred.insert(number);
}

void Breakpoints::AnnounceDeferred(SBTarget target) {
  for (int64_t number : std::exchange(m_deferred, {}))
    Announce(target, number);
}

void Breakpoints::AnnounceAll(SBTarget target) {
  for (int64_t number : GetNumbers(target))
    m_notes.try_emplace(number);
  for (int64_t number : llvm::make_first_range(m_notes))
    Announce(target, number);
  std::erase_if(m_notes, [](const auto &entry) {
    return !entry.second.told && !entry.second.is_hidden;
  });
}

} // namespace ascend::mi
