#include "lldb/plugin/tensor/Formatters.h"

#include "lldb/plugin/symbols/Types.h"

#include "lldb/DataFormatters/DataVisualization.h"
#include "lldb/DataFormatters/FormattersHelpers.h"

namespace ascend::plugin {

/// The indices from here stand for members.
constexpr uint32_t kFirstMember = INT32_MAX;

Expected<uint32_t> ItemList::CalculateNumChildren() { return m_count; }

lldb::ValueObjectSP ItemList::GetChildAtIndex(uint32_t index) {
  if (index < m_count)
    return GetItem(index, ConstString(llvm::formatv("[{0}]", index).str()));
  if (index >= kFirstMember && index - kFirstMember < m_members.size())
    return GetMember(m_backend, m_members[index - kFirstMember]);
  return nullptr;
}

Expected<size_t> ItemList::GetIndexOfChildWithName(ConstString name) {
  if (auto index = formatters::ExtractIndexFromString(name.GetCString());
      index && *index < m_count)
    return *index;
  if (!GetMember(m_backend, name))
    return Fail("it has no member named '{0}'", name.GetStringRef());
  m_members.push_back(name);
  return kFirstMember + m_members.size() - 1;
}

lldb::ChildCacheState ItemList::Update() {
  const std::shared_ptr<ThreadAscend> core = GetCoreOf(m_backend);
  m_count = core ? std::min<uint64_t>(Load(*core), kFirstMember) : 0;
  return lldb::ChildCacheState::eRefetch;
}

/// Given no value, LLDB copies the whole object's bytes, and shows nothing if
/// even one is optimised out.
lldb::ValueObjectSP ItemList::GetSyntheticValue() {
  DataExtractor data;
  Status status;
  m_backend.GetData(data, status);
  if (status.Success())
    return nullptr;
  return m_stand_in = ValueObject::CreateValueObjectFromAPInt(
             m_backend.GetTargetSP(), llvm::APInt(32, m_count),
             m_backend.GetCompilerType().GetBasicTypeFromAST(
                 lldb::eBasicTypeUnsignedInt),
             "count");
}

namespace {

using MakeList = std::unique_ptr<ItemList> (*)(ValueObject &);

bool IsOnCore(ValueObject &value) { return GetCoreOf(value) != nullptr; }

/// A launch's arguments have no core yet.
bool IsOfDevice(ValueObject &value) {
  return IsOnCore(value) || IsDeviceType(value.GetCompilerType());
}

/// Host code built for the vendor's CPU emulation has types of the same names,
/// and these are left as they are.
class DeviceSummary : public CXXFunctionSummaryFormat {
public:
  using Applies = bool (*)(ValueObject &);
  using Describe = std::function<std::string(ValueObject &)>;

  DeviceSummary(Applies applies, Describe describe, bool shows_children)
      : CXXFunctionSummaryFormat(
            Flags()
                .SetCascades()
                .SetSkipPointers()
                .SetDontShowValue()
                .SetDontShowChildren(!shows_children),
            [applies, describe](ValueObject &value, Stream &stream,
                                const TypeSummaryOptions &) {
              if (!applies(value))
                return false;
              stream << describe(*value.GetNonSyntheticValue());
              return true;
            },
            "Ascend C"),
        m_applies(applies) {}

  bool DoesPrintChildren(ValueObject *value) const override {
    if (value && !m_applies(*value))
      return true;
    return CXXFunctionSummaryFormat::DoesPrintChildren(value) &&
           (!value || value->HasChildren());
  }

private:
  Applies m_applies;
};

/// A number, or a byte with two, in a format that LLDB cannot print.
std::string DescribeNumber(ValueObject &value) {
  const std::optional<ElementType> type =
      GetElementType(value.GetCompilerType().GetNonReferenceType());
  Status status;
  DataExtractor data;
  if (const lldb::ValueObjectSP number =
          value.GetCompilerType().IsReferenceType() ? value.Dereference(status)
                                                    : value.GetSP())
    number->GetData(data, status);
  if (!type || data.GetByteSize() != type->GetSizeOf(1))
    return "<unavailable>";
  auto get = [&](uint64_t i) {
    return type->ToString(type->Decode(type->Load(data.GetData(), i)));
  };
  return type->GetBits() == 4 ? "{" + get(0) + ", " + get(1) + "}" : get(0);
}

void AddList(const lldb::TypeCategoryImplSP &category, llvm::StringRef pattern,
             MakeList make, bool shows_children) {
  category->AddTypeSummary(
      pattern, lldb::eFormatterMatchRegex,
      std::make_shared<DeviceSummary>(
          IsOnCore,
          [make](ValueObject &value) {
            const std::shared_ptr<ThreadAscend> core = GetCoreOf(value);
            Expected<std::string> text =
                core ? make(value)->Summarize(*core) : Fail("unavailable");
            return text ? *text : "<" + toString(text.takeError()) + ">";
          },
          shows_children));
  category->AddTypeSynthetic(
      pattern, lldb::eFormatterMatchRegex,
      std::make_shared<CXXSyntheticChildren>(
          SyntheticChildren::Flags().SetCascades().SetSkipPointers(),
          "Ascend C",
          [make](CXXSyntheticChildren *, const lldb::ValueObjectSP &value) {
            return IsOnCore(*value) ? make(*value).release() : nullptr;
          }));
}

} // namespace

void AddTensorFormatters() {
  const ConstString name("ascend");
  lldb::TypeCategoryImplSP category;
  DataVisualization::Categories::GetCategory(name, category);
  if (category->GetCount())
    return;
  AddList(category, "^AscendC::(Local|Global)Tensor<.+>$", MakeElementList,
          /*shows_children=*/false);
  AddList(category, "^AscendC::((TQue|TQueBind|TBuf)<.+>|TPipe)$",
          MakeBufferList,
          /*shows_children=*/true);
  category->AddTypeSummary(
      "AscendC::TBufType", lldb::eFormatterMatchExact,
      std::make_shared<DeviceSummary>(IsOnCore, DescribeBuffer,
                                      /*shows_children=*/false));
  category->AddTypeSummary(
      "^([A-Za-z]+::)?(__bf16|(bfloat16|hifloat8|(float8|"
      "fp8|float4|fp4x2)_e[1-8]m[0-3](fn|x2)?)_t)$",
      lldb::eFormatterMatchRegex,
      std::make_shared<DeviceSummary>(IsOfDevice, DescribeNumber,
                                      /*shows_children=*/false));
  DataVisualization::Categories::Enable(name);
}

} // namespace ascend::plugin
