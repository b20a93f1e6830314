ascend_library(ascend-setup
  Check.cpp DriverChecks.cpp Findings.cpp HostChecks.cpp Machine.cpp ProgramChecks.cpp Unresolved.cpp
  LINK ascend-transport ascend-binary ascend-chip)
