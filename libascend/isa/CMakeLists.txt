ascend_library(ascend-isa
  AiCore.cpp AiCoreText.cpp InstructionSet.cpp Listing.cpp StandIn.cpp StandInText.cpp
  Targets.cpp VendorDisassembler.cpp
  LINK ascend-binary)
