#include "lldb/plugin/symbols/VariableLocation.h"

#include "lldb/plugin/symbols/DebugEntries.h"
#include "lldb/plugin/symbols/ObjectFileAscend.h"
#include "lldb/plugin/symbols/SourcePlace.h"
#include "lldb/plugin/symbols/Types.h"

namespace ascend::plugin {
namespace {

bool HasOneLocation(Variable &variable) {
  return variable.LocationExpressionList().IsAlwaysValidSingleExpr();
}

CompilerType GetType(Variable &variable) {
  return variable.GetType()->GetForwardCompilerType();
}

/// Decides how to take the pieces of one variable of the vendor's
/// code, at one address.
class Examiner {
public:
  Examiner(Variable &variable, const SymbolContext &scope,
           const ValueFlow &flow, addr_t pc)
      : m_variable(variable), m_module(*scope.module_sp),
        m_function(*scope.function),
        m_block(scope.block ? *scope.block : scope.function->GetBlock(true)),
        m_call(m_block.GetContainingInlinedBlock()),
        m_body(m_call ? *m_call : scope.function->GetBlock(true)), m_flow(flow),
        m_pc(pc), m_type(GetType(variable)) {}

  Reading Examine(const PieceSource &source) {
    for (unsigned number = 0; number < kGeneralRegisters; ++number)
      if (source.registers >> number & 1 && IsMisplaced(source, number))
        return Reading::Stale;
    if (source.slot && !m_flow.HasFrame(m_pc))
      return Reading::Stale;
    // That is the variable's own memory, unless inlining has left it none.
    if (HasOneLocation(m_variable) && !m_call && IsParameter())
      return Reading::AsWritten;
    if (!source.slot || source.size > sizeof(addr_t))
      return Reading::AsWritten;

    bool may_be_address = source.is_in_slot && MayBeFrameAddress(source);
    if (may_be_address && IsInVisibleObject(*source.slot))
      return Reading::Address;
    if (IsReused(source))
      return Reading::Stale;
    if (!may_be_address || !IsPlainPointer())
      return Reading::AsWritten;
    if (m_type.IsReferenceType() || m_variable.IsArtificial())
      return Reading::AddressUnlessPointer;
    return IsParameter() ? Reading::AddressUnlessPointerOrNull
                         : Reading::AsWritten;
  }

private:
  bool IsParameter() const {
    return m_variable.GetScope() == lldb::eValueTypeVariableArgument;
  }
  bool IsPlainPointer() const {
    return m_type.IsPointerOrReferenceType() && !GetSpaceOfPointee(m_type);
  }

  bool MayBeFrameAddress(const PieceSource &source) const {
    return source.size == sizeof(addr_t) &&
           (IsPlainPointer() || m_type.IsAggregateType());
  }

  /// Says where the variable's location has a piece that `matches`.
  auto GetClaim(const PieceSource &wanted, auto matches) {
    return [=, this, last = static_cast<const DWARFExpression *>(nullptr),
            answer = false](uint64_t address) mutable {
      const DWARFExpression *expression =
          m_variable.LocationExpressionList().GetExpressionAtAddress(
              LLDB_INVALID_ADDRESS, address);
      if (std::exchange(last, expression) != expression) {
        std::optional<Location> there = ReadLocation(m_variable, address);
        answer =
            there &&
            llvm::any_of(there->GetSources(), [&](const PieceSource &source) {
              return source.offset == wanted.offset && matches(source);
            });
      }
      return answer;
    };
  }

  bool IsReused(const PieceSource &source) {
    if (!HasOneLocation(m_variable))
      return m_flow.IsSlotReused(
          *source.slot, m_pc, GetClaim(source, [&](const PieceSource &other) {
            return other.slot == source.slot;
          }));
    // Only an optimiser leaves an argument where the caller spilled it.
    Address start;
    return IsParameter() && !m_type.IsAggregateType() &&
           IsOptimised(m_function) && m_call->GetStartAddress(start) &&
           m_flow.IsSlotReused(*source.slot, m_pc, [&](uint64_t address) {
             return address >= start.GetFileAddress();
           });
  }

  bool IsMisplaced(const PieceSource &source, unsigned number) {
    // The optimiser can rewrite a pointer as a counter, and lose the base.
    if (IsPlainPointer() && m_flow.IsCounter(number, m_pc))
      return true;
    if (HasOneLocation(m_variable))
      return false;
    return llvm::any_of(
        m_flow.FindLooseStarts(number, m_pc,
                               GetClaim(source,
                                        [&](const PieceSource &other) {
                                          return other.registers >> number & 1;
                                        })),
        [&](const ValueFlow::Neighbours &writes) {
          return IsLate(source, writes) || IsEarly(writes) ||
                 IsRenamed(source, writes);
        });
  }

  /// Whether the last write cannot be the one that gave the piece its value.
  bool IsLate(const PieceSource &source, const ValueFlow::Neighbours &writes) {
    if (!writes.before)
      return false;
    switch (writes.before->origin) {
    case ValueFlow::Origin::Constant:
      return true; // It would have been described as one.
    case ValueFlow::Origin::Computed:
      return IsParameter() && m_call && FindLine(*writes.before, m_body);
    case ValueFlow::Origin::FrameAddress:
      return !MayBeFrameAddress(source);
    case ValueFlow::Origin::Fetched:
      return false;
    }
  }

  bool IsEarly(const ValueFlow::Neighbours &writes) {
    return writes.after && Defines(*writes.after) &&
           !(writes.before && Defines(*writes.before));
  }

  /// A reload was given another register after its location was written.
  bool IsRenamed(const PieceSource &source,
                 const ValueFlow::Neighbours &writes) {
    return writes.follows_fetch &&
           GetClaim(source, [](const PieceSource &other) {
             return other.is_in_slot;
           })(writes.start - 4);
  }

  /// Whether the write is on the line that gives the variable its value.
  bool Defines(ValueFlow::Write write) {
    if (write.origin == ValueFlow::Origin::Constant)
      return false;
    if (!IsParameter() || !m_call)
      return FindLine(write, m_body) == m_variable.GetDeclaration().GetLine();
    Block *caller = m_call->GetInlinedParent();
    return !FindLine(write, m_body) &&
           FindLine(write, caller ? *caller : m_function.GetBlock(true)) ==
               m_call->GetInlinedFunctionInfo()->GetCallSite().GetLine();
  }

  /// The line of that function's body which the write belongs to, if any.
  std::optional<uint32_t> FindLine(ValueFlow::Write write, Block &body) {
    for (const SourcePlace::Level &level :
         SourcePlace(m_module, write.address).levels)
      if (level.body == &body)
        return level.line;
    return std::nullopt;
  }

  /// Whether the slot is within another variable that is in scope.
  bool IsInVisibleObject(int64_t slot) {
    auto holds = [&](const lldb::VariableSP &object) {
      std::optional<Location> place =
          object.get() != &m_variable && HasOneLocation(*object)
              ? ReadLocation(*object, LLDB_INVALID_ADDRESS)
              : std::nullopt;
      return place && !GetType(*object).IsPointerOrReferenceType() &&
             llvm::any_of(place->GetSources(), [&](const PieceSource &source) {
               return source.is_in_slot &&
                      uint64_t(slot) - *source.slot < source.size;
             });
    };
    for (Block *block = &m_block; block; block = block->GetParent())
      if (lldb::VariableListSP variables = block->GetBlockVariableList(true);
          variables && llvm::any_of(*variables, holds))
        return true;
    return false;
  }

  Variable &m_variable;
  Module &m_module;
  Function &m_function;
  Block &m_block;
  /// The inlined call that the variable belongs to, if any.
  Block *m_call;
  /// That call, or else the function.
  Block &m_body;
  const ValueFlow &m_flow;
  addr_t m_pc;
  CompilerType m_type;
};

} // namespace

std::optional<Location> GetLocation(Variable &variable, addr_t file_address) {
  std::optional<Location> location = ReadLocation(variable, file_address);
  SymbolContext scope;
  variable.CalculateSymbolContext(&scope);
  if (!location || !scope.function)
    return location;
  std::shared_ptr<KernelCode> code = ObjectFileAscend::GetCode(scope.module_sp);
  const ImageTarget &target = code->GetImage().GetTarget();
  const DeviceFunction *function =
      code->GetImage().FindFunctionAt(file_address);
  if (!function || target.stand_in || target.chip != "Ascend910B")
    return location;

  Examiner examiner(variable, scope,
                    ObjectFileAscend::GetFlow(*scope.module_sp, *function),
                    file_address);
  for (const PieceSource &source : location->GetSources())
    location->readings.push_back(examiner.Examine(source));
  location->image_size = code->GetSize();
  return location;
}

bool IsPassing(Variable &variable, const Location &location) {
  return location.UsesWorkingRegister() ||
         (!HasOneLocation(variable) &&
          llvm::any_of(location.GetSources(),
                       [](const PieceSource &source) { return source.slot; }));
}

} // namespace ascend::plugin
