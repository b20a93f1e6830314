ascend_library(ascend-unwind CallStack.cpp Frame.cpp FrameTable.cpp KernelCode.cpp Location.cpp
  Prologue.cpp ValueFlow.cpp
  LINK ascend-binary ascend-device ascend-isa)
