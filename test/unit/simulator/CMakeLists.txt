ascend_unit_test(Simulator
  Bench.cpp MemoryTest.cpp NumbersTest.cpp ProtocolTest.cpp RunControlTest.cpp
  VectorFunctionTest.cpp
  LINK ascend-live simulator-device)
target_compile_definitions(SimulatorTests PRIVATE KERNEL_FOLDER="${PLAIN_BUILD}/test/unit/simulator")
foreach(soc Ascend310P3 Ascend910B1 Ascend950PR_9599)
  ascend_kernel(simulator-kernels-${soc} Inputs/kernels.cpp ${soc}.o --soc ${soc})
  add_dependencies(test-programs simulator-kernels-${soc})
endforeach()
