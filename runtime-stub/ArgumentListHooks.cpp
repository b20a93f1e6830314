// Argument lists, which a program builds call by call. The runtime does not
// show them, so the stub builds its own alongside.
#include "runtime-stub/Arguments.h"
#include "runtime-stub/Ledger.h"

#include <utility>

using namespace ascend::stub;

namespace {

/// A list as the program has built it so far.
struct List {
  /// Room for a placeholder's data, which the program fills at its leisure.
  struct Data {
    Placeholder placeholder;
    std::string_view bytes;
  };

  size_t Append(size_t size) {
    constexpr size_t kAlignment = 8;
    size_t offset = (bytes.size() + kAlignment - 1) / kAlignment * kAlignment;
    bytes.resize(offset + size);
    return offset;
  }

  /// The runtime adds an argument of its own after the program's.
  void EndArguments() {
    if (void *address = std::exchange(overflow_address, nullptr)) {
      size_t offset = Append(sizeof address);
      std::memcpy(&bytes[offset], &address, sizeof address);
    }
  }

  std::string bytes;
  /// Where the kernel notes overflows, until that is among the bytes.
  void *overflow_address = nullptr;
  /// By the runtime's handle for each parameter.
  std::map<const void *, uint32_t> offsets;
  std::vector<Data> data;
};

List &GetList(const void *handle) {
  static auto &lists = *new std::map<const void *, List>;
  return lists[handle];
}

using ListCall = Outermost<List>;

/// A 910B kernel that synchronises its cores may take an address for that
/// first, which the runtime puts in. It does unless a scratch list begins with
/// what is appended to it.
std::string GetHiddenArguments(void *function) {
  Unnoticed unnoticed;
  size_t size;
  if (REAL(rtsKernelArgsGetHandleMemSize)(function, &size) != 0)
    return {};
  std::vector<char> handle(size);
  uint64_t words[8] = {}, mark = 1, address = 0;
  uint32_t length;
  void *parameter;
  if (REAL(rtsKernelArgsInitByUserMem)(function, handle.data(), words,
                                       sizeof words) != 0 ||
      REAL(rtsKernelArgsAppend)(handle.data(), &mark, sizeof mark,
                                &parameter) != 0 ||
      words[0] == mark)
    return {};
  REAL(rtGetC2cCtrlAddr)(&address, &length);
  return {reinterpret_cast<char *>(&address), sizeof address};
}

void *FindOverflowAddress() {
  Unnoticed unnoticed;
  void *address = nullptr;
  return REAL(rtsCtxGetFloatOverflowAddr)(&address) == 0 ? address : nullptr;
}

/// Each of these makes the runtime's own call, and follows it if it went well.
template <typename Call>
int Begin(void *function, void *const *handle, Call call) {
  ListCall outermost;
  int result = call();
  if (result == 0 && outermost) {
    List list{GetHiddenArguments(function), FindOverflowAddress()};
    Ledger::Locked lock;
    GetList(*handle) = std::move(list);
  }
  return result;
}

template <typename Change, typename Call, typename... Values>
int Edit(Change change, Call &real, void *handle, Values... values) {
  ListCall outermost;
  int result = real(handle, values...);
  if (Ledger::Locked lock; result == 0 && outermost)
    change(GetList(handle));
  return result;
}

template <typename Call>
int Append(Call &real, void *handle, void *value, size_t size,
           void **parameter) {
  auto change = [&](List &list) {
    size_t offset = list.offsets[*parameter] = list.Append(size);
    std::memcpy(&list.bytes[offset], value, size);
  };
  return Edit(change, real, handle, value, size, parameter);
}

template <typename Call>
int Update(Call &real, void *handle, void *parameter, void *value,
           size_t size) {
  auto change = [&](List &list) {
    if (list.offsets.contains(parameter))
      list.bytes.replace(list.offsets[parameter], size,
                         static_cast<char *>(value), size);
  };
  return Edit(change, real, handle, parameter, value, size);
}

template <typename Call>
int AppendPlaceholder(Call &real, void *handle, void **parameter) {
  auto change = [&](List &list) {
    list.offsets[*parameter] = list.Append(sizeof(uint64_t));
  };
  return Edit(change, real, handle, parameter);
}

template <typename Call>
int AppendData(Call &real, void *handle, void *parameter, size_t size,
               void **buffer) {
  auto change = [&](List &list) {
    list.EndArguments();
    list.data.push_back({{list.offsets[parameter], uint32_t(list.Append(size))},
                         {static_cast<char *>(*buffer), size}});
  };
  return Edit(change, real, handle, parameter, size, buffer);
}

} // namespace

PackedArguments PackedArguments::FromHandle(const void *handle) {
  Ledger::Locked lock;
  List &list = GetList(handle);
  list.EndArguments();
  list.Append(0);
  PackedArguments packed{list.bytes};
  for (const auto &[placeholder, bytes] : list.data) {
    bytes.copy(&packed.bytes[placeholder.data_offset], bytes.size());
    packed.placeholders.push_back(placeholder);
  }
  return packed;
}

HOOK int rtsKernelArgsInit(void *function, void **handle) {
  return Begin(function, handle,
               [&] { return REAL(rtsKernelArgsInit)(function, handle); });
}

HOOK int aclrtKernelArgsInitImpl(void *function, void **handle) {
  return Begin(function, handle,
               [&] { return REAL(aclrtKernelArgsInitImpl)(function, handle); });
}

HOOK int rtsKernelArgsInitByUserMem(void *function, void *handle, void *memory,
                                    size_t size) {
  return Begin(function, &handle, [&] {
    return REAL(rtsKernelArgsInitByUserMem)(function, handle, memory, size);
  });
}

HOOK int aclrtKernelArgsInitByUserMemImpl(void *function, void *handle,
                                          void *memory, size_t size) {
  return Begin(function, &handle, [&] {
    return REAL(aclrtKernelArgsInitByUserMemImpl)(function, handle, memory,
                                                  size);
  });
}

HOOK int rtsKernelArgsAppend(void *handle, void *value, size_t size,
                             void **parameter) {
  return Append(REAL(rtsKernelArgsAppend), handle, value, size, parameter);
}

HOOK int aclrtKernelArgsAppendImpl(void *handle, void *value, size_t size,
                                   void **parameter) {
  return Append(REAL(aclrtKernelArgsAppendImpl), handle, value, size,
                parameter);
}

HOOK int rtsKernelArgsParaUpdate(void *handle, void *parameter, void *value,
                                 size_t size) {
  return Update(REAL(rtsKernelArgsParaUpdate), handle, parameter, value, size);
}

HOOK int aclrtKernelArgsParaUpdateImpl(void *handle, void *parameter,
                                       void *value, size_t size) {
  return Update(REAL(aclrtKernelArgsParaUpdateImpl), handle, parameter, value,
                size);
}

HOOK int rtsKernelArgsAppendPlaceHolder(void *handle, void **parameter) {
  return AppendPlaceholder(REAL(rtsKernelArgsAppendPlaceHolder), handle,
                           parameter);
}

HOOK int aclrtKernelArgsAppendPlaceHolderImpl(void *handle, void **parameter) {
  return AppendPlaceholder(REAL(aclrtKernelArgsAppendPlaceHolderImpl), handle,
                           parameter);
}

HOOK int rtsKernelArgsGetPlaceHolderBuffer(void *handle, void *parameter,
                                           size_t size, void **buffer) {
  return AppendData(REAL(rtsKernelArgsGetPlaceHolderBuffer), handle, parameter,
                    size, buffer);
}

HOOK int aclrtKernelArgsGetPlaceHolderBufferImpl(void *handle, void *parameter,
                                                 size_t size, void **buffer) {
  return AppendData(REAL(aclrtKernelArgsGetPlaceHolderBufferImpl), handle,
                    parameter, size, buffer);
}
