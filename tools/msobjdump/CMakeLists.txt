ascend_tool(msobjdump
  Disassemble.cpp Dump.cpp ElfTables.cpp Extract.cpp Inputs.cpp Json.cpp List.cpp Main.cpp Options.cpp
  LINK ascend-isa)
target_compile_definitions(msobjdump PRIVATE MSDEBUG_VERSION="${PROJECT_VERSION}")
add_custom_command(TARGET msobjdump POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink msobjdump $<TARGET_FILE_DIR:msobjdump>/npu-objdump)
