ascend_unit_test(Core
  DamageTest.cpp FixtureTest.cpp KernelSearchTest.cpp ReportTest.cpp WriterTest.cpp
  LINK ascend-report)
target_compile_definitions(CoreTests PRIVATE
  CORES="${PLAIN_BUILD}/test/cores" ANSWERS="${PROJECT_SOURCE_DIR}/test/Inputs/cores")
