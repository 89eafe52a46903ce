// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The optimiser removes the state of the device library that no code writes, and OpenMPOpt's time
// grows with the square of the code that uses that state. So each kernel gets a copy of the state
// and goes through OpenMPOpt alone: it pays for what it does, whatever else is in the program.
#include "link/link.h"

#include "link/kernel_module.h"
#include "link/lds_budget.h"
#include "link/needs.h"
#include "support/remarks.h"
#include "support/tables.h"
#include "support/tidy.h"

namespace ompwave {

// What the link would do up to its last run of OpenMPOpt. Each stage begins with such a run.
constexpr StringLiteral STAGES[] = {
    "openmp-opt-postlink,globaldce,inferattrs,"
    "ipsccp,called-value-propagation,cgscc(function-attrs),rpo-function-attrs,globalopt,"
    "function(mem2reg),deadargelim,function(instcombine<no-verify-fixpoint>),inliner-wrapper,"
    "globalopt",
    "openmp-opt-postlink,globaldce,cgscc(argpromotion),"
    "function(instcombine<no-verify-fixpoint>,jump-threading,sroa,gvn,dse,simplifycfg),"
    "cgscc(function-attrs)",
    "cgscc(openmp-opt-cgscc),globalopt,globaldce"};

// Beyond this many instructions of the program's own functions, copies would cost more than they
// save.
constexpr unsigned MOST_COPIED = 10000;

// OpenMPOpt replaces a pointer parameter by a global, yet goes on trusting that the function
// touches only its arguments, and then deletes calls to it.
static void widen_memory_effects(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    const MemoryEffects effects = function.getMemoryEffects();
    const MemoryEffects widened =
        effects | MemoryEffects(IRMemLocation::Other, effects.getModRef(IRMemLocation::ArgMem));
    if (widened != effects)
      function.setMemoryEffects(widened);
  }
}

static void optimise(Module &module, PassBuilder &builder) {
  for (StringRef stage : STAGES) {
    widen_memory_effects(module);
    const LdsBudget budget(module);
    ModulePassManager passes;
    cantFail(builder.parsePassPipeline(passes, stage));
    Managers managers(builder);
    guard_tables(module, managers.modules);
    passes.run(module, managers.modules);
    release_tables(module, managers.modules);
  }
}

static bool keeps_state(const Instruction &call) {
  return is_contained(ArrayRef<StringRef>{"__kmpc_target_init", "__kmpc_target_deinit",
                                          "__ompwave_begin_flat_region",
                                          "__ompwave_end_flat_region"},
                      callee_name(call));
}

// In an SPMD kernel that reads none of the block's state, removes the calls that write it.
static bool drop_unread_state(const Kernel &kernel, References &references) {
  SmallVector<Instruction *> calls;
  Globals writers;
  for (Instruction &each : instructions(*kernel.function))
    if (keeps_state(each)) {
      calls.push_back(&each);
      writers.insert(cast<CallInst>(each).getCalledFunction());
    }
  const Globals state = references.closure(writers.getArrayRef());
  if (kernel.get(Setting::EXEC_MODE) != EXEC_MODE_SPMD ||
      any_of(references.closure({kernel.function}, writers), [&](GlobalValue *global) {
        return global->getAddressSpace() == LDS_ADDRESS_SPACE && state.contains(global);
      }))
    return false;
  kernel.init->replaceAllUsesWith(Constant::getAllOnesValue(kernel.init->getType()));
  for (Instruction *call : calls)
    call->eraseFromParent();
  references.forget(*kernel.function);
  return true;
}

// The kernel's own variables, and the functions that lead to them.
static Globals leading_to_own_variables(const Globals &reached, References &references) {
  Globals found;
  for (GlobalValue *global : reached)
    if (is_kernels_own(*global))
      found.insert(global);
  for (size_t count = 0; count != found.size();) {
    count = found.size();
    for (Function *function : functions_in(reached))
      if (any_of(references.targets(*function),
                 [&](GlobalValue *target) { return found.contains(target); }))
        found.insert(function);
  }
  return found;
}

// Null if the kernel can have a module of its own.
static const char *obstacle(const Globals &reached, References &references) {
  if (references.calls_pointers(reached) ||
      any_of(reached, [](const GlobalValue *global) { return is_behind_pointer(*global); }))
    return "it uses pointers to functions";
  for (GlobalValue *global : reached)
    if (!isa<Function>(global) && any_of(references.targets(*global), [](GlobalValue *target) {
          return isa<Function>(target) || is_kernels_own(*target);
        }))
      return "a variable holds the address of a function or of a team's variable";
  return nullptr;
}

static unsigned shared_instructions(const Globals &globals) {
  unsigned count = 0;
  for (const Function *function : functions_in(globals))
    if (!is_runtime_function(*function) && !is_construct_part(*function))
      count += function->getInstructionCount();
  return count;
}

static std::optional<KernelModule> isolate(const Kernel &kernel, bool waits, PassBuilder &builder,
                                           References &references) {
  Globals reached = references.closure({kernel.function});
  const char *why = obstacle(reached, references);
  const bool is_stateless = !why && !waits && drop_unread_state(kernel, references);
  if (is_stateless)
    reached = references.closure({kernel.function});
  Globals copied = leading_to_own_variables(reached, references);
  if (!is_stateless)
    for (Function *function : functions_in(reached))
      copied.insert(function);
  if (!why && !is_stateless && shared_instructions(copied) > MOST_COPIED)
    why = "it calls too much code to copy";
  if (why) {
    remark_missed(*kernel.init, Twine("this kernel is optimised together with others: ") + why);
    return std::nullopt;
  }
  KernelModule own(kernel, reached, copied);
  if (waits)
    allow_waiting(*own.module);
  if (!is_stateless)
    optimise(*own.module, builder);
  return own;
}

// Optimises the kernels that stayed, and leaves alone what those that have left use.
static void optimise_rest(Module &program, ArrayRef<KernelModule> away, PassBuilder &builder) {
  auto *pointer = PointerType::getUnqual(program.getContext());
  SetVector<Constant *> used;
  for (const KernelModule &each : away)
    for (GlobalObject &object : each.module->global_objects())
      if (GlobalValue *original = program.getNamedValue(object.getName());
          original && object.isDeclarationForLinker() && !original->isDeclaration())
        used.insert(ConstantExpr::getPointerBitCastOrAddrSpaceCast(original, pointer));
  auto *type = ArrayType::get(pointer, used.size());
  auto *list = new GlobalVariable(program, type, false, GlobalValue::ExternalLinkage,
                                  ConstantArray::get(type, used.getArrayRef()), "ompwave.used");
  optimise(program, builder);
  list->eraseFromParent();
}

// The back end gives a kernel that calls through a pointer the LDS of every function whose address
// is taken. No two kernels run in one block, so such functions can share their variables again.
static void rejoin(Module &program, MutableArrayRef<KernelModule> away) {
  SmallVector<std::pair<std::string, GlobalVariable *>> in_lds;
  for (KernelModule &each : away)
    append_range(in_lds, each.rejoin());
  SmallVector<GlobalValue *> taken;
  for (Function &function : program)
    if (!function.hasFnAttribute("kernel") && function.hasAddressTaken())
      taken.push_back(&function);
  const Globals behind_pointers = References().closure(taken);
  DenseMap<std::pair<StringRef, Type *>, GlobalVariable *> first_copies;
  for (auto &[name, variable] : in_lds) {
    if (!behind_pointers.contains(variable))
      continue;
    auto [first, is_new] = first_copies.try_emplace({name, variable->getValueType()}, variable);
    if (is_new)
      continue;
    first->second->setAlignment(
        std::max(variable->getAlign().valueOrOne(), first->second->getAlign().valueOrOne()));
    variable->replaceAllUsesWith(first->second);
    variable->eraseFromParent();
  }
}

// It runs in a module that has the flag "openmp", and would make calls of the runtime inlinable.
static void switch_off_openmp_opt(Module &module) {
  NamedMDNode &flags = *module.getModuleFlagsMetadata();
  const SmallVector<MDNode *> all(flags.operands());
  flags.clearOperands();
  for (MDNode *flag : all)
    if (cast<MDString>(flag->getOperand(1))->getString() != "openmp")
      flags.addOperand(flag);
  for (Function &function : module)
    if (is_runtime_function(function) && function.getName().starts_with("__kmpc_"))
      function.removeFnAttr(Attribute::NoInline);
}

// A compile could not see whether a function of another file opens a region.
static void unshare_variables(Module &module) {
  References references;
  SmallVector<CallInst *> variables = calls_of(module, "__kmpc_alloc_shared");
  erase_if(variables, [&](CallInst *variable) {
    if (!variable->hasMetadata(MOVED_FOR_WORKERS))
      return true;
    const Globals reached = references.closure({variable->getFunction()});
    return references.calls_pointers(reached) || has_named(reached, "__kmpc_parallel_");
  });
  for (CallInst *variable : variables)
    move_to_stack(*variable, UINT64_MAX);
}

// A kernel's module gets copies of functions, and an alias would lead back to the original.
static void resolve_aliases(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases()))
    if (alias.hasLocalLinkage() && isa<Function>(alias.getAliasee())) {
      alias.replaceAllUsesWith(alias.getAliasee());
      alias.eraseFromParent();
    }
}

void prepare_kernels(Module &module, PassBuilder *builder) {
  resolve_aliases(module);
  unshare_variables(module);
  const Globals waiting = record_needs(module);
  References references;
  std::vector<KernelModule> away;
  bool any_stayed = false;
  bool any_waits = false; // of those that stayed
  for (const Kernel &kernel : kernels_of(module)) {
    const bool waits = waiting.contains(kernel.function);
    std::optional<KernelModule> own =
        builder ? isolate(kernel, waits, *builder, references) : std::nullopt;
    any_stayed |= !own;
    if (own)
      away.push_back(std::move(*own));
    else
      any_waits |= waits;
  }
  if (any_waits)
    allow_waiting(module);
  if (!builder)
    return;
  if (any_stayed)
    optimise_rest(module, away, *builder);
  rejoin(module, away);
  switch_off_openmp_opt(module);
}

} // namespace ompwave
