// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The bound stands in the kernel environment, and in attributes for OpenMPOpt and the back end.
#include "link/block_bound.h"

#include "ompwave/grid_values.h"
#include "support/grid_share.h"

#include <llvm/ADT/StringExtras.h>

namespace ompwave {

// OpenMPOpt puts this in place of the block's size, as in a critical section's loop over the
// threads.
constexpr StringLiteral FOLDED_BOUND = "omp_target_thread_limit";

void leave_bounds_open(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (const Kernel &kernel : kernels_of(module))
    kernel.function->removeFnAttr(FOLDED_BOUND);
}

// The largest constant of a num_threads clause, 0 for none. Empty if there is no region.
static std::optional<uint32_t> most_threads_asked(const Globals &reached) {
  std::optional<uint32_t> most;
  for (Function *function : functions_in(reached))
    for (Instruction &each : instructions(*function)) {
      bool is_flat = callee_name(each) == "__ompwave_flat_team_size";
      if ((!is_flat && !is_fork(each)) || is_runtime_function(*function))
        continue;
      auto *threads = dyn_cast<ConstantInt>(each.getOperand(is_flat ? 1 : FORK_THREADS));
      int64_t asked = threads ? threads->getSExtValue() : 0;
      most = std::clamp<int64_t>(asked, most.value_or(0), MAX_THREADS_PER_TEAM);
    }
  return most;
}

// A larger bound would cap the kernel's registers, and nvlink refuses a callee that has more. With
// none, the driver says how large a block its registers allow.
static void drop_nvptx_bound(Function &kernel) {
  kernel.removeFnAttr("nvvm.maxntid");
  NamedMDNode *list = kernel.getParent()->getNamedMetadata(ANNOTATIONS);
  if (!list)
    return;
  const SmallVector<MDNode *> all(list->operands());
  list->clearOperands();
  for (MDNode *each : all)
    if (mdconst::dyn_extract_or_null<Function>(each->getOperand(0)) != &kernel ||
        !each->getOperand(1).equalsStr("maxntidx"))
      list->addOperand(each);
}

static void set_bound(const Kernel &kernel, const Globals &reached, uint32_t lanes) {
  Function &entry = *kernel.function;
  kernel.set(Setting::MAX_THREADS, lanes);
  // The compiler has passed the old bound on to the callees.
  for (Function *function : functions_in(reached))
    for (StringRef name : {"amdgpu-flat-work-group-size", "amdgpu-waves-per-eu"})
      function->removeFnAttr(name);
  if (entry.getCallingConv() == CallingConv::AMDGPU_KERNEL)
    entry.addFnAttr("amdgpu-flat-work-group-size", "1," + utostr(lanes));
  else
    drop_nvptx_bound(entry);
}

// A reduction has room in LDS for the waves of the largest block that there is.
static void fit_room_for_waves(const Globals &reached, uint64_t waves) {
  for (GlobalValue *global : reached)
    if (global->getName().starts_with(ROOM_FOR_WAVES)) {
      auto *type = cast<StructType>(global->getValueType());
      GlobalVariable *room = lds_variable(
          *global->getParent(),
          StructType::get(type->getElementType(0),
                          ArrayType::get(type->getElementType(1)->getArrayElementType(), waves)));
      global->replaceAllUsesWith(room);
    }
}

void raise_bound(const Kernel &kernel, const Globals &reached, kernel_needs &needs) {
  const std::optional<uint32_t> asked = most_threads_asked(reached);
  const int64_t bound = kernel.get(Setting::MAX_THREADS);
  const bool has_workers = (kernel.get(Setting::EXEC_MODE) & EXEC_MODE_SPMD) == 0;
  if (!asked || bound <= 0 || kernel.function->hasFnAttribute(FOLDED_BOUND))
    return;
  const int64_t wave = wave_size_of(*kernel.function);
  const int64_t threads = std::max<int64_t>(bound, *asked);
  const bool has_wave_each = (needs.flags & KERNEL_WAITS) != 0 && threads > 1 &&
                             kernel.function->getCallingConv() == CallingConv::AMDGPU_KERNEL;
  int64_t lanes = std::min<int64_t>(threads * (has_wave_each ? wave : 1) + (has_workers ? wave : 0),
                                    MAX_THREADS_PER_TEAM);
  needs.most_threads = *asked;
  if (lanes > bound)
    needs.default_block = bound;
  else if (has_named(reached, GROUP_LANES)) // clang's default for NVIDIA is less than the host's
    lanes = std::max<int64_t>(lanes, DEFAULT_TEAM_SIZE);
  if (lanes > bound)
    set_bound(kernel, reached, lanes);
  fit_room_for_waves(reached, divideCeil(lanes, wave));
  kernel.function->addFnAttr(FOLDED_BOUND, itostr(std::max(lanes, bound)));
}

} // namespace ompwave
