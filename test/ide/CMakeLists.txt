ascend_kernel(ide-scale Inputs/scale.asc scale)
ascend_kernel(ide-loads Inputs/loads.asc loads)
ascend_kernel(ide-idle Inputs/loads.asc idle.o)

add_executable(ide-host Inputs/host.cpp)
target_compile_options(ide-host PRIVATE -g -O0 -fexceptions -Wno-unused-variable -Wno-unused-but-set-variable)
set_target_properties(ide-host PROPERTIES
  OUTPUT_NAME host RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_dependencies(test-programs ide-host ide-idle ide-loads ide-scale)
