# Apart from the rest, as the runtime stub must link no LLVM.
add_library(ascend-stub-messages STATIC Messages.cpp)

ascend_library(ascend-stub Conversation.cpp KernelPattern.cpp StubServer.cpp
  LINK ascend-stub-messages ascend-socket ascend-binary)
