ascend_unit_test(Stub StubServerTest.cpp LINK ascend-capture)
target_compile_definitions(StubTests PRIVATE BUILD="${PLAIN_BUILD}")
