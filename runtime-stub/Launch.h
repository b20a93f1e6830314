#pragma once

#include "runtime-stub/Arguments.h"
#include "runtime-stub/Copier.h"
#include "runtime-stub/Ledger.h"

namespace ascend::stub {

/// Lives around the runtime's own call, and tells the debugger of it. Only a
/// kernel's first launch on a device waits for the debugger. None waits for the
/// device, which would break the capture of a graph.
class Launch {
public:
  Launch(KernelKey key, uint32_t blocks, void *stream,
         const Arguments &arguments, std::string_view preamble = {});
  ~Launch();

private:
  Outermost<Launch> m_outermost;
  std::optional<Copier> m_copier;
};

} // namespace ascend::stub
