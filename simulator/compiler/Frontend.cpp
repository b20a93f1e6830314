#include "simulator/compiler/Frontend.h"

#include "simulator/compiler/Dialect.h"
#include "simulator/compiler/Invocation.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;

namespace ascend::cc {

Unit::Unit() : context(std::make_unique<llvm::LLVMContext>()) {}
Unit::~Unit() = default;

namespace {

ParsedAttrInfoRegistry::Add<KernelAttribute> g_kernel("ascend_kernel", "");
ParsedAttrInfoRegistry::Add<CoreAttribute> g_core("ascend_core", "");
ParsedAttrInfoRegistry::Add<InliningCoreAttribute>
    g_inlining_core("ascend_core_inlining", "");
ParsedAttrInfoRegistry::Add<UbAttribute> g_ub("ascend_ub", "");

/// The arguments of each `annotate(name, ...)` on a declaration. The headers
/// talk to the compiler in this way.
std::vector<std::vector<uint64_t>> GetAnnotations(const Decl &declaration,
                                                  StringRef name) {
  std::vector<std::vector<uint64_t>> found;
  for (const auto *attribute : declaration.specific_attrs<AnnotateAttr>()) {
    if (attribute->getAnnotation() != name)
      continue;
    found.emplace_back();
    for (const Expr *value : attribute->args())
      found.back().push_back(
          value->EvaluateKnownConstInt(declaration.getASTContext())
              .getZExtValue());
  }
  return found;
}

/// From the kernel's attributes, or from a KERNEL_TASK_TYPE in its body.
std::optional<Cores> GetDeclaredCores(const FunctionDecl &kernel,
                                      std::optional<uint64_t> tiling_key) {
  std::vector<const Decl *> places{&kernel};
  llvm::append_range(places, kernel.decls());
  std::optional<Cores> cores;
  for (const Decl *place : places)
    for (const auto &values : GetAnnotations(*place, "msdebug.cores")) {
      Cores declared = Cores::FromNumbers(values);
      if (values.size() == 3)
        cores = declared;
      else if (values[3] == tiling_key)
        return declared;
    }
  return cores;
}

/// Anywhere but in a kernel, nothing would read a KERNEL_TASK_TYPE.
void RefuseTaskTypes(const FunctionDecl &function) {
  DiagnosticsEngine &diagnostics = function.getASTContext().getDiagnostics();
  for (const Decl *local : function.decls())
    if (!GetAnnotations(*local, "msdebug.cores").empty())
      diagnostics.Report(
          local->getBeginLoc(),
          diagnostics.getCustomDiagID(
              DiagnosticsEngine::Error,
              "KERNEL_TASK_TYPE is supported only in the kernel's own body"));
}

ArrayRef<Expr *> GetElements(const Expr *braces) {
  const auto *list = dyn_cast<InitListExpr>(braces->IgnoreImplicit());
  return list ? list->inits() : ArrayRef<Expr *>();
}

/// Reads an array of template_argument.h.
std::vector<List> ReadLists(const VarDecl *variable) {
  std::vector<List> lists;
  if (!variable)
    return lists;
  for (const Expr *list : GetElements(variable->getInit())) {
    lists.emplace_back();
    for (const Expr *entry : GetElements(list)) {
      ArrayRef<Expr *> fields = GetElements(entry);
      std::vector<uint64_t> numbers;
      for (const Expr *number : GetElements(fields[1]))
        numbers.push_back(
            number->EvaluateKnownConstInt(variable->getASTContext())
                .getZExtValue());
      numbers.resize(std::max<size_t>(numbers.size(), 2));
      lists.back().push_back(
          {fields[0]->tryEvaluateString(variable->getASTContext()).value_or(""),
           ListEntry::Kind(numbers[0]),
           numbers[1],
           {numbers.begin() + 2, numbers.end()}});
    }
  }
  return lists;
}

/// As in real kernels, an argument takes at least four bytes.
void LayOutArguments(const FunctionDecl &function, Kernel &kernel) {
  uint32_t end = 0;
  for (const ParmVarDecl *parameter : function.parameters()) {
    TypeInfoChars type =
        function.getASTContext().getTypeInfoInChars(parameter->getType());
    uint32_t size = type.Width.getQuantity();
    uint32_t offset =
        llvm::alignTo(end, std::max<uint32_t>(4, type.Align.getQuantity()));
    kernel.parameters.push_back(
        {offset, size, parameter->getType()->isRecordType()});
    end = offset + size;
    if (!GetAnnotations(*parameter, "msdebug.workspace").empty() ||
        (!kernel.workspace_offset && parameter->getName() == "workspace" &&
         parameter->getType()->isPointerType()))
      kernel.workspace_offset = offset;
  }
  kernel.argument_bytes = llvm::alignTo(end, 8);
}

std::string GetIdentity(const FunctionDecl &function) {
  const ASTContext &ast = function.getASTContext();
  const SourceManager &sources = ast.getSourceManager();
  std::string identity;
  llvm::raw_string_ostream stream(identity);
  function.getNameForDiagnostic(stream, ast.getPrintingPolicy(), true);
  stream
      << " at "
      << sources.getExpansionLoc(function.getLocation()).printToString(sources);
  return identity;
}

/// Code reads a nameless copy of a `constexpr` array, so Clang would neither
/// emit nor describe the array itself.
class TableEmitter : public ASTConsumer {
public:
  explicit TableEmitter(CodeGenerator &generator) : m_generator(generator) {}

private:
  void HandleTranslationUnit(ASTContext &ast) override {
    if (!ast.getDiagnostics().hasErrorOccurred())
      Emit(*ast.getTranslationUnitDecl());
  }

  void Emit(const DeclContext &scope) {
    const ASTContext &ast = scope.getParentASTContext();
    for (const Decl *member : scope.decls()) {
      if (member->isTemplated() ||
          ast.getSourceManager().isInSystemHeader(member->getLocation()))
        continue;
      if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(member))
        Emit(*cast<DeclContext>(member));
      const auto *table = dyn_cast<VarDecl>(member);
      if (table && table->isConstexpr() && table->isReferenced() &&
          table->getType()->isArrayType() &&
          ast.getBaseElementType(table->getType())->isArithmeticType())
        m_generator.GetAddrOfGlobal(table, /*isForDefinition=*/false);
    }
  }

  CodeGenerator &m_generator;
};

class TranslateAction : public ASTFrontendAction {
public:
  TranslateAction(const Options &options, Unit &unit)
      : m_options(options), m_unit(unit) {}

private:
  bool BeginInvocation(CompilerInstance &clang) override {
    if (m_unit.side != Side::Host)
      clang.setTarget(new CoreTarget(clang.getTarget(), *clang.getAuxTarget()));
    clang.getFrontendOpts().SkipFunctionBodies = true;
    return true;
  }

  bool BeginSourceFileAction(CompilerInstance &clang) override {
    // Clang then calls __fp16 `half`, in messages and in debug information. Set
    // this late, it makes no keyword of it, and host code may use the name.
    clang.getLangOpts().Half = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang,
                                                 StringRef file) override {
    auto generator = CreateLLVMCodeGen(clang, file, *m_unit.context);
    m_generator = generator.get();
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<BodySkipper>(
        m_unit.side == Side::Host,
        m_options.product != Options::Product::Kernel));
    if (m_unit.side != Side::Host)
      consumers.push_back(std::make_unique<TableEmitter>(*generator));
    consumers.push_back(std::move(generator));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  /// Messages can be printed until this returns.
  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred())
      return;
    for (llvm::Function &function : *m_generator->GetModule())
      if (const auto *declaration = dyn_cast_or_null<FunctionDecl>(
              m_generator->GetDeclForMangledName(function.getName())))
        if (!function.isDeclaration())
          Describe(function, *declaration->getDefinition());
    if (auto *keys = FindGlobal<VarTemplateDecl>("__msdebug_tiling_key_is"))
      for (const VarTemplateSpecializationDecl *key : keys->specializations())
        m_unit.tiling_keys.insert(
            key->getTemplateArgs()[0].getAsIntegral().getZExtValue());
    m_unit.tests_core_type = TestsCoreType();
    ReadTemplateLists();
    if (!getCompilerInstance().getDiagnostics().hasErrorOccurred())
      m_unit.module = m_generator->ReleaseModule();
  }

  void ReadTemplateLists() {
    m_unit.declared_arguments =
        ReadLists(FindGlobal<VarDecl>("__msdebug_tpl_declared"));
    m_unit.selected_arguments =
        ReadLists(FindGlobal<VarDecl>("__msdebug_tpl_selected"));
    ASTContext &ast = getCompilerInstance().getASTContext();
    for (const Decl *declaration : ast.getTranslationUnitDecl()->decls())
      if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(declaration))
        if (pattern->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>())
          m_unit.kernel_templates.insert(pattern->getNameAsString());
  }

  bool TestsCoreType() {
    const IdentifierTable &seen = getCompilerInstance().getASTContext().Idents;
    auto *core_type = FindGlobal<VarDecl>("g_coreType");
    return (core_type && core_type->isReferenced()) ||
           seen.find("__DAV_CUBE__") != seen.end() ||
           seen.find(m_options.architecture->cube_macro) != seen.end();
  }

  void Describe(llvm::Function &function, const FunctionDecl &declaration) {
    if (!declaration.hasAttr<CUDAGlobalAttr>()) {
      RefuseTaskTypes(declaration);
      auto roles = GetAnnotations(declaration, "msdebug.vector");
      if (m_options.simt)
        m_unit.vector_functions.push_back({&function, VectorRole::SimtCallee});
      else if (!roles.empty())
        m_unit.vector_functions.push_back({&function, VectorRole(roles[0][0])});
      return;
    }
    Kernel kernel{.function = &function,
                  .identity = GetIdentity(declaration),
                  .cores = GetDeclaredCores(declaration, m_unit.tiling_key)};
    LayOutArguments(declaration, kernel);
    if (m_options.simt) {
      kernel.shape_offset = kernel.argument_bytes;
      kernel.argument_bytes += 2 * sizeof(uint64_t);
    }
    m_unit.kernels.push_back(std::move(kernel));
  }

  template <typename Declaration> Declaration *FindGlobal(StringRef name) {
    ASTContext &ast = getCompilerInstance().getASTContext();
    return ast.getTranslationUnitDecl()
        ->lookup(&ast.Idents.get(name))
        .find_first<Declaration>();
  }

  const Options &m_options;
  Unit &m_unit;
  CodeGenerator *m_generator = nullptr;
};

/// Refuses an included file that is too large, or that may never end.
class LimitedFiles : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &path) override {
    llvm::ErrorOr<llvm::vfs::Status> found = status(path);
    if (found && found->getSize() > kMaxSourceSize)
      return std::make_error_code(std::errc::file_too_large);
    if (found && found->isOther())
      return std::make_error_code(std::errc::not_supported);
    return ProxyFileSystem::openFileForRead(path);
  }
};

std::vector<const char *> ViewAll(ArrayRef<std::string> strings) {
  std::vector<const char *> views;
  for (const std::string &string : strings)
    views.push_back(string.c_str());
  return views;
}

/// The driver finds the host's headers. It cannot be asked for CUDA, as it
/// would want a CUDA installation, so its answer is amended.
std::shared_ptr<CompilerInvocation>
CreateInvocation(ArrayRef<std::string> command, Side side,
                 IntrusiveRefCntPtr<DiagnosticsEngine> diagnostics) {
  std::vector<std::string> flags;
  if (!createInvocation(ViewAll(command),
                        {.Diags = diagnostics, .CC1Args = &flags}))
    return nullptr;
  flags.insert(flags.end(), {"-x", "cuda", "-fnative-half-type",
                             "-fnative-half-arguments-and-returns"});
  if (side != Side::Host)
    flags.insert(flags.end(),
                 {"-fcuda-is-device", "-triple", "riscv64-unknown-linux-gnu",
                  "-aux-triple", llvm::sys::getDefaultTargetTriple()});
  auto invocation = std::make_shared<CompilerInvocation>();
  if (!CompilerInvocation::CreateFromArgs(*invocation, ViewAll(flags),
                                          *diagnostics))
    return nullptr;
  if (side != Side::Host) {
    TargetOptions &target = invocation->getTargetOpts();
    target.CPU = target.TuneCPU = "";
    target.FeaturesAsWritten.clear();
    target.ABI = "lp64";
  }
  invocation->getDiagnosticOpts().ShowColors =
      llvm::sys::Process::StandardErrHasColors();
  return invocation;
}

/// Taking a kernel's address instantiates it, whatever its parameters are.
void AppendInstantiations(const Options &options, StringRef source,
                          PreprocessorOptions &preprocessor) {
  if (options.instantiations.empty())
    return;
  auto file = llvm::MemoryBuffer::getFile(source);
  if (!file)
    return;
  std::string text =
      (*file)->getBuffer().str() + "\nstatic void __instantiate() {";
  for (const std::string &kernel : options.instantiations)
    text += "\n#line 1 \"--instantiate\"\n(void)&" + kernel + ";";
  preprocessor.addRemappedFile(
      source, llvm::MemoryBuffer::getMemBufferCopy(text + "}\n").release());
}

} // namespace

std::unique_ptr<Unit> Translate(const Options &options, StringRef source,
                                Side side) {
  // Clang lists our attributes on first use, with no lock.
  [[maybe_unused]] static const auto &listed = getAttributePluginInstances();
  auto unit = std::make_unique<Unit>();
  unit->side = side;
  unit->tiling_key = options.tiling_key;
  llvm::raw_string_ostream log(unit->diagnostics);
  log.enable_colors(true);

  DiagnosticOptions driver_options;
  auto invocation =
      CreateInvocation(GetClangCommand(options, source, side), side,
                       CompilerInstance::createDiagnostics(
                           *llvm::vfs::getRealFileSystem(), driver_options,
                           new TextDiagnosticPrinter(log, driver_options)));
  if (!invocation)
    return unit;

  CompilerInstance clang(invocation);
  clang.createVirtualFileSystem(
      llvm::makeIntrusiveRefCnt<LimitedFiles>(llvm::vfs::getRealFileSystem()));
  clang.createDiagnostics(
      new TextDiagnosticPrinter(log, clang.getDiagnosticOpts()));
  // Its "2 errors generated when compiling for ..." speaks of CUDA.
  clang.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  AppendInstantiations(options, source, clang.getPreprocessorOpts());
  TranslateAction action(options, *unit);
  if (!clang.ExecuteAction(action))
    unit->module = nullptr;
  return unit;
}

} // namespace ascend::cc
