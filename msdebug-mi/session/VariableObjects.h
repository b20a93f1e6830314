// The expressions that a client watches, and those of their children that it
// has asked for. Nothing else is ever read, however large the value is.
#pragma once

#include "msdebug-mi/protocol/Request.h"
#include "msdebug-mi/session/Scope.h"

#include <map>

namespace ascend::mi {

struct VariableObject {
  /// `name`, `numchild`, `value`, `type` and `thread-id`, as far as they apply.
  Tuple Describe(PrintValues print);
  std::string GetText();
  /// An expression that gives the same value.
  std::string GetPath();
  uint32_t CountChildren();

  std::string name;
  /// Of a child: its name or its index.
  std::string expression;
  /// Invalid while out of scope.
  SBValue value;
  /// A letter for FormatBits, or 0 for the natural one.
  char format = 0;

  VariableObject *parent = nullptr;
  uint32_t index = 0;
  std::map<uint32_t, VariableObject *> children;
  /// The children that an update looks at.
  uint32_t first_updated = 0, end_of_updated = UINT32_MAX;

  /// Of a root. One that floats takes the current frame at each update.
  Scope scope;
  bool floats = false;
  bool is_bound_to_frame = false;

  /// What the client last heard.
  std::string told_type;
  std::optional<std::string> told_text;
  uint32_t told_children = 0;
};

class VariableObjects {
public:
  /// With the name "-", one is made up.
  Expected<VariableObject &> Create(std::string name,
                                    const std::string &expression,
                                    const Scope &scope, bool floats);
  Expected<VariableObject &> Find(const std::string &name);
  VariableObject &GetChild(VariableObject &parent, uint32_t index);
  /// Both return how many objects have gone.
  size_t Delete(VariableObject &object);
  size_t DeleteChildren(VariableObject &object);

  /// Evaluates an object and its children again, and adds what has changed.
  void Update(VariableObject &object, const Scope &current, PrintValues print,
              List &changes);
  void UpdateAll(const Scope &current, PrintValues print, List &changes);

private:
  void Compare(VariableObject &object, SBValue value, PrintValues print,
               List &changes);

  std::map<std::string, VariableObject> m_objects;
  unsigned m_names_made = 0;
};

} // namespace ascend::mi
