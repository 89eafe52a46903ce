// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel needs whatever it can reach. Through a pointer it can reach all that is behind any.
#include "link/needs.h"

#include "link/block_bound.h"
#include "link/spin_loops.h"
#include "ompwave/services_abi.h"

namespace ompwave {

static Globals reach_of(Function &kernel, References &references, const Globals &behind_pointers) {
  Globals reached = references.closure({&kernel});
  if (references.calls_pointers(reached))
    reached.set_union(behind_pointers);
  return reached;
}

static Globals all_behind_pointers(Module &module, References &references) {
  SmallVector<GlobalValue *> targets;
  for (Function &function : module)
    if (is_behind_pointer(function))
      targets.push_back(&function);
  return references.closure(targets);
}

static bool nests(const Globals &reached, References &references) {
  SmallVector<GlobalValue *> bodies;
  for (Function *function : functions_in(reached))
    for (CallInst *fork : forks_in(*function))
      if (auto *body = dyn_cast<Function>(fork->getArgOperand(FORK_BODY)->stripPointerCasts()))
        bodies.push_back(body);
  const Globals in_regions =
      has_named(reached, "__ompwave_begin_flat_region") ? reached : references.closure(bodies);
  return has_named(in_regions, "__kmpc_parallel_51") || has_named(in_regions, "__kmpc_parallel_60");
}

static void write_record(Function &kernel, const kernel_needs &needs) {
  const uint32_t words[] = {needs.flags, needs.default_block, needs.most_threads};
  add_record(kernel, KERNEL_NEEDS_SUFFIX, ConstantDataArray::get(kernel.getContext(), words));
}

Globals record_needs(Module &module) {
  std::optional<Spins> spins; // on NVIDIA GPUs, lanes can wait for each other
  if (Triple(module.getTargetTriple()).isAMDGCN())
    spins.emplace(module);
  References references;
  const Globals behind_pointers = all_behind_pointers(module, references);
  Globals waiting;
  for (const Kernel &kernel : kernels_of(module)) {
    const Globals reached = reach_of(*kernel.function, references, behind_pointers);
    kernel_needs needs = {};
    if (has_named(reached, WAITING_FUNCTION_SYMBOL) || (spins && spins->need_waves(reached))) {
      needs.flags |= KERNEL_WAITS;
      waiting.insert(kernel.function);
    }
    needs.flags |= nests(reached, references) ? KERNEL_NESTS : 0;
    needs.flags |= has_named(reached, "__kmpc_omp_task_alloc") ? KERNEL_HAS_TASKS : 0;
    raise_bound(kernel, reached, needs);
    write_record(*kernel.function, needs);
  }
  return waiting;
}

// The library's own build merges loads of the marker. A question that is missed here would get the
// opposite answer once the marker's one store is gone, and take a lane's number for its slot.
static bool comes_from(const Value *asked, const GlobalVariable *marker) {
  SmallSetVector<const Value *, 8> sources;
  sources.insert(asked);
  for (size_t i = 0; i < sources.size(); i++) {
    const auto *load = dyn_cast<LoadInst>(sources[i]);
    if (load && load->getPointerOperand()->stripPointerCasts() == marker)
      return true;
    if (isa<PHINode, SelectInst, FreezeInst>(sources[i]))
      for (const Value *operand : cast<User>(sources[i])->operands())
        sources.insert(operand);
  }
  return false;
}

void allow_waiting(Module &module) {
  const GlobalVariable *marker = module.getNamedGlobal(WAITING_MARKER_SYMBOL);
  for (CallInst *question : calls_of(module, "llvm.is.constant"))
    if (comes_from(question->getArgOperand(0), marker)) {
      question->replaceAllUsesWith(ConstantInt::getFalse(module.getContext()));
      question->eraseFromParent();
    }
}

static bool has_text(const Globals &globals, StringRef text) {
  return any_of(globals, [&](const GlobalValue *global) {
    const auto *variable = dyn_cast<GlobalVariable>(global);
    const auto *value = variable && variable->hasInitializer()
                            ? dyn_cast<ConstantDataArray>(variable->getInitializer())
                            : nullptr;
    return value && value->isCString() && value->getAsCString() == text;
  });
}

void record_services(Module &module, ModuleAnalysisManager & /*analyses*/) {
  References references;
  const Globals behind_pointers = all_behind_pointers(module, references);
  for (Function *kernel : kernel_functions(module)) {
    const GlobalVariable *record =
        module.getNamedGlobal((kernel->getName() + KERNEL_NEEDS_SUFFIX).str());
    if (!record)
      continue;
    auto word = [&](unsigned index) {
      return static_cast<uint32_t>(
          record->getInitializer()->getAggregateElement(index)->getUniqueInteger().getZExtValue());
    };
    kernel_needs needs = {word(0), word(1), word(2)};
    const Globals reached = reach_of(*kernel, references, behind_pointers);
    needs.flags |= has_text(reached, NEEDS_HEAP) ? KERNEL_ALLOCATES : 0;
    needs.flags |= has_text(reached, NEEDS_OUTPUT) ? KERNEL_PRINTS : 0;
    write_record(*kernel, needs);
  }
}

} // namespace ompwave
