#include "libascend/tensor/Npy.h"

#include "libascend/support/Text.h"
#include "libascend/support/WriteFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/Regex.h"

namespace ascend {
namespace {

constexpr llvm::StringLiteral kMagic("\x93NUMPY");
constexpr size_t kLongestHeader = 0xffff, kDataAlignment = 64;

char GetKindLetter(ElementType type) {
  if (type == ElementType::Bool)
    return 'b';
  return type.IsFloat() ? 'f' : type.IsSignedInteger() ? 'i' : 'u';
}

/// The group in `pattern`, matched to a value in the header's dictionary.
std::optional<llvm::StringRef> FindField(llvm::StringRef header,
                                         llvm::StringRef key,
                                         llvm::StringRef pattern) {
  llvm::SmallVector<llvm::StringRef> groups;
  if (!llvm::Regex(("['\"]" + key + "['\"] *: *" + pattern).str())
           .match(header, &groups))
    return std::nullopt;
  return groups[1];
}

void WriteHeader(ElementType type, const Shape &shape, llvm::raw_ostream &out) {
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      type.GetBits() == 8 ? '|' : '<', GetKindLetter(type), type.GetSizeOf(1),
      llvm::iterator_range(shape), shape.size() == 1 ? "," : "");
  const size_t prefix = kMagic.size() + 4;
  header.resize(
      llvm::alignTo(prefix + header.size() + 1, kDataAlignment) - prefix, ' ');
  header.back() = '\n';
  out << kMagic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(out, header.size(),
                                         llvm::endianness::little);
  out << header;
}

/// As NumPy's type `T`. No type that NumPy lacks has more than 16 bits.
template <typename T>
Error WriteWidened(const Tensor &tensor, llvm::raw_ostream &out) {
  std::vector<T> table(size_t(1) << tensor.type.GetBits()), values;
  for (auto [bits, value] : llvm::enumerate(table))
    value = T(tensor.type.Decode(bits));
  return tensor.Scan([&](const Chunk &chunk) {
    values.resize(chunk.count);
    for (auto [i, value] : llvm::enumerate(values))
      value = table[chunk.GetBits(i)];
    out.write(reinterpret_cast<const char *>(values.data()),
              values.size() * sizeof(T));
    return Error::success();
  });
}

} // namespace

Expected<NpyFile> NpyFile::Open(llvm::StringRef path) {
  Expected<SharedBytes> bytes = SharedBytes::Open(path);
  if (!bytes)
    return bytes.takeError();
  Expected<NpyFile> file = Create(*bytes);
  if (!file)
    return Fail("cannot read '{0}': {1}", Printable(path),
                toString(file.takeError()));
  return file;
}

Expected<NpyFile> NpyFile::Create(const SharedBytes &bytes) {
  NpyFile file;
  if (Error error = file.Parse(bytes))
    return error;
  return file;
}

Error NpyFile::ParseType(llvm::StringRef descr) {
  llvm::StringRef code = descr.ltrim("<>|=");
  m_big_endian = descr.starts_with(">");
  if (!code.empty() && !code.drop_front().getAsInteger(10, m_item_size)) {
    if (code == "V1" || code == "V2" || code == "f1")
      return Error::success();
    for (ElementType type : ElementType::All())
      if (type == type.GetNumPyType() && GetKindLetter(type) == code[0] &&
          type.GetSizeOf(1) == m_item_size) {
        m_type = type;
        return Error::success();
      }
  }
  return Fail("its elements, of type '{0}', are not real numbers",
              Printable(descr));
}

Error NpyFile::Parse(const SharedBytes &file) {
  const llvm::StringRef text = llvm::toStringRef(file.bytes);
  if (text.starts_with("PK"))
    return Fail("it is a zip archive, such as a .npz or .pt file; write one "
                "array with numpy.save");
  if (!text.starts_with(kMagic))
    return Fail("it is not a .npy file; write one with numpy.save");

  llvm::DataExtractor data(file.bytes, /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(kMagic.size());
  const unsigned version = data.getU8(cursor);
  data.skip(cursor, 1);
  const llvm::StringRef header =
      data.getBytes(cursor, data.getUnsigned(cursor, version == 1 ? 2 : 4));
  if (llvm::errorToBool(cursor.takeError()))
    return Fail("it ends within its header");
  if (version < 1 || version > 3)
    return Fail("its format has version {0}, and 1 to 3 are known", version);
  if (header.size() > kLongestHeader)
    return Fail("its header has {0} bytes, and the limit is {1}", header.size(),
                kLongestHeader);
  if (FindField(header, "descr", "(\\[)"))
    return Fail("its elements are records, not numbers");

  auto descr = FindField(header, "descr", "['\"]([^'\"]*)");
  auto fortran = FindField(header, "fortran_order", "(True|False)");
  auto extents = FindField(header, "shape", "\\(([0-9, ]*)\\)");
  if (!descr || !fortran || !extents)
    return Fail("its header is damaged");
  if (Error error = ParseType(*descr))
    return error;
  Shape shape;
  if (!extents->trim().empty())
    if (Error error = ParseShape(*extents, std::nullopt).moveInto(shape))
      return error;
  m_fortran_order = *fortran == "True";
  const AxisOrder order = m_fortran_order ? AxisOrder::Fortran : AxisOrder::ND;
  if (Error error = Layout::Create(shape, order).moveInto(m_layout))
    return error;

  const llvm::ArrayRef<uint8_t> rest = file.bytes.drop_front(cursor.tell());
  const uint64_t size = m_layout.GetCount() * m_item_size;
  if (rest.size() < size)
    return Fail(
        "it is cut short: the shape {0} needs {1} bytes, and it has {2}",
        FormatIndex(shape), size, rest.size());
  m_data = file.Share(rest.take_front(size));
  return Error::success();
}

Tensor NpyFile::AsTensor(ElementType type) const {
  assert(type.GetBits() == m_item_size * 8);
  return {type, m_layout, {.bytes = m_data.bytes, .big_endian = m_big_endian}};
}

SharedBytes NpyFile::GetPlainBytes() const {
  if (!m_big_endian && !m_fortran_order)
    return m_data;
  const Tensor tensor =
      AsTensor(*ElementType::FindInteger(m_item_size * 8, /*is_signed=*/false));
  std::vector<uint8_t> bytes;
  llvm::cantFail(tensor.Scan([&](const Chunk &chunk) {
    llvm::append_range(bytes, chunk.GetBytes());
    return Error::success();
  }));
  return SharedBytes::Own(std::move(bytes));
}

Error WriteNpy(llvm::StringRef path, const Tensor &tensor) {
  auto write = [&](llvm::raw_ostream &out) {
    const ElementType type = tensor.type.GetNumPyType();
    WriteHeader(type, tensor.layout.GetShape(), out);
    if (type != tensor.type)
      return type.IsFloat() ? WriteWidened<float>(tensor, out)
                            : WriteWidened<int8_t>(tensor, out);
    return tensor.Scan([&](const Chunk &chunk) {
      out << llvm::toStringRef(chunk.GetBytes());
      return Error::success();
    });
  };
  return WriteFile(path, write, Readers::OwnerOnly);
}

Error WriteNpy(llvm::StringRef path, ElementType type,
               llvm::ArrayRef<uint64_t> shape, llvm::ArrayRef<uint8_t> bytes) {
  Expected<Layout> layout = Layout::Create(shape);
  if (!layout)
    return layout.takeError();
  if (const uint64_t size = type.GetSizeOf(layout->GetCount());
      size > bytes.size())
    return Fail("the shape {0} of {1} needs {2} bytes, but there are {3}",
                FormatIndex(shape), type.GetName(), size, bytes.size());
  return WriteNpy(path, {type, *layout, {.bytes = bytes}});
}

} // namespace ascend
