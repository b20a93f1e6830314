ascend_tool(msdebug-launch
  Acl.cpp Arguments.cpp Comparison.cpp DebugTypes.cpp Main.cpp Number.cpp Parameters.cpp
  Replay.cpp Restore.cpp Run.cpp
  LINK acl-headers ascend-binary ascend-core ascend-npy ${CMAKE_DL_LIBS})
target_compile_definitions(msdebug-launch PRIVATE MSDEBUG_VERSION="${PROJECT_VERSION}")
add_dependencies(msdebug-launch ascendcl)
