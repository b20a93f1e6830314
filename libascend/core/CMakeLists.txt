ascend_library(ascend-core
  Container.cpp
  ContainerWriter.cpp
  CoreFile.cpp
  Description.cpp
  FileName.cpp
  Index.cpp
  Indexer.cpp
  KernelFolder.cpp
  KernelSearch.cpp
  OwnSections.cpp
  RegisterRecords.cpp
  SparseMemory.cpp
  Trim.cpp
  Writer.cpp
  LINK ascend-binary ascend-device)
