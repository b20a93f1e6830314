file(GLOB stub_files ${PROJECT_SOURCE_DIR}/runtime-stub/*.cpp ${PROJECT_SOURCE_DIR}/runtime-stub/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stub_files})
foreach(stub_file IN LISTS stub_files)
  file(READ ${stub_file} text)
  string(REGEX MATCHALL "REAL\\([A-Za-z0-9]+\\)" calls "${text}")
  list(APPEND functions ${calls})
endforeach()
list(REMOVE_DUPLICATES functions)
list(JOIN functions "\n" functions)
configure_file(Inputs/runtime.c.in runtime.c @ONLY)
add_library(mock-runtime SHARED ${CMAKE_CURRENT_BINARY_DIR}/runtime.c)
set_target_properties(mock-runtime PROPERTIES
  OUTPUT_NAME runtime LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

ascend_unit_test(Stub HooksTest.cpp MessagesTest.cpp StubServerTest.cpp LINK ascend-capture)
target_compile_definitions(StubTests PRIVATE BUILD="${PLAIN_BUILD}"
  STUB="$<TARGET_FILE:runtime_stub>" RUNTIME="$<TARGET_FILE:mock-runtime>")
add_dependencies(StubTests runtime_stub mock-runtime)
