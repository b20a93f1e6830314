# The shared libarchive loads a dozen other libraries, which would take a tool
# longer than its work does. Only a program can hold the static one.
find_library(LIBARCHIVE_SHARED archive REQUIRED)
find_library(LIBARCHIVE_STATIC libarchive.a REQUIRED)
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")

ascend_library(ascend-binary
  Archive.cpp
  Container.cpp
  DebugInfo.cpp
  DeviceImage.cpp
  ElfFile.cpp
  ImageTarget.cpp
  KernelJson.cpp
  LineHeader.cpp
  Linker.cpp
  Meta.cpp
  SymbolIndex.cpp
  SymbolNames.cpp
  Symbolizer.cpp
  LINK ascend-support nettle z
  "$<IF:${is_program},${LIBARCHIVE_STATIC},${LIBARCHIVE_SHARED}>")
