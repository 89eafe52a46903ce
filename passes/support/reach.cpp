// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The graph of references, read as far as it is asked about.
#include "support/reach.h"

namespace ompwave {

const References::Direct &References::direct(GlobalValue &global) {
  auto [entry, is_new] = known.try_emplace(&global);
  Direct &found = entry->second;
  if (!is_new)
    return found;
  SetVector<Constant *> constants;
  auto note_operands = [&](User &user) {
    for (Value *operand : user.operands())
      if (isa_and_present<Constant>(operand) && !isa<ConstantData>(operand))
        constants.insert(cast<Constant>(operand));
  };
  note_operands(global);
  if (auto *function = dyn_cast<Function>(&global))
    for (Instruction &each : instructions(*function)) {
      note_operands(each);
      found.calls_pointer |= isa<CallBase>(each) && cast<CallBase>(each).isIndirectCall() &&
                             !is_runtime_function(*function);
    }
  for (size_t i = 0; i < constants.size(); i++)
    if (auto *target = dyn_cast<GlobalValue>(constants[i]))
      found.targets.push_back(target);
    else
      note_operands(*constants[i]);
  return found;
}

Globals References::closure(ArrayRef<GlobalValue *> starts, const Globals &left_out) {
  Globals reached(starts.begin(), starts.end());
  for (size_t i = 0; i < reached.size(); i++)
    for (GlobalValue *target : direct(*reached[i]).targets)
      if (!left_out.contains(target))
        reached.insert(target);
  return reached;
}

bool References::calls_pointers(const Globals &globals) {
  return any_of(globals, [&](GlobalValue *global) { return direct(*global).calls_pointer; });
}

bool is_behind_pointer(const GlobalValue &global) {
  const auto *function = dyn_cast<Function>(&global);
  if (!function || is_construct_part(*function) || function->hasFnAttribute("kernel"))
    return false;
  if (is_runtime_function(*function) && !function->getName().starts_with("omp_"))
    return false;
  return function->hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true, false,
                                   /*IgnoreCastedDirectCall=*/true);
}

bool has_named(const Globals &globals, StringRef prefix) {
  return any_of(globals,
                [&](const GlobalValue *global) { return global->getName().starts_with(prefix); });
}

} // namespace ompwave
