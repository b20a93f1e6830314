add_library(runtime_stub SHARED
  ArgumentListHooks.cpp Arguments.cpp BinaryHooks.cpp Copier.cpp DeviceHooks.cpp FusionHook.cpp
  Launch.cpp LaunchHooks.cpp Ledger.cpp Link.cpp Memory.cpp MemoryHooks.cpp Real.cpp
  TimeoutHooks.cpp)
target_link_libraries(runtime_stub PRIVATE ascend-stub-messages ascend-socket old-glibc)
set_target_properties(runtime_stub PROPERTIES
  CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Preloading the system's libstdc++ would shut out the newer one that a conda program brings.
# A sanitizer's functions are the program's, so they are undefined here.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
  target_link_options(runtime_stub PRIVATE -static-libstdc++ LINKER:-z,defs)
endif()
target_link_options(runtime_stub PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
