#include "simulator/compiler/DeviceCode.h"

#include "simulator/compiler/Backend.h"
#include "simulator/compiler/DeviceElf.h"
#include "simulator/compiler/Entries.h"
#include "simulator/compiler/FunctionClasses.h"
#include "simulator/compiler/Inlining.h"
#include "simulator/compiler/Lowering.h"
#include "simulator/compiler/TemplateLists.h"
#include "simulator/compiler/Variables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace ascend::cc {
namespace {

/// The two sides of one source, for one tiling key.
struct Variant {
  Options options;
  /// What an ASCENDC_TPL_SEL says of the instance in `options`.
  StringRef listed_template;
  std::optional<Cores> listed_cores;
  std::unique_ptr<Unit> vector, cube;
};

const Kernel *FindKernel(const Unit *unit, StringRef identity) {
  if (unit)
    for (const Kernel &kernel : unit->kernels)
      if (kernel.identity == identity)
        return &kernel;
  return nullptr;
}

bool IsListed(const Variant &variant, StringRef identity) {
  return identity.split('<').first == variant.listed_template;
}

/// What the source says, else what the kernel's work calls for.
Cores ChooseCores(const Variant &variant, StringRef identity) {
  if (variant.listed_cores && IsListed(variant, identity))
    return *variant.listed_cores;
  Workload all;
  for (const Unit *unit : {variant.vector.get(), variant.cube.get()})
    if (const Kernel *kernel = FindKernel(unit, identity)) {
      if (kernel->cores)
        return *kernel->cores;
      Workload workload = FindWorkload(*kernel);
      all = {all.cube || workload.cube, all.vector || workload.vector};
    }
  if (all.cube && all.vector)
    return {.cube = 1, .vector = 2, .is_mix = true};
  return {.cube = all.cube, .vector = !all.cube};
}

/// A core skips the other kind's work, so with no such core it would be lost.
Error CheckCores(const Unit &unit, const Kernel &kernel) {
  Cores cores = *kernel.cores;
  Workload workload = FindWorkload(kernel);
  if (unit.side == Side::Cube ? cores.vector || !workload.vector
                              : cores.cube || !workload.cube)
    return Error::success();
  return Fail(
      "kernel {0} has {1} work, but runs on no {1} core; make it a mix kernel",
      kernel.identity, unit.side == Side::Cube ? "vector" : "cube");
}

class ImageBuilder {
public:
  explicit ImageBuilder(const Options &options) : m_options(options) {}

  Expected<DeviceCode> Build() {
    for (const std::string &source : m_options.sources)
      if (Error error = AddSource(source))
        return error;
    if (m_image.kernel_names.empty()) {
      if (m_options.product != Options::Product::Kernel)
        return m_image;
      return Fail("{0} defines no kernel; mark its entry `__global__ "
                  "__aicore__`; for a template, add --instantiate 'NAME<ARGS>'",
                  m_options.sources.front());
    }
    const Architecture &architecture = *m_options.architecture;
    TargetFlags flags = m_image.has_cube_code ? architecture.cube_flags
                                              : architecture.vector_flags;
    if (Error error = LinkDeviceElf(m_objects, flags).moveInto(m_image.elf))
      return error;
    return m_image;
  }

private:
  /// Warnings are shown for a source's first pass only, as all have the same.
  Error Parse(StringRef source, Side side, Variant &variant) {
    auto &unit = side == Side::Cube ? variant.cube : variant.vector;
    unit = Translate(variant.options, source, side);
    if (m_parsed.insert(source).second || !unit->module)
      errs() << unit->diagnostics;
    if (unit->module)
      return Error::success();
    if (StringRef(unit->diagnostics).contains("identifier 'DTYPE_"))
      return Fail("cannot compile {0}; give each DTYPE_ macro its type, as in "
                  "-DDTYPE_X=half",
                  source);
    return Fail("cannot compile {0}", source);
  }

  Error AddSource(StringRef source) {
    Variant first{m_options};
    if (Error error = Parse(source, Side::Vector, first))
      return error;
    if (!first.vector->selected_arguments.empty() &&
        m_options.product == Options::Product::Kernel)
      return AddListedInstances(source, *first.vector);
    const std::set<uint64_t> &keys = first.vector->tiling_keys;
    if (keys.empty() || m_options.tiling_key)
      return AddVariant(source, first);
    if (keys.size() > 1 && m_options.product != Options::Product::Kernel)
      return Fail("{0} tests the tiling keys {1}, but a launch with <<<>>> "
                  "names none; choose one with --tiling-key",
                  source, make_range(keys.begin(), keys.end()));
    for (uint64_t key : keys)
      if (Error error = AddForKey(source, key, {m_options}))
        return error;
    return Error::success();
  }

  Error AddListedInstances(StringRef source, const Unit &unit) {
    if (!m_options.instantiations.empty())
      return Fail("{0} names its instances in ASCENDC_TPL_SEL; leave out "
                  "--instantiate, or choose one with --tiling-key",
                  source);
    auto instances = ListInstances(unit);
    if (!instances)
      return Fail("{0}: {1}", source, toString(instances.takeError()));
    std::set<uint64_t> keys;
    for (const ListedInstance &instance : *instances) {
      uint64_t key = instance.tiling_key;
      keys.insert(key);
      if (m_options.tiling_key.value_or(key) != key)
        continue;
      const std::string &name = *unit.kernel_templates.begin();
      Variant variant{m_options, name, instance.cores};
      variant.options.instantiations = {name + "<" +
                                        join(instance.arguments, ", ") + ">"};
      if (Error error = AddForKey(source, key, std::move(variant)))
        return error;
    }
    if (m_options.tiling_key && !keys.contains(*m_options.tiling_key))
      return Fail("{0} selects only the tiling keys {1}", source,
                  make_range(keys.begin(), keys.end()));
    return Error::success();
  }

  Error AddForKey(StringRef source, uint64_t key, Variant variant) {
    variant.options.tiling_key = key;
    if (Error error = Parse(source, Side::Vector, variant))
      return error;
    return AddVariant(source, variant);
  }

  bool MayUseCubeCores(const Variant &variant) const {
    return !m_options.architecture->IsUnified() &&
           (variant.vector->tests_core_type ||
            any_of(variant.vector->kernels, [&](const Kernel &kernel) {
              return ChooseCores(variant, kernel.identity).cube;
            }));
  }

  Error AddVariant(StringRef source, Variant &variant) {
    if (MayUseCubeCores(variant))
      if (Error error = Parse(source, Side::Cube, variant))
        return error;
    std::vector<Unit *> units{variant.vector.get()};
    if (variant.cube)
      units.push_back(variant.cube.get());
    for (Unit *unit : units)
      for (Kernel &kernel : unit->kernels) {
        kernel.cores = m_options.architecture->IsUnified()
                           ? Cores{.cube = 1, .vector = 1}
                           : ChooseCores(variant, kernel.identity);
        // The key, not the mangled arguments, tells listed instances apart.
        if (IsListed(variant, kernel.identity))
          kernel.function->setName(variant.listed_template);
      }
    for (Unit *unit : units)
      for (const Kernel &kernel : unit->kernels)
        if (Error error = CheckCores(*unit, kernel))
          return error;
    for (Unit *unit : reverse(units))
      if (Error error = AddUnit(*unit))
        return error;
    return Error::success();
  }

  Error AddUnit(Unit &unit) {
    if (Error error = LowerEntries(unit))
      return error;
    erase_if(unit.kernels, [&](Kernel &kernel) {
      if (unit.side == Side::Cube ? kernel.cores->cube : kernel.cores->vector)
        return false;
      kernel.function->eraseFromParent();
      return true;
    });
    if (Error error = PlaceUbVariables(unit, m_options.GetUbSize()))
      return error;
    for (Kernel &kernel : unit.kernels)
      Export(unit, kernel);
    LowerFunctions(unit, m_options.optimization);
    MarkFunctionClasses(unit);
    KeepDescribedTables(*unit.module);
    if (!m_options.optimization)
      LimitInlining(*unit.module);

    Backend backend = Backend::ForCore(m_options.optimization);
    backend.Optimize(*unit.module);
    if (Error error = LowerVariables(*unit.module))
      return error;
    if (Error error = LowerMemoryAccesses(*unit.module))
      return error;
    TagStackVariables(*unit.module);
    std::string &object = m_objects.emplace_back();
    if (Error error = backend.Emit(*unit.module).moveInto(object))
      return error;
    WriteFunctionClasses(object);
    return Error::success();
  }

  void Export(Unit &unit, Kernel &kernel) {
    Function &function = *kernel.function;
    std::string name = function.getName().str();
    if (unit.tiling_key && !m_options.tiling_key &&
        m_options.product == Options::Product::Kernel)
      name += "_" + std::to_string(*unit.tiling_key);
    m_image.kernel_names[kernel.identity] = name;
    m_image.has_cube_code |= kernel.cores->cube != 0;
    m_image.has_vector_code |= kernel.cores->vector != 0;

    if (kernel.cores->is_mix)
      name += unit.side == Side::Cube ? "_mix_aic" : "_mix_aiv";
    function.setName(name);
    function.setLinkage(GlobalValue::ExternalLinkage);
    // Several sources may instantiate one template.
    if (m_symbols.insert(name).second || !name.starts_with("_Z"))
      unit.module->appendModuleInlineAsm(DescribeKernel(name, kernel));
    else
      function.setLinkage(GlobalValue::InternalLinkage);
  }

  const Options &m_options;
  DeviceCode m_image;
  std::vector<std::string> m_objects;
  std::set<StringRef> m_parsed;
  std::set<std::string> m_symbols;
};

} // namespace

Expected<DeviceCode> BuildDeviceCode(const Options &options) {
  return ImageBuilder(options).Build();
}

} // namespace ascend::cc
