ascend_tool(msdebug-explain Input.cpp Main.cpp LINK ascend-diagnosis)
target_compile_definitions(msdebug-explain PRIVATE MSDEBUG_VERSION="${PROJECT_VERSION}")
