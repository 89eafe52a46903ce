// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For `teams loop` on a line of its own, clang starts all threads of each team and emits the loop
// of `distribute parallel for`, but with the body in place of the region. So every thread runs the
// first iteration of each of its team's chunks, and nobody runs the others.
//
//   distribute_init(&first, &stride, ...);         first = this thread, or this team;
//                                            =>    stride = all threads, or all teams;
//   for (i = first; i < n; i += stride)            for (i = first; i < n; i += stride)
//     body(i);                                       body(i);
//
// A body that may need a team, to open a region, makes the kernel generic. The iterations then go
// to the teams' main threads, as with `target teams loop`.
#include "repair/address_flow.h"
#include "repair/callees.h"
#include "repair/repairs.h"
#include "support/grid_share.h"
#include "support/remarks.h"

namespace ompwave {

using namespace PatternMatch;

static bool adds_one(Instruction &store) {
  return isa<StoreInst>(store) &&
         match(store.getOperand(0), m_Add(m_Load(m_Specific(store.getOperand(1))), m_One()));
}

// The additions that move the bounds on to the next chunk, if the same block adds 1 to the index,
// as it would in a loop over one chunk.
static SmallVector<Instruction *> faulty_steps(CallInst &init) {
  SmallVector<Instruction *> steps;
  Value *stride = init.getArgOperand(INIT_STRIDE);
  for (Value *bound : {init.getArgOperand(INIT_LOWER), init.getArgOperand(INIT_UPPER)})
    for (User *user : bound->users())
      if (match(user, m_Store(m_Add(m_Load(m_Specific(bound)), m_Load(m_Specific(stride))),
                              m_Specific(bound))) &&
          any_of(*cast<Instruction>(user)->getParent(), adds_one))
        steps.push_back(cast<Instruction>(user->getOperand(0)));
  return steps;
}

static bool may_need_team(const Instruction &instruction) {
  static const StringRef harmless[] = {"__kmpc_target_",
                                       "__kmpc_distribute_static_",
                                       "__kmpc_global_thread_num",
                                       "__kmpc_get_hardware_num_threads_in_block",
                                       "__kmpc_nvptx_teams_reduce",
                                       "__kmpc_reduction_get_fixed_buffer",
                                       "__kmpc_alloc_shared",
                                       "__kmpc_free_shared"};
  const StringRef name = callee_name(instruction);
  return is_unknown_call(instruction) ||
         (is_runtime_call(instruction) &&
          none_of(harmless, [&](StringRef prefix) { return name.starts_with(prefix); }));
}

// Threads would each have their own copy of such a variable.
static bool is_updated_atomically(Instruction *variable) {
  return any_of(follow_address(*variable).writes, [](Instruction *one) { return one->isAtomic(); });
}

static bool suits_all_threads(const Kernel &kernel) {
  return !reaches_programs_lds(*kernel.function) &&
         none_of(functions_under(*kernel.function),
                 [](Function *callee) { return any_of(instructions(*callee), may_need_team); }) &&
         none_of(sequential_functions(kernel), [](Function *function) {
           return any_of(variables_of(*function), is_updated_atomically);
         });
}

// What a worker calls: it fetches the region's captures, and passes them to its body.
static Function *wrapper_for(Function &body) {
  IRBuilder<> builder(body.getContext());
  Type *pointer = builder.getPtrTy();
  auto *type =
      FunctionType::get(builder.getVoidTy(), {builder.getInt16Ty(), builder.getInt32Ty()}, false);
  Function *wrapper = Function::Create(type, GlobalValue::InternalLinkage,
                                       body.getName() + "_wrapper", body.getParent());
  wrapper->addFnAttrs(AttrBuilder(body.getContext(), body.getAttributes().getFnAttrs()));
  wrapper->addParamAttr(0, Attribute::ZExt);
  builder.SetInsertPoint(BasicBlock::Create(body.getContext(), "", wrapper));
  builder.SetInsertPoint(builder.CreateRetVoid());

  SmallVector<Value *> arguments = {stack_variable(*wrapper, builder.getInt32Ty(), "thread"),
                                    stack_variable(*wrapper, builder.getInt32Ty(), "zero")};
  builder.CreateStore(wrapper->getArg(1), arguments[0]);
  builder.CreateStore(builder.getInt32(0), arguments[1]);
  Value *list = stack_variable(*wrapper, pointer, "captures");
  call_library(builder, "__kmpc_get_shared_variables", builder.getVoidTy(), {list});
  Value *captures = builder.CreateLoad(pointer, list);
  for (auto [index, parameter] : enumerate(drop_begin(body.args(), arguments.size())))
    arguments.push_back(builder.CreateLoad(parameter.getType(),
                                           builder.CreateConstGEP1_64(pointer, captures, index)));
  builder.CreateCall(&body, arguments);
  return wrapper;
}

static void make_generic(const Kernel &kernel, Function &loop) {
  kernel.set(Setting::EXEC_MODE, EXEC_MODE_GENERIC);
  kernel.set(Setting::USE_GENERIC_STATE_MACHINE, 1);
  for (CallInst *fork : forks_in(loop))
    fork->setArgOperand(FORK_WRAPPER, wrapper_for(*entered_by(*fork)));
}

static void share_out(CallInst &init, ArrayRef<Instruction *> steps, bool by_thread) {
  Function &function = *init.getFunction();
  IRBuilder<> builder(&init);
  auto *type = cast<IntegerType>(steps[0]->getType());
  const bool is_signed = !callee_name(init).ends_with("u");
  Value *first = nullptr;
  Value *stride = nullptr;
  if (by_thread) {
    const GridShare share(builder, whole_team_size(builder),
                          builder.CreateLoad(type, init.getArgOperand(INIT_UPPER)));
    first = share.first;
    stride = share.stride;
  } else {
    first = builder.CreateZExt(call_library(builder, "omp_get_team_num", builder.getInt32Ty(), {}),
                               type);
    stride = builder.CreateZExt(
        call_library(builder, "omp_get_num_teams", builder.getInt32Ty(), {}), type);
  }
  // No index is negative, and none is the largest of its type.
  auto at_most_largest = [&](Value *value) {
    return builder.CreateBinaryIntrinsic(
        Intrinsic::umin, value, ConstantInt::get(type, type->getBitMask() >> (is_signed ? 1 : 0)));
  };
  builder.CreateStore(at_most_largest(first), init.getArgOperand(INIT_LOWER));
  builder.CreateStore(at_most_largest(stride), init.getArgOperand(INIT_STRIDE));
  // Only the loop's own variables can be lastprivate, and anyone can compute their last values.
  builder.CreateStore(builder.CreateZExt(builder.CreateIsNull(first), builder.getInt32Ty()),
                      init.getArgOperand(INIT_IS_LAST));

  for (Instruction *step : steps) {
    builder.SetInsertPoint(step);
    step->replaceAllUsesWith(
        builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat,
                                      step->getOperand(0), step->getOperand(1)));
    step->eraseFromParent();
  }
  Value *chunk = nullptr; // the size of the block
  match(init.getArgOperand(INIT_CHUNK), m_ZExtOrSExtOrSelf(m_Value(chunk)));
  for (CallInst *call : calls_of(function, "__kmpc_distribute_static_"))
    call->eraseFromParent();
  if (auto *threads = dyn_cast<Instruction>(chunk)) {
    threads->replaceAllUsesWith(PoisonValue::get(threads->getType()));
    threads->eraseFromParent();
  }
}

void repair_teams_loops(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (const Kernel &kernel : kernels_of(module)) {
    for (Function *function : sequential_functions(kernel)) {
      const SmallVector<CallInst *> inits = calls_of(*function, DISTRIBUTE_INIT);
      if (inits.size() != 1 || kernel.get(Setting::EXEC_MODE) != EXEC_MODE_SPMD)
        continue;
      const SmallVector<Instruction *> steps = faulty_steps(*inits[0]);
      if (steps.empty())
        continue;
      const bool by_thread = suits_all_threads(kernel);
      remark(*inits[0], by_thread ? "shared out the iterations of `teams loop` among all threads"
                                  : "shared out the iterations of `teams loop` among the teams");
      if (!by_thread)
        make_generic(kernel, *function);
      else
        add_shape(*kernel.function, SHAPE_FLAT);
      share_out(*inits[0], steps, by_thread);
    }
  }
}

} // namespace ompwave
