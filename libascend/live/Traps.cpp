#include "libascend/live/Traps.h"

#include "libascend/live/CodeSearch.h"

namespace ascend {

void Traps::AddCode(LoadedCode code) {
  std::scoped_lock lock(m_mutex);
  m_device.AddCode(code.base, code.code->GetSize());
  m_code[code.base] = code;
}

Error Traps::RemoveCode(uint64_t base) {
  std::scoped_lock lock(m_mutex);
  LoadedCode code = FindCode(base);
  std::erase_if(m_sites, [&](auto &site) { return code.Contains(site.first); });
  m_guards.clear();
  m_code.erase(base);
  return m_device.RemoveCode(base);
}

Error Traps::RemoveStrays(uint64_t base) {
  Expected<std::vector<CodeSection>> sections =
      FindCode(base).code->GetImage().GetCode();
  if (!sections)
    return sections.takeError();
  for (const CodeSection &section : *sections)
    if (Error error =
            m_device.RemoveStrayTraps(base + section.address, section.bytes))
      return error;
  return Error::success();
}

LoadedCode Traps::FindCode(uint64_t address) const {
  std::scoped_lock lock(m_mutex);
  auto after = m_code.upper_bound(address);
  if (after == m_code.begin() || !std::prev(after)->second.Contains(address))
    return {};
  return std::prev(after)->second;
}

std::optional<Instruction> Traps::Decode(uint64_t address) const {
  LoadedCode loaded = FindCode(address);
  std::optional<Instruction> instruction =
      loaded.code ? loaded.code->Decode(address - loaded.base) : std::nullopt;
  if (instruction) {
    instruction->address = address;
    if (instruction->target)
      *instruction->target += loaded.base;
  }
  return instruction;
}

Error Traps::Set(uint64_t address, bool Site::*flag, bool value) {
  std::scoped_lock lock(m_mutex);
  auto found = m_sites.find(address);
  Site before = found == m_sites.end() ? Site() : found->second, after = before;
  after.*flag = value;

  if (after.IsArmed() != before.IsArmed()) {
    std::optional<Instruction> instruction = Decode(address);
    if (!instruction || address % 4)
      return Fail("{0:x} is not an instruction of a loaded kernel", address);
    bool is_scalar = instruction->position == Position::Scalar;
    if (after.IsArmed()) {
      if (Error error = is_scalar ? m_device.InsertTrap(address)
                                  : m_device.InsertHardwareBreakpoint(address))
        return error;
    } else if (!is_scalar) {
      m_device.RemoveHardwareBreakpoint(address);
    } else if (Error error = m_device.RemoveTrap(address)) {
      return error;
    }
  }
  if (after.IsWanted() || after.lifted)
    m_sites[address] = after;
  else
    m_sites.erase(address);
  return after.by_user != before.by_user ? UpdateGates(address)
                                         : Error::success();
}

/// The device takes hardware breakpoints only while a task is halted. So as
/// long as an image has any, its vector cores halt for a moment as each block
/// begins.
Error Traps::UpdateGates(uint64_t address) {
  LoadedCode loaded = FindCode(address);
  if (!loaded.code || Decode(address)->position == Position::Scalar)
    return Error::success();
  bool are_needed = llvm::any_of(GetHardwareBreakpoints(), [&](uint64_t other) {
    return loaded.Contains(other) && Has(other, Owner::User);
  });
  for (const Kernel &kernel : loaded.code->GetImage().GetKernels())
    if (const KernelEntry *entry = kernel.GetEntry(CoreType::AIV))
      if (Error error =
              Set(loaded.base + entry->address, &Site::as_gate, are_needed))
        return error;
  return Error::success();
}

std::vector<uint64_t> Traps::GetHardwareBreakpoints() const {
  std::scoped_lock lock(m_mutex);
  std::vector<uint64_t> addresses;
  for (uint64_t address : llvm::make_first_range(m_sites))
    if (auto word = Decode(address); word && word->position != Position::Scalar)
      addresses.push_back(address);
  return addresses;
}

Error Traps::Insert(uint64_t address, Owner owner) {
  return Set(address, owner == Owner::User ? &Site::by_user : &Site::by_step,
             true);
}

Error Traps::Remove(uint64_t address, Owner owner) {
  return Set(address, owner == Owner::User ? &Site::by_user : &Site::by_step,
             false);
}

std::vector<uint64_t> Traps::GetGuards(uint64_t address) {
  std::scoped_lock lock(m_mutex);
  if (!Has(address, Owner::User))
    return {};
  auto [entry, is_new] = m_guards.try_emplace(address);
  if (is_new)
    entry->second = FindWaysTo(FindCode(address), address);
  return entry->second;
}

Error Traps::Lift(uint64_t address) {
  return Set(address, &Site::lifted, true);
}

Error Traps::Restore(uint64_t address) {
  return Set(address, &Site::lifted, false);
}

bool Traps::Has(uint64_t address) const {
  std::scoped_lock lock(m_mutex);
  auto found = m_sites.find(address);
  return found != m_sites.end() && found->second.IsWanted();
}

bool Traps::Has(uint64_t address, Owner owner) const {
  std::scoped_lock lock(m_mutex);
  auto found = m_sites.find(address);
  return found != m_sites.end() &&
         (owner == Owner::User ? found->second.by_user : found->second.by_step);
}

} // namespace ascend
