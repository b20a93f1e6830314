ascend_library(ascend-live CodeSearch.cpp Monitor.cpp RunControl.cpp RunControlPause.cpp
  RunControlSimt.cpp RunControlTraps.cpp Snapshot.cpp Stepper.cpp StepperTurns.cpp Traps.cpp
  Watches.cpp
  LINK ascend-capture ascend-core ascend-driver ascend-unwind)
