#include "libascend/unwind/Location.h"

#include "libascend/chip/Names.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/DebugInfo/DWARF/LowLevel/DWARFExpression.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm::dwarf;

namespace ascend {
namespace {

struct Operation {
  uint8_t code;
  uint64_t first = 0, second = 0;
};
using Operations = llvm::ArrayRef<Operation>;

/// Decodes an expression, writing each family of short forms as its long one.
Expected<llvm::SmallVector<Operation, 8>>
Decode(llvm::ArrayRef<uint8_t> bytes) {
  llvm::SmallVector<Operation, 8> result;
  llvm::DataExtractor data(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t end = 0;
  for (const auto &raw : llvm::DWARFExpression(data, 8, DWARF32)) {
    // LLVM does not check the length of a block.
    uint64_t start = std::exchange(end, raw.getEndOffset());
    if (raw.isError() || end <= start || end > bytes.size())
      return Fail("the location in the debug information is damaged");
    llvm::ArrayRef<uint64_t> operands = raw.getRawOperands();
    Operation op{raw.getCode(), operands.empty() ? 0 : operands[0],
                 operands.size() > 1 ? operands[1] : 0};
    uint64_t code = op.code;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
      op = {DW_OP_constu, code - DW_OP_lit0};
    else if (code >= DW_OP_const1u && code <= DW_OP_consts)
      op.code = DW_OP_constu;
    else if (code >= DW_OP_reg0 && code <= DW_OP_reg31)
      op = {DW_OP_regx, code - DW_OP_reg0};
    else if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
      op = {DW_OP_bregx, code - DW_OP_breg0, op.first};
    else if (code == DW_OP_deref)
      op = {DW_OP_deref_size, 8};
    else if (code == DW_OP_implicit_value && op.first <= 8) {
      uint64_t value = 0;
      std::memcpy(&value, bytes.data() + end - op.first, op.first);
      result.push_back({DW_OP_constu, value});
      op = {DW_OP_stack_value};
    }
    result.push_back(op);
  }
  return result;
}

std::optional<uint64_t> Combine(uint8_t code, uint64_t left, uint64_t right) {
  int64_t signed_left = left, signed_right = right;
  switch (code) {
  case DW_OP_plus:
    return left + right;
  case DW_OP_minus:
    return left - right;
  case DW_OP_mul:
    return left * right;
  case DW_OP_div:
    if (right == 0)
      return std::nullopt;
    return signed_right == -1 ? -left : signed_left / signed_right;
  case DW_OP_mod:
    return right == 0 ? std::nullopt : std::optional(left % right);
  case DW_OP_and:
    return left & right;
  case DW_OP_or:
    return left | right;
  case DW_OP_xor:
    return left ^ right;
  case DW_OP_shl:
    return right < 64 ? left << right : 0;
  case DW_OP_shr:
    return right < 64 ? left >> right : 0;
  case DW_OP_shra:
    return signed_left >> std::min<uint64_t>(right, 63);
  case DW_OP_eq:
    return left == right;
  case DW_OP_ne:
    return left != right;
  case DW_OP_lt:
    return signed_left < signed_right;
  case DW_OP_le:
    return signed_left <= signed_right;
  case DW_OP_gt:
    return signed_left > signed_right;
  case DW_OP_ge:
    return signed_left >= signed_right;
  default:
    return std::nullopt;
  }
}

class Machine {
public:
  Machine(const Location &location, const Frame *frame)
      : m_location(location), m_frame(frame) {}

  Expected<uint64_t> Run(Operations operations) {
    for (const Operation &op : operations) {
      auto code = static_cast<LocationAtom>(op.code);
      // LLVM's table counts one operand for DW_OP_over.
      size_t operands =
          code == DW_OP_over ? 2 : OperationArity(code).value_or(0);
      if (m_stack.size() < operands)
        return Unsupported(op);
      Expected<uint64_t> result = Execute(op);
      if (!result)
        return result.takeError();
      m_stack.push_back(*result);
    }
    return Pop();
  }

private:
  uint64_t Pop() { return m_stack.empty() ? 0 : m_stack.pop_back_val(); }

  static Error Unsupported(const Operation &op) {
    return Fail("unavailable: cannot evaluate {0} here",
                OperationEncodingString(op.code));
  }

  /// Pops its operands, and returns what is to be pushed.
  Expected<uint64_t> Execute(const Operation &op) {
    switch (op.code) {
    case DW_OP_constu:
    case DW_OP_addr:
      return op.first;
    case DW_OP_addrx:
      return m_location.get_address(op.first);
    case DW_OP_plus_uconst:
      return Pop() + op.first;
    case DW_OP_neg:
      return -Pop();
    case DW_OP_not:
      return ~Pop();
    case DW_OP_dup:
      return m_stack.back();
    case DW_OP_over:
      return m_stack.end()[-2];
    case DW_OP_swap:
      std::swap(m_stack.back(), m_stack.end()[-2]);
      return Pop();
    case DW_OP_convert:
      return Convert(Pop(), op.first);
    case DW_OP_regx:
    case DW_OP_bregx:
    case DW_OP_fbreg:
    case DW_OP_deref_size:
    case DW_OP_call_frame_cfa:
      if (!m_frame)
        return Fail("unavailable: the variable needs a stopped core");
      return ReadFrame(op);
    default:
      uint64_t right = Pop(), left = Pop();
      if (std::optional<uint64_t> result = Combine(op.code, left, right))
        return *result;
      return Unsupported(op);
    }
  }

  Expected<uint64_t> ReadFrame(const Operation &op) {
    if (op.code == DW_OP_deref_size)
      return m_frame->ReadInteger(Pop(), op.first);
    if (op.code == DW_OP_call_frame_cfa)
      return m_frame->cfa ? Expected<uint64_t>(m_frame->cfa) : Unsupported(op);
    bool from_base = op.code == DW_OP_fbreg;
    Expected<uint64_t> base =
        from_base ? GetFrameBase() : m_frame->ReadDwarfRegister(op.first);
    if (base)
      *base += from_base ? op.first : op.second;
    return base;
  }

  Expected<uint64_t> GetFrameBase() {
    auto operations = Decode(m_location.frame_base);
    if (!operations)
      return operations.takeError();
    if (operations->empty())
      return Fail("unavailable: the function has no frame base");
    Location base = m_location;
    base.frame_base = {};
    return Machine(base, m_frame).Run(*operations);
  }

  Expected<uint64_t> Convert(uint64_t value, uint64_t type_offset) {
    if (type_offset == 0)
      return value;
    Expected<IntegerType> type = m_location.get_type(type_offset);
    if (!type)
      return type.takeError();
    unsigned bits = std::clamp<uint64_t>(type->bits, 1, 64);
    return type->is_signed ? llvm::SignExtend64(value, bits)
                           : value & llvm::maskTrailingOnes<uint64_t>(bits);
  }

  const Location &m_location;
  const Frame *m_frame;
  llvm::SmallVector<uint64_t, 4> m_stack;
};

/// Takes out every tag, and returns the memory that the last one names.
std::optional<MemorySpace> RemoveTags(llvm::SmallVectorImpl<Operation> &ops) {
  std::optional<MemorySpace> space;
  for (size_t at = 0; at + 2 < ops.size();) {
    if (ops[at].code == DW_OP_constu && ops[at + 1].code == DW_OP_swap &&
        ops[at + 2].code == DW_OP_xderef) {
      space =
          GetSpaceOfAddressClass(ops[at].first).value_or(MemorySpace::Stack);
      ops.erase(&ops[at], &ops[at] + 3);
    } else {
      ++at;
    }
  }
  return space;
}

/// The operations for some bytes of a variable.
struct Part {
  llvm::SmallVector<Operation, 8> ops;
  uint64_t offset, size;
  std::optional<MemorySpace> tag;
  /// DW_OP_stack_value, which is taken off `ops`.
  bool is_value = false;
};

Expected<llvm::SmallVector<Part, 1>> Split(const Location &location) {
  auto decoded = Decode(location.expression);
  if (!decoded)
    return decoded.takeError();
  llvm::SmallVector<Part, 1> parts;
  uint64_t offset = 0;
  for (Operations rest = *decoded; !rest.empty();) {
    Operations ops = rest.take_until(
        [](const Operation &op) { return op.code == DW_OP_piece; });
    Part part{{ops.begin(), ops.end()}, offset, location.size - offset};
    rest = rest.drop_front(ops.size());
    if (!rest.empty())
      part.size = std::min(part.size, rest.consume_front().first);
    part.tag = RemoveTags(part.ops);
    part.is_value =
        !part.ops.empty() && part.ops.back().code == DW_OP_stack_value;
    part.ops.pop_back_n(part.is_value);
    offset += part.size;
    parts.push_back(std::move(part));
  }
  return parts;
}

/// The vendor's plain pointers lead to the stack or to the image's constants.
bool HoldsPointer(const Location &location, const Frame &frame, uint64_t slot,
                  bool may_be_null) {
  constexpr uint64_t kLargestStack = 0x8000;
  auto held = llvm::expectedToOptional(frame.ReadInteger(slot, sizeof(slot)));
  return !held || (may_be_null && !*held) ||
         llvm::AbsoluteDifference(*held, slot) < kLargestStack ||
         llvm::AbsoluteDifference(*held, frame.pc) < location.image_size;
}

Expected<Piece> EvaluatePiece(const Location &location, const Frame *frame,
                              const Part &part, Reading reading) {
  if (reading == Reading::Stale)
    return Fail("unavailable: its place may hold another value here");
  auto [ops, _, size, tag, is_value] = part;
  if (ops.empty())
    return Piece{Piece::Kind::Missing, size};

  const Operation &first = ops.front();
  // A variable in UB has its offset there, wherever the image is loaded.
  bool is_global = (first.code == DW_OP_addr || first.code == DW_OP_addrx) &&
                   tag != MemorySpace::UB;
  // An object that is wider than the register can only be what it points to.
  bool means_register = tag && first.code == DW_OP_bregx && !first.second &&
                        GetGeneralRegister(first.first) != kStackPointer &&
                        size <= sizeof(uint64_t);
  is_value |= ops.size() == 1 && (means_register || first.code == DW_OP_regx);
  // A link-time address is not the value that the running kernel has.
  if (is_value && (is_global || size > sizeof(uint64_t)))
    return Piece{Piece::Kind::Missing, size};

  Expected<uint64_t> value = Machine(location, frame).Run(ops);
  if (!value)
    return value.takeError();
  if (reading != Reading::AsWritten)
    is_value = reading == Reading::Address ||
               !HoldsPointer(location, *frame, *value,
                             reading == Reading::AddressUnlessPointerOrNull);
  Piece::Kind kind = is_value    ? Piece::Kind::Value
                     : is_global ? Piece::Kind::Global
                                 : Piece::Kind::Memory;
  return Piece{kind, size, *value, tag.value_or(MemorySpace::Stack)};
}

} // namespace

Expected<llvm::SmallVector<Piece, 1>>
Location::Evaluate(const Frame *frame) const {
  auto parts = Split(*this);
  if (!parts)
    return parts.takeError();

  llvm::SmallVector<Piece, 1> pieces;
  uint64_t left = size;
  for (auto [index, part] : llvm::enumerate(*parts)) {
    Expected<Piece> piece = EvaluatePiece(
        *this, frame, part,
        index < readings.size() ? readings[index] : Reading::AsWritten);
    if (!piece && part.size == size)
      return piece.takeError();
    // One lost register must not hide the other members.
    pieces.push_back(llvm::expectedToOptional(std::move(piece))
                         .value_or(Piece{Piece::Kind::Missing, part.size}));
    left -= part.size;
  }
  if (left || pieces.empty())
    pieces.push_back({Piece::Kind::Missing, left});
  return pieces;
}

llvm::SmallVector<PieceSource, 1> Location::GetSources() const {
  llvm::SmallVector<PieceSource, 1> sources;
  auto parts = llvm::expectedToOptional(Split(*this));
  for (const Part &part : parts ? *parts : llvm::ArrayRef<Part>()) {
    PieceSource &source =
        sources.emplace_back(PieceSource{part.offset, part.size});
    for (auto [index, op] : llvm::enumerate(part.ops)) {
      // The vendor's frame base is always the stack pointer.
      std::optional<unsigned> number = op.code == DW_OP_fbreg ? kStackPointer
                                       : op.code == DW_OP_bregx
                                           ? GetGeneralRegister(op.first)
                                           : std::nullopt;
      if (number != kStackPointer) {
        source.registers |= number ? 1u << *number : 0;
        continue;
      }
      source.is_in_slot = part.ops.size() == 1 && !part.is_value;
      if (source.is_in_slot || (index + 1 < part.ops.size() &&
                                part.ops[index + 1].code == DW_OP_deref_size))
        source.slot = op.code == DW_OP_fbreg ? op.first : op.second;
    }
  }
  return sources;
}

bool Location::UsesWorkingRegister() const {
  auto operations = llvm::expectedToOptional(Decode(expression));
  return operations && llvm::any_of(*operations, [](const Operation &op) {
           return (op.code == DW_OP_regx || op.code == DW_OP_bregx) &&
                  GetGeneralRegister(op.first) != kStackPointer;
         });
}

} // namespace ascend
