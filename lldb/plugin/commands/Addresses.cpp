#include "lldb/plugin/commands/Addresses.h"

#include "libascend/chip/Names.h"
#include "libascend/core/CoreFile.h"

namespace ascend::plugin {

bool IsForDevice(Invocation &invocation) {
  return invocation.Has(kMemoryOption.name) || IsOnCore(invocation);
}

Expected<lldb::ValueObjectSP> Evaluate(Invocation &invocation,
                                       llvm::StringRef text) {
  EvaluateExpressionOptions options;
  options.SetSuppressPersistentResult(true);
  lldb::ValueObjectSP value;
  invocation.context.GetTargetRef().EvaluateExpression(
      text, invocation.context.GetBestExecutionContextScope(), value, options);
  if (!value || value->GetError().Fail())
    return Fail("{0}",
                value ? llvm::StringRef(value->GetError().AsCString()).rtrim()
                      : "it has no value");
  return value;
}

Expected<addr_t> EvaluateAddress(Invocation &invocation, llvm::StringRef text) {
  if (addr_t number = 0; llvm::to_integer(text, number))
    return number;
  lldb::ValueObjectSP value;
  if (Error error = Evaluate(invocation, text).moveInto(value))
    return Fail("'{0}' is not an address: {1}", text,
                toString(std::move(error)));
  if (value->IsPointerType())
    return value->GetPointerValue().address;
  bool is_number = false;
  if (addr_t number = value->GetValueAsUnsigned(0, &is_number); is_number)
    return number;
  if (auto [address, kind] = value->GetAddressOf();
      value->IsArrayType() && kind == eAddressTypeLoad)
    return address;
  return Fail("'{0}' is not an address; `ascend tensor` shows tensors", text);
}

Expected<addr_t> Locate(Invocation &invocation, llvm::StringRef text) {
  std::optional<std::string> space_name = invocation.Take(kMemoryOption.name);
  Expected<MemorySpace> space = ParseMemorySpace(space_name.value_or("STACK"));
  if (!space)
    return space.takeError();
  DeviceProcess *process =
      DeviceProcess::Of(invocation.context.GetProcessPtr());
  if (!process || !invocation.context.HasThreadScope())
    return Fail("device memory needs a stopped program or a core file");
  Expected<addr_t> address = EvaluateAddress(invocation, text);
  if (!address || (!space_name && Accelerator::IsQualified(*address)))
    return address;
  Place place = process->GetPlace(invocation.context.GetThreadPtr(), *space);
  // A core file has what each core's cache held under a name of its own.
  if (*space == MemorySpace::GM && dynamic_cast<CoreFile *>(place.device.get()))
    place.view.reset();
  return process->GetAddresses().Qualify(
      place, Accelerator::GetPlainAddress(*address));
}

Expected<std::vector<addr_t>> LocateRange(Invocation &invocation) {
  std::vector<addr_t> range;
  for (const std::string &text : invocation.arguments) {
    Expected<addr_t> address = range.empty() && IsForDevice(invocation)
                                   ? Locate(invocation, text)
                                   : EvaluateAddress(invocation, text);
    if (!address)
      return address.takeError();
    if (!range.empty())
      *address = range[0] - Accelerator::GetPlainAddress(range[0]) +
                 Accelerator::GetPlainAddress(*address);
    range.push_back(*address);
  }
  return range;
}

} // namespace ascend::plugin
