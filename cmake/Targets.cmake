# Adds every folder below the current one that has a CMakeLists.txt.
function(add_subfolders)
  file(GLOB listings CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(listing IN LISTS listings)
    cmake_path(GET listing PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# ascend_precompile(NAME HEADER [OPTION...]): parses HEADER once, for every target that
# names NAME in ascend_use_precompiled. Parsing is most of a file's compile time.
function(ascend_precompile name header)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE llvm-headers)
  target_compile_options(${name} PRIVATE ${ARGN})
  target_precompile_headers(${name} PRIVATE ${header})
endfunction()

function(ascend_use_precompiled target name)
  target_precompile_headers(${target} REUSE_FROM ${name})
  # An upgraded system header keeps its old date, so Ninja would never rebuild what Clang refuses.
  target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-validate-pch")
endfunction()

ascend_precompile(common-headers ${CMAKE_CURRENT_LIST_DIR}/CommonHeaders.h)
ascend_precompile(test-headers ${CMAKE_CURRENT_LIST_DIR}/TestHeaders.h -O0)

# ascend_library(NAME SOURCE... [LINK LIBRARY...])
function(ascend_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC llvm-headers ${arg_LINK})
  ascend_use_precompiled(${name} common-headers)
endfunction()

# ascend_tool(NAME SOURCE... [LINK LIBRARY...]): a program in bin/ that starts
# fast, as it has no LLVM to load and few addresses to relocate.
function(ascend_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${arg_LINK} llvm-static)
  target_link_options(${name} PRIVATE -no-pie -static-libstdc++ -static-libgcc)
  ascend_use_precompiled(${name} common-headers)
endfunction()

# ascend_unit_test(SUBJECT SOURCE... [LINK LIBRARY...]): a GoogleTest program
# named SUBJECTTests, which lit finds and runs.
function(ascend_unit_test subject)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_executable(${subject}Tests ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${subject}Tests PRIVATE ${arg_LINK} llvm-shared GTest::gmock_main)
  target_compile_options(${subject}Tests PRIVATE -O0)
  ascend_use_precompiled(${subject}Tests test-headers)
  set_target_properties(${subject}Tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit)
  add_dependencies(unit-tests ${subject}Tests)
endfunction()
