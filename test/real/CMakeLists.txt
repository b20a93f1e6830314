ascend_tool(check-traces CheckTraces.cpp Trace.cpp LINK simulator-device)
set_target_properties(check-traces PROPERTIES
  EXCLUDE_FROM_ALL ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(test-programs check-traces)
