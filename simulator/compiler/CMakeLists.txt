find_library(CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_executable(msdebug-cc
  Assignments.cpp Backend.cpp DeviceElf.cpp DeviceCode.cpp Entries.cpp Frontend.cpp
  FunctionClasses.cpp HostProgram.cpp Inlining.cpp Invocation.cpp Lowering.cpp Main.cpp Options.cpp
  Registers.cpp TemplateLists.cpp Toolchain.cpp TrueLocations.cpp Variables.cpp)
target_link_libraries(msdebug-cc PRIVATE ascend-chip llvm-shared ${CLANG_LIBRARY})
# Its time is spent inside LLVM, so optimising it would only slow the build.
target_compile_options(msdebug-cc PRIVATE -O0)
# It finds LLVM's programs, and Clang its headers, where an installed tree has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec ${PROJECT_BINARY_DIR}/lib)
foreach(program clang++ ld.lld)
  file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR}/${program} ${PROJECT_BINARY_DIR}/libexec/${program} SYMBOLIC)
endforeach()
file(CREATE_LINK ${LLVM_LIBRARY_DIR}/clang ${PROJECT_BINARY_DIR}/lib/clang SYMBOLIC)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS MSDEBUG_VERSION="${PROJECT_VERSION}")
add_dependencies(msdebug-cc ascendc-headers)

# ascend_kernel(TARGET SOURCE OUTPUT [OPTION...]): builds OUTPUT, in the current
# build folder, with `msdebug-cc -g -O0 OPTION...`. Its name ends in .o for a
# kernel binary; any other name gives a program.
function(ascend_kernel target source output)
  cmake_path(ABSOLUTE_PATH source)
  get_target_property(headers ascendc-headers INSTALLED_FILES)
  if(NOT output MATCHES "\\.o$")
    set(libraries ascendc_runtime ascendcl)
  endif()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  add_custom_command(OUTPUT ${output}
    COMMAND msdebug-cc -g -O0 ${ARGN} ${source} -o ${output} -MMD -MF ${output}.d -MT ${output}
    DEPENDS msdebug-cc ${source} ${headers} ${libraries}
    DEPFILE ${output}.d
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${output})
endfunction()
