#include "simulator/compiler/HostProgram.h"

#include "simulator/compiler/Backend.h"
#include "simulator/compiler/DeviceCode.h"
#include "simulator/compiler/Toolchain.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <future>

using namespace llvm;

namespace ascend::cc {
namespace {

/// Lays out the records of simulator/launch/Launch.cpp in a module.
class Embedder {
public:
  Embedder(Module &module, const DeviceCode &image)
      : m_module(module), m_image(image) {}

  /// Each module of a program has this record, and the linker keeps one.
  void AddBinary(bool shared_between_modules) {
    constexpr uint32_t kGeneric = 0x43554245, kCube = 0x41494343,
                       kVector = 0x41415246, kVersion = 2;
    uint32_t magic = !m_image.has_cube_code     ? kVector
                     : !m_image.has_vector_code ? kCube
                                                : kGeneric;
    GlobalVariable *elf = AddString(m_image.elf, /*terminated=*/false);
    elf->setSection(".aicore_binary");
    elf->setAlignment(Align(256));
    m_binary = AddConstant(ConstantStruct::getAnon(
        {GetInteger(32, magic), GetInteger(32, kVersion), elf,
         GetInteger(64, m_image.elf.size())}));
    m_binary->setSection(".aicoreBinRec");
    m_binary->setName("__aicore_binary_record");
    if (shared_between_modules) {
      m_binary->setLinkage(GlobalValue::LinkOnceODRLinkage);
      m_binary->setVisibility(GlobalValue::HiddenVisibility);
      m_binary->setComdat(m_module.getOrInsertComdat(m_binary->getName()));
      elf->setComdat(m_binary->getComdat());
    }
  }

  /// Clang's stub hands each argument to one function of CUDA's, then calls
  /// another. They become ours, with our offsets and our name for the kernel.
  Error ConnectStub(const Kernel &kernel) {
    auto name = m_image.kernel_names.find(kernel.identity);
    if (name == m_image.kernel_names.end())
      return Fail("kernel {0} is launched, but is not compiled for the "
                  "device; look for an #if around it",
                  kernel.identity);
    const Kernel::Parameter *parameter = kernel.parameters.data();
    for (Instruction &instruction : instructions(kernel.function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      StringRef callee = call ? call->getCalledOperand()->getName() : "";
      if (callee == "cudaSetupArgument")
        call->setArgOperand(2, GetInteger(64, parameter++->offset));
      if (callee == "cudaLaunch")
        call->setArgOperand(0, AddConstant(ConstantStruct::getAnon(
                                   {m_binary, AddString(name->second),
                                    GetInteger(32, kernel.argument_bytes)})));
    }
    return Error::success();
  }

  void RenameRuntimeCalls() {
    if (Function *function = m_module.getFunction("cudaSetupArgument"))
      function->setName("__msdebug_add_argument");
    if (Function *function = m_module.getFunction("cudaLaunch"))
      function->setName("__msdebug_launch");
  }

private:
  Constant *GetInteger(unsigned bits, uint64_t value) {
    return ConstantInt::get(m_module.getContext(), APInt(bits, value));
  }

  GlobalVariable *AddConstant(Constant *value) {
    return new GlobalVariable(m_module, value->getType(), /*isConstant=*/true,
                              GlobalValue::PrivateLinkage, value);
  }

  GlobalVariable *AddString(StringRef bytes, bool terminated = true) {
    return AddConstant(
        ConstantDataArray::getString(m_module.getContext(), bytes, terminated));
  }

  Module &m_module;
  const DeviceCode &m_image;
  GlobalVariable *m_binary = nullptr;
};

Expected<std::string> EmitHostObject(const Options &options, Unit &unit,
                                     const DeviceCode &image) {
  if (!unit.kernels.empty()) {
    Embedder embedder(*unit.module, image);
    embedder.AddBinary(options.product == Options::Product::Program);
    for (const Kernel &kernel : unit.kernels)
      if (Error error = embedder.ConnectStub(kernel))
        return error;
    embedder.RenameRuntimeCalls();
  }
  Backend backend = Backend::ForHost(options.optimization);
  backend.Optimize(*unit.module);
  return backend.Emit(*unit.module);
}

Error Link(const Options &options, ArrayRef<std::string> objects) {
  ScratchFiles scratch;
  std::vector<std::string> arguments{"-fuse-ld=lld", "-o", options.output};
  if (Error error = scratch.AddAll(objects, arguments))
    return error;
  append_range(arguments, options.link_flags);
  std::string runtime = GetInstalledPath("lib/simulator");
  append_range(arguments, std::vector<std::string>{"-L", runtime, "-Xlinker",
                                                   "-rpath", "-Xlinker",
                                                   runtime, "-lascendc_runtime",
                                                   "-lascendcl", "-lruntime"});
  return RunLlvmProgram("clang++", arguments);
}

} // namespace

Error BuildHostProduct(const Options &options) {
  auto host_pass = std::async(std::launch::async, [&] {
    std::vector<std::unique_ptr<Unit>> units;
    for (const std::string &source : options.sources)
      units.push_back(Translate(options, source, Side::Host));
    return units;
  });
  Expected<DeviceCode> image = BuildDeviceCode(options);
  if (!image)
    return image.takeError();

  std::vector<std::string> objects;
  for (auto [source, unit] : zip(options.sources, host_pass.get())) {
    // Its warnings were shown by the device's pass.
    if (!unit->module) {
      errs() << unit->diagnostics;
      return Fail("cannot compile {0}", source);
    }
    if (Error error = EmitHostObject(options, *unit, *image)
                          .moveInto(objects.emplace_back()))
      return error;
  }
  if (options.product == Options::Product::HostObject)
    return WriteFile(options.output, objects.front());
  return Link(options, objects);
}

} // namespace ascend::cc
