ascend_unit_test(Unwind LocationTest.cpp PrologueTest.cpp LINK ascend-unwind)
target_compile_definitions(UnwindTests PRIVATE KERNEL="${PLAIN_BUILD}/example/add/add_kernel.o")
