ascend_library(ascend-diagnosis
  Accesses.cpp Advice.cpp Binaries.cpp CodeReader.cpp Examine.cpp Failure.cpp Folder.cpp Hang.cpp
  Operands.cpp QueueState.cpp RawFault.cpp ReportJson.cpp ReportText.cpp Routing.cpp
  SuspectArguments.cpp Verdict.cpp
  log/Collector.cpp log/KeywordSearch.cpp log/LogParser.cpp log/LogReader.cpp
  log/MessageReader.cpp log/Passage.cpp log/Prefix.cpp log/Records.cpp log/Unescape.cpp
  LINK ascend-report ascend-unwind)
