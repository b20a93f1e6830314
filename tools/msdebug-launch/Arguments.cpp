#include "tools/msdebug-launch/Arguments.h"

#include "libascend/support/Text.h"
#include "libascend/support/WriteFile.h"
#include "libascend/tensor/Npy.h"
#include "tools/msdebug-launch/Note.h"
#include "tools/msdebug-launch/Number.h"
#include "tools/msdebug-launch/Parameters.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace ascend::launch {
namespace {

using llvm::StringRef;

constexpr uint64_t kMaxBlockSize = 32 << 10;

struct Argument {
  enum Kind : uint8_t { Number, Struct, Buffer, SyncArea };
  bool IsValue() const { return kind == Number || kind == Struct; }

  Kind kind;
  /// The value, or what the buffer starts with.
  SharedBytes bytes;
  uint64_t size = bytes.bytes.size(), alignment = kPointerSize;
  /// Where the buffer is saved.
  std::string output;
  /// Of the number, or for a .npy file.
  ElementType type = ElementType::UInt8;
  Shape shape = {size};

  uint64_t address = 0;
};

bool IsNpy(StringRef path) { return path.ends_with_insensitive(".npy"); }

Expected<Argument> ReadInput(StringRef path) {
  if (!IsNpy(path)) {
    Expected<SharedBytes> bytes = SharedBytes::Open(path);
    if (bytes && llvm::toStringRef(bytes->bytes).starts_with("\x93NUMPY"))
      return Fail("that is a NumPy file, so its name must end in .npy");
    return bytes ? Expected<Argument>(Argument{Argument::Buffer, *bytes})
                 : bytes.takeError();
  }
  Expected<NpyFile> file = NpyFile::Open(path);
  if (!file)
    return file.takeError();
  Argument argument{Argument::Buffer, file->GetPlainBytes()};
  if (file->GetType()) {
    argument.type = *file->GetType();
    argument.shape = file->GetShape();
  }
  return argument;
}

/// "4096" or "float16[8,256]".
Expected<Argument> ParseOutput(StringRef text) {
  if (uint64_t size; !text.getAsInteger(text.starts_with("0x") ? 0 : 10, size))
    return Argument{.kind = Argument::Buffer, .size = size};
  auto [name, extents] = text.split('[');
  if (!extents.consume_back("]"))
    return Fail("the size is a number of bytes, or is like float16[8,256]");
  Expected<ElementType> type = ElementType::Parse(name);
  if (!type)
    return type.takeError();
  Expected<Shape> shape = ParseShape(extents, std::nullopt);
  if (!shape)
    return shape.takeError();
  uint64_t count = 1;
  for (uint64_t extent : *shape)
    count =
        std::min(llvm::SaturatingMultiply(count, extent), uint64_t{1} << 56);
  return Argument{.kind = Argument::Buffer,
                  .size = type->GetSizeOf(count),
                  .type = *type,
                  .shape = *shape};
}

Expected<Argument> ParseScalar(StringRef name, StringRef text) {
  static constexpr std::pair<StringRef, ElementType> kTypes[] = {
      {"i8", ElementType::Int8},     {"i16", ElementType::Int16},
      {"i32", ElementType::Int32},   {"i64", ElementType::Int64},
      {"u8", ElementType::UInt8},    {"u16", ElementType::UInt16},
      {"u32", ElementType::UInt32},  {"u64", ElementType::UInt64},
      {"f16", ElementType::Float16}, {"bf16", ElementType::BFloat16},
      {"f32", ElementType::Float32}, {"f64", ElementType::Float64}};
  auto found =
      llvm::find_if(kTypes, [&](auto &type) { return type.first == name; });
  if (found == std::end(kTypes))
    return Fail("it must be in:FILE, out:BYTES[:FILE], inout:FILE:FILE, "
                "struct:FILE, sync, or a number after one of {0:$[, ]}",
                llvm::make_first_range(kTypes));
  Expected<uint64_t> bits = ParseNumber(found->second, text);
  if (!bits)
    return bits.takeError();
  std::vector<uint8_t> bytes(found->second.GetSizeOf(1));
  std::memcpy(bytes.data(), &*bits, bytes.size());
  return Argument{.kind = Argument::Number,
                  .bytes = SharedBytes::Own(bytes),
                  .alignment = bytes.size(),
                  .type = found->second};
}

Expected<Argument> Parse(StringRef spec) {
  auto [kind, rest] = spec.split(':');
  if (spec == "sync")
    return Argument{Argument::SyncArea};
  if (kind == "in")
    return ReadInput(rest);
  if (kind == "struct") {
    Expected<Argument> argument = ReadInput(rest);
    if (argument) {
      argument->kind = Argument::Struct;
      argument->alignment = llvm::MinAlign(argument->size, kPointerSize);
    }
    return argument;
  }
  if (kind != "out" && kind != "inout")
    return ParseScalar(kind, rest);
  auto [first, output] = rest.split(':');
  StringRef folder = llvm::sys::path::parent_path(output);
  if (!folder.empty() && !llvm::sys::fs::is_directory(folder))
    return Fail("there is no folder '{0}' for the output", Printable(folder));
  Expected<Argument> argument =
      kind == "out" ? ParseOutput(first) : ReadInput(first);
  if (argument)
    argument->output = output;
  return argument;
}

Expected<Argument> LayOutTiling(const DebugTypes &types, StringRef fields,
                                StringRef type, const Parameter *parameter) {
  bool by_value = parameter && parameter->is_struct;
  std::vector<std::string> unset;
  Expected<std::vector<uint8_t>> bytes =
      types.LayOut(fields, type, parameter, unset);
  if (!bytes)
    return bytes.takeError();
  if (!unset.empty())
    Note("these tiling fields are left 0: {0}", llvm::join(unset, ", "));
  return Argument{by_value ? Argument::Struct : Argument::Buffer,
                  SharedBytes::Own(std::move(*bytes))};
}

uint64_t GetValueSize(const Argument &argument) {
  return argument.IsValue() ? argument.size : kPointerSize;
}

/// One of the right size may still be meant, so it is not refused.
void NoteOtherKind(const Argument &argument, const Parameter &parameter) {
  std::optional<ElementType> wanted = parameter.number_type;
  if (parameter.is_struct && argument.kind == Argument::Buffer)
    Note("`{0}` is a struct that is passed by value, but gets an address; see "
         "struct:FILE",
         Printable(parameter.name));
  else if (wanted && argument.kind == Argument::Number &&
           argument.type != *wanted &&
           (wanted->IsFloat() || argument.type.IsFloat()))
    Note("`{0}` is of the type {1}, but gets the bits of a {2}",
         Printable(parameter.name), wanted->GetName(), argument.type.GetName());
}

Expected<Argument> Read(const DebugTypes &types, const ArgumentSpec &spec,
                        StringRef tiling_type, const Parameter *parameter) {
  Expected<Argument> argument =
      spec.is_tiling ? LayOutTiling(types, spec.text, tiling_type, parameter)
                     : Parse(spec.text);
  if (!argument)
    return argument;
  if (argument->kind != Argument::SyncArea && argument->size == 0)
    return Fail("it has no bytes; for a null pointer, pass u64:0");
  if (!parameter)
    return argument;
  if (GetValueSize(*argument) != parameter->size)
    return Fail("it gives {0} bytes, but the parameter `{1}` has {2}",
                GetValueSize(*argument), Printable(parameter->name),
                parameter->size);
  NoteOtherKind(*argument, *parameter);
  if (parameter->is_struct)
    argument->alignment = parameter->alignment;
  return argument;
}

Error CheckCount(const Kernel &kernel, const Signature &signature,
                 size_t count) {
  size_t wanted = signature.parameters.size();
  if (signature.is_complete ? count == wanted : count >= wanted)
    return Error::success();
  return Fail("{0} takes {1}{2} arguments ({3}), but {4} were given",
              Printable(kernel.name), signature.is_complete ? "" : "at least ",
              wanted, signature.ListNames(), count);
}

Expected<BlockLayout> LayOut(llvm::ArrayRef<Argument> arguments,
                             const Kernel &kernel) {
  std::vector<Parameter> given;
  for (const Argument &argument : arguments)
    given.push_back(
        {.size = GetValueSize(argument), .alignment = argument.alignment});
  BlockLayout layout(given);
  if (layout.size > kMaxBlockSize)
    return Fail("the arguments are limited to 32 KiB; pass a large struct with "
                "in:FILE");
  if (!layout.Fits(kernel))
    return Fail("{0} takes {1} bytes of arguments, but those given make {2}; a "
                "buffer takes 8, and a number at least 4",
                Printable(kernel.name), *kernel.argument_size, layout.size);
  return layout;
}

Error Place(const Acl &acl, Argument &argument, bool check, uint8_t *slot) {
  if (argument.IsValue()) {
    llvm::copy(argument.bytes.bytes, slot);
    return Error::success();
  }
  void *pointer;
  if (Error error = argument.kind == Argument::SyncArea
                        ? ACL_CALL(acl, aclrtGetHardwareSyncAddr, &pointer)
                        : ACL_CALL(acl, aclrtMalloc, &pointer, argument.size,
                                   ACL_MEM_MALLOC_HUGE_FIRST))
    return error;
  argument.address = ToAddress(pointer);
  llvm::support::endian::write64le(slot, argument.address);
  if (!argument.bytes.bytes.empty())
    return acl.Write(argument.address, argument.bytes.bytes);
  // The checks are to see an output as unwritten. It reads as zero anyway.
  if (check || argument.kind == Argument::SyncArea)
    return Error::success();
  return ACL_CALL(acl, aclrtMemset, pointer, argument.size, 0, argument.size);
}

Error Save(const Acl &acl, const Argument &argument) {
  std::vector<uint8_t> bytes(argument.size);
  if (Error error = acl.Read(argument.address, bytes))
    return Fail("'{0}' is not written: {1}", Printable(argument.output),
                toString(std::move(error)));
  if (IsNpy(argument.output))
    return WriteNpy(argument.output, argument.type, argument.shape, bytes);
  return WriteFile(
      argument.output,
      [&](llvm::raw_ostream &out) {
        out << llvm::toStringRef(bytes);
        return Error::success();
      },
      Readers::OwnerOnly);
}

/// One output that cannot be saved does not cost the others.
Error SaveAndFree(const Acl &acl, llvm::ArrayRef<Argument> arguments) {
  Error errors = Error::success();
  for (const Argument &argument : arguments) {
    if (!argument.output.empty())
      errors = joinErrors(std::move(errors), Save(acl, argument));
    if (argument.kind == Argument::Buffer)
      errors =
          joinErrors(std::move(errors),
                     ACL_CALL(acl, aclrtFree, ToPointer(argument.address)));
  }
  return errors;
}

} // namespace

Error RunWithArguments(const ChosenKernel &chosen,
                       llvm::ArrayRef<ArgumentSpec> specs,
                       StringRef tiling_type, const RunOptions &options) {
  DebugTypes types(chosen);
  Signature signature = Signature::Find(chosen, types);
  if (Error error = CheckCount(*chosen.kernel, signature, specs.size()))
    return error;
  llvm::ArrayRef<Parameter> parameters = signature.parameters;
  std::vector<Argument> arguments;
  for (auto [index, spec] : llvm::enumerate(specs)) {
    Expected<Argument> argument =
        Read(types, spec, tiling_type,
             index < parameters.size() ? &parameters[index] : nullptr);
    if (!argument)
      return Fail("{0} {1}: {2}", spec.is_tiling ? "--tiling" : "--arg",
                  Printable(spec.text), toString(argument.takeError()));
    arguments.push_back(std::move(*argument));
  }
  Expected<BlockLayout> layout = LayOut(arguments, *chosen.kernel);
  if (!layout)
    return layout.takeError();

  Expected<Acl> acl = OpenDevice(options);
  if (!acl)
    return acl.takeError();
  std::vector<uint8_t> block(layout->size);
  for (auto [argument, offset] : llvm::zip(arguments, layout->offsets))
    if (Error error = Place(*acl, argument, options.check, &block[offset]))
      return error;
  if (Error error = Run(*acl, chosen, options,
                        [&](aclrtFuncHandle function, aclrtStream stream) {
                          return ACL_CALL(*acl, aclrtLaunchKernelWithHostArgs,
                                          function, options.blocks.value_or(1),
                                          stream, nullptr, block.data(),
                                          block.size(), nullptr, 0);
                        }))
    return error;

  if (Error error = SaveAndFree(*acl, arguments))
    return error;
  return CloseDevice(*acl, options);
}

} // namespace ascend::launch
