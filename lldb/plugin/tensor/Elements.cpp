// LocalTensor and GlobalTensor, as lists of their elements.

#include "libascend/chip/Names.h"
#include "lldb/plugin/symbols/FrameNames.h"
#include "lldb/plugin/tensor/Formatters.h"
#include "lldb/plugin/tensor/Item.h"

#include "lldb/ValueObject/ValueObjectConstResult.h"

namespace ascend::plugin {
namespace {

/// How many are in a summary, and how many are read at once for an IDE.
constexpr uint64_t kFirstElements = 8, kBatch = 64;

class ElementList : public ItemList {
public:
  using ItemList::ItemList;

private:
  Expected<std::string> Summarize(ThreadAscend &core) override {
    if (Error error = TensorObject::Read(m_backend, core).moveInto(m_object))
      return error;
    const Subject &subject = m_object->subject;
    const std::optional<uint64_t> length = m_object->GetLength();
    std::string text = llvm::formatv(
        "{0}[{1}] in {2}",
        subject.type ? subject.type->GetName()
                     : m_object->element.GetTypeName().GetStringRef(),
        length ? std::to_string(*length) : "?", GetName(subject.space));
    if (BriefSummaries::wanted)
      return text + llvm::formatv(" at {0:x}", subject.address).str();
    if (!m_object->position.empty())
      text += llvm::formatv(" ({0})", m_object->position);
    text += llvm::formatv(", {0} = {1:x}",
                          subject.IsLocal() ? "bufferAddr" : "address_",
                          subject.address);
    if (subject.IsLocal() && subject.size)
      text += llvm::formatv(", dataLen = {0}", *subject.size);
    if (!subject.shape.empty())
      text += ", shape = " + FormatIndex(subject.shape);
    if (!subject.type)
      return text;

    const uint64_t shown =
        std::min(length.value_or(kFirstElements), kFirstElements);
    if (Error error = Fetch(0, shown))
      return text + " <" + toString(std::move(error)) + ">";
    std::vector<std::string> values;
    for (uint64_t i = 0; i < shown; ++i)
      values.push_back(subject.type->ToString(Decode(i)));
    if (length != shown)
      values.emplace_back("...");
    return text + " {" + llvm::join(values, ", ") + "}";
  }

  uint64_t Load(ThreadAscend &core) override {
    m_fetched = 0;
    m_object = llvm::expectedToOptional(TensorObject::Read(m_backend, core));
    return m_object ? m_object->GetLength().value_or(kFirstElements) : 0;
  }

  lldb::ValueObjectSP GetItem(uint32_t index, ConstString name) override {
    const std::optional<ElementType> type = m_object->subject.type;
    if (!type && GetSizeOf(1))
      return MakeItem(m_backend, name, m_object->element, GetAddress(index));
    const ExecutionContext context(m_backend.GetExecutionContextRef());
    if (index - m_first >= m_fetched) {
      const uint64_t first = llvm::alignDown(index, kBatch);
      const uint64_t end = std::min<uint64_t>(
          first + kBatch, CalculateNumChildrenIgnoringErrors());
      // The end of the batch may be past the end of readable memory.
      if (llvm::errorToBool(Fetch(first, end - first)))
        if (Error cause = Fetch(index & ~1U, index % 2 + 1)) {
          lldb::ValueObjectSP failure = ValueObjectConstResult::Create(
              context.GetBestExecutionContextScope(),
              Status::FromError(std::move(cause)));
          failure->SetName(name);
          failure->SetSyntheticChildrenGenerated(true);
          return failure;
        }
    }

    auto make = [&](const CompilerType &type, const void *bytes, size_t size) {
      return MakeItem(m_backend, name, type, GetAddress(index),
                      {static_cast<const uint8_t *>(bytes), size});
    };
    if (type->IsInC()) {
      const lldb::ValueObjectSP element =
          make(m_object->element, &m_bytes[GetSizeOf(index - m_first)],
               GetSizeOf(1));
      if (type == ElementType::Int8 || type == ElementType::UInt8)
        element->SetFormat(type->IsSignedInteger() ? lldb::eFormatDecimal
                                                   : lldb::eFormatUnsigned);
      return element;
    }
    const float real = Decode(index - m_first);
    const int integer = type->IsFloat() ? 0 : int(real);
    const CompilerType any = m_backend.GetCompilerType();
    return type->IsFloat()
               ? make(any.GetBasicTypeFromAST(lldb::eBasicTypeFloat), &real,
                      sizeof real)
               : make(any.GetBasicTypeFromAST(lldb::eBasicTypeInt), &integer,
                      sizeof integer);
  }

  /// By this an IDE opens its memory view.
  addr_t GetAddress(uint32_t index) const {
    const ExecutionContext context(m_backend.GetExecutionContextRef());
    const Subject &subject = m_object->subject;
    DeviceProcess &process = *DeviceProcess::Of(context.GetProcessPtr());
    return process.GetAddresses().Qualify(
        process.GetPlace(context.GetThreadPtr(), subject.space),
        subject.address + GetSizeOf(index));
  }

  uint64_t GetSizeOf(uint64_t count) const {
    if (m_object->subject.type)
      return m_object->subject.type->GetSizeOf(count);
    return count *
           llvm::expectedToOptional(m_object->element.GetByteSize(nullptr))
               .value_or(0);
  }

  long double Decode(uint64_t index) const {
    const ElementType type = *m_object->subject.type;
    return type.Decode(type.Load(m_bytes, index));
  }

  /// As the core sees them.
  Error Fetch(uint64_t first, uint64_t count) {
    const Subject &subject = m_object->subject;
    m_first = first;
    m_fetched = 0;
    if (GetSizeOf(1) == 0)
      return Fail("the element type is only declared");
    m_bytes.resize(GetSizeOf(count));
    if (Error error = subject.device->ReadElements(
            subject.view, subject.space, subject.address + GetSizeOf(first),
            GetSizeOf(1), m_bytes))
      return error;
    m_fetched = count;
    return Error::success();
  }

  std::optional<TensorObject> m_object;
  uint64_t m_first = 0, m_fetched = 0;
  std::vector<uint8_t> m_bytes;
};

} // namespace

std::unique_ptr<ItemList> MakeElementList(ValueObject &tensor) {
  return std::make_unique<ElementList>(tensor);
}

} // namespace ascend::plugin
