#include "msdebug-mi/session/VariableObjects.h"

#include "msdebug-mi/session/Values.h"

#include "llvm/ADT/StringExtras.h"

namespace ascend::mi {

static bool IsIdentifier(StringRef text) {
  return !text.empty() && !llvm::isDigit(text[0]) &&
         llvm::all_of(text,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

static bool Shows(SBValue &value, PrintValues print) {
  return print == PrintValues::All ||
         (print == PrintValues::Simple && IsSimple(value));
}

/// The object that a reference stands for, whose children are the ones to show.
static SBValue Follow(SBValue value) {
  SBValue object =
      value.GetType().IsReferenceType() ? value.Dereference() : value;
  return object ? object : value;
}

static void Remember(VariableObject &object) {
  object.told_type = StringRef(object.value.GetDisplayTypeName());
  object.told_text = object.GetText();
  object.told_children = object.CountChildren();
}

Tuple VariableObject::Describe(PrintValues print) {
  Remember(*this);
  Tuple fields{{"name", name}};
  if (parent)
    fields.Add("exp", expression);
  fields.Add("numchild", told_children);
  if (Shows(value, print))
    fields.Add("value", *told_text);
  fields.Add("type", told_type);
  if (is_bound_to_frame)
    fields.Add("thread-id", scope.thread.GetIndexID());
  return fields;
}

std::string VariableObject::GetText() {
  // LLDB's own formats mistake the width or the sign of some integers.
  SBError status;
  uint64_t bits = 0;
  size_t size = value.GetByteSize();
  if (!format || !IsScalar(value) || size == 0 || size > sizeof(bits))
    return FormatBriefly(value);
  if (value.GetType().GetCanonicalType().GetTypeFlags() &
      (eTypeIsInteger | eTypeIsEnumeration))
    bits = value.GetValueAsSigned(status); // It may be a bit field.
  else
    value.GetData().ReadRawData(status, 0, &bits, size);
  return status.Fail() ? FormatBriefly(value) : FormatBits(bits, size, format);
}

/// A base class is a child that is named after its type.
static bool IsBase(VariableObject &object) {
  return object.parent &&
         StringRef(object.value.GetName()) == object.value.GetTypeName();
}

/// Whether it is a base's member whose name alone would mean another.
static bool IsHidden(VariableObject &member) {
  VariableObject *whole = member.parent;
  while (IsBase(*whole))
    whole = whole->parent;
  return whole != member.parent &&
         whole->value.GetChildMemberWithName(member.value.GetName())
                 .GetLoadAddress() != member.value.GetLoadAddress();
}

std::string VariableObject::GetPath() {
  if (!parent)
    return expression;
  std::string outer = parent->GetPath();
  if (!IsIdentifier(outer))
    outer = "(" + outer + ")";
  StringRef own = value.GetName();
  if (own.starts_with("["))
    return outer + own.str();
  bool is_pointer = parent->value.GetType().IsPointerType();
  // A pointer's target, a base class or an anonymous member.
  if (!IsIdentifier(own) || IsBase(*this))
    return is_pointer ? "*" + outer : outer;
  if (IsHidden(*this))
    return outer + "." + parent->value.GetTypeName() + "::" + own.str();
  return outer + (is_pointer ? "->" : ".") + own.str();
}

uint32_t VariableObject::CountChildren() {
  return value.GetError().Success() ? value.GetNumChildren() : 0;
}

Expected<VariableObject &>
VariableObjects::Create(std::string name, const std::string &expression,
                        const Scope &scope, bool floats) {
  if (name == "-") {
    do
      name = "var" + std::to_string(++m_names_made);
    while (m_objects.contains(name));
  }
  if (m_objects.contains(name))
    return Fail("a variable object named '{0}' exists already", name);
  Expected<SBValue> value = scope.Evaluate(expression);
  if (!value)
    return value.takeError();
  bool is_global =
      llvm::is_contained({eValueTypeVariableGlobal, eValueTypeVariableStatic},
                         value->GetValueType()) &&
      IsIdentifier(expression);
  return m_objects[name] = {.name = name,
                            .expression = expression,
                            .value = Follow(*value),
                            .scope = scope,
                            .floats = floats || !scope.frame,
                            .is_bound_to_frame =
                                scope.frame && !floats && !is_global};
}

Expected<VariableObject &> VariableObjects::Find(const std::string &name) {
  auto found = m_objects.find(name);
  if (found == m_objects.end())
    return Fail("Variable object not found");
  return found->second;
}

VariableObject &VariableObjects::GetChild(VariableObject &parent,
                                          uint32_t index) {
  VariableObject *&child = parent.children[index];
  SBValue value = parent.value.GetChildAtIndex(index);
  if (!child) {
    StringRef own = value.GetName();
    // Clients send names back unquoted, so they hold no blanks.
    std::string name = parent.name + "." +
                       (IsIdentifier(own) ? own.str() : std::to_string(index));
    while (m_objects.contains(name))
      name += "_";
    if (own.consume_front("["))
      own.consume_back("]");
    child = &(m_objects[name] = {
                  .name = name,
                  .expression = own.empty() ? "<anonymous>" : own.str(),
                  .format = parent.format,
                  .parent = &parent,
                  .index = index,
                  .scope = parent.scope,
                  .is_bound_to_frame = parent.is_bound_to_frame});
  }
  child->value = Follow(value);
  return *child;
}

size_t VariableObjects::DeleteChildren(VariableObject &object) {
  size_t count = 0;
  while (!object.children.empty())
    count += Delete(*object.children.begin()->second);
  return count;
}

size_t VariableObjects::Delete(VariableObject &object) {
  size_t count = DeleteChildren(object) + 1;
  if (object.parent)
    object.parent->children.erase(object.index);
  m_objects.erase(m_objects.find(object.name));
  return count;
}

static SBValue Reevaluate(VariableObject &object, const Scope &current) {
  if (object.parent)
    return Follow(
        Reevaluate(*object.parent, current).GetChildAtIndex(object.index));
  bool has_frame = !object.floats && object.scope.frame;
  if (!has_frame && object.is_bound_to_frame)
    return {};
  const Scope &scope = has_frame ? object.scope : current;
  return Follow(llvm::expectedToOptional(scope.Evaluate(object.expression))
                    .value_or(SBValue()));
}

void VariableObjects::Update(VariableObject &object, const Scope &current,
                             PrintValues print, List &changes) {
  Compare(object, Reevaluate(object, current), print, changes);
}

void VariableObjects::UpdateAll(const Scope &current, PrintValues print,
                                List &changes) {
  for (VariableObject &object : llvm::make_second_range(m_objects))
    if (!object.parent)
      Update(object, current, print, changes);
}

void VariableObjects::Compare(VariableObject &object, SBValue value,
                              PrintValues print, List &changes) {
  object.value = value;
  if (!value) {
    if (std::exchange(object.told_text, std::nullopt))
      changes.Add(Tuple{{"name", object.name},
                        {"in_scope", false},
                        {"type_changed", false},
                        {"has_more", 0}});
    return;
  }

  auto [type, text, count] =
      std::tuple(object.told_type, object.told_text, object.told_children);
  Remember(object);
  bool has_new_type = type != object.told_type;
  bool has_new_count = count != object.told_children;
  if (has_new_type || has_new_count || text != object.told_text) {
    Tuple change{{"name", object.name}};
    if (Shows(value, print))
      change.Add("value", *object.told_text);
    change.Add("in_scope", true).Add("type_changed", has_new_type);
    if (has_new_type)
      change.Add("new_type", object.told_type);
    if (has_new_type || has_new_count)
      change.Add("new_num_children", object.told_children);
    changes.Add(change.Add("has_more", 0));
  }

  if (has_new_type)
    DeleteChildren(object);
  for (auto [index, child] : object.children)
    if (index >= object.first_updated && index < object.end_of_updated)
      Compare(*child, Follow(value.GetChildAtIndex(index)), print, changes);
}

} // namespace ascend::mi
