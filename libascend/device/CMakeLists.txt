ascend_library(ascend-device Device.cpp Fault.cpp NotComputed.cpp LINK ascend-chip)
