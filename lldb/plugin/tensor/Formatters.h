// How tensors, queues and pipes are shown by `p` and in IDEs.
#pragma once

#include "lldb/plugin/tensor/Objects.h"

#include "lldb/DataFormatters/TypeSummary.h"
#include "lldb/DataFormatters/TypeSynthetic.h"

namespace ascend::plugin {

/// An object whose children are its items. Its own members are not listed, but
/// are still found by name.
class ItemList : public SyntheticChildrenFrontEnd {
public:
  using SyntheticChildrenFrontEnd::SyntheticChildrenFrontEnd;

  Expected<uint32_t> CalculateNumChildren() override;
  lldb::ValueObjectSP GetChildAtIndex(uint32_t index) override;
  Expected<size_t> GetIndexOfChildWithName(ConstString name) override;
  lldb::ChildCacheState Update() override;
  lldb::ValueObjectSP GetSyntheticValue() override;

  /// The object on one line, or why it leads nowhere.
  virtual Expected<std::string> Summarize(ThreadAscend &core) = 0;

protected:
  /// Reads the object anew, and returns the number of items.
  virtual uint64_t Load(ThreadAscend &core) = 0;
  virtual lldb::ValueObjectSP GetItem(uint32_t index, ConstString name) = 0;

private:
  uint32_t m_count = 0;
  std::vector<ConstString> m_members;
  /// LLDB keeps a pointer to its bytes.
  lldb::ValueObjectSP m_stand_in;
};

std::unique_ptr<ItemList> MakeElementList(ValueObject &tensor);
/// For a TQue, a TQueBind, a TBuf or a TPipe.
std::unique_ptr<ItemList> MakeBufferList(ValueObject &owner);
/// "0x200, 256 bytes, ENQUE", for a TBufType.
std::string DescribeBuffer(ValueObject &buffer);

void AddTensorFormatters();

} // namespace ascend::plugin
