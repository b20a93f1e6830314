find_package(GTest REQUIRED CONFIG)
# It defines a macro that gtest.h works out, and that the precompiled header thus has already.
set_target_properties(GTest::gtest GTest::gtest_main GTest::gmock GTest::gmock_main
  PROPERTIES INTERFACE_COMPILE_OPTIONS "")
add_custom_target(test-programs)
add_subfolders()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Two types of one name in two libraries would link without a word, and share a destructor.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/libascend/*.h)
list(FILTER headers EXCLUDE REGEX OldGlibc)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT AllHeaders.cpp CONTENT "${includes}")
ascend_library(all-headers ${CMAKE_CURRENT_BINARY_DIR}/AllHeaders.cpp)
add_dependencies(test-programs all-headers)
