# The libraries have CANN's names and split, and hold no LLVM.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/simulator)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

set(include_folder ${PROJECT_BINARY_DIR}/share/msdebug/include)
foreach(header acl/acl.h acl/acl_base.h runtime/rt.h)
  configure_file(include/${header} ${include_folder}/${header} COPYONLY)
endforeach()
add_library(acl-headers INTERFACE)
target_include_directories(acl-headers INTERFACE include)

set(generated ${PROJECT_BINARY_DIR}/generated/simulator/runtime)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/Impl.h ${generated}/Forwarders.cpp
  COMMAND Python3::Interpreter forwarders.py include/acl/acl.h
    ${generated}/Impl.h ${generated}/Forwarders.cpp
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS forwarders.py include/acl/acl.h)

add_library(ascend_hal SHARED Link.cpp)
target_link_libraries(ascend_hal PRIVATE acl-headers old-glibc)
add_dependencies(ascend_hal msdebug-simulator)

add_library(runtime SHARED
  Checks.cpp Devices.cpp Kernels.cpp Launches.cpp Memory.cpp Streams.cpp ${generated}/Impl.h)
target_link_libraries(runtime PUBLIC acl-headers PRIVATE ascend_hal old-glibc)
target_link_options(runtime PRIVATE LINKER:-Bsymbolic)

foreach(name acl_rt ascendcl)
  add_library(${name} SHARED ${generated}/Forwarders.cpp)
  target_link_libraries(${name} PUBLIC acl-headers PRIVATE runtime)
endforeach()
add_dependencies(ascendcl acl_rt)
