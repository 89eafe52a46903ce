// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The order of the steps for flang's code, and the joining of its functions.
#include "fortran/flang.h"

#include "fortran/list_items.h"
#include "repair/callees.h"
#include "support/remarks.h"
#include "support/tidy.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace ompwave {

static bool is_flangs(const Module &module) {
  const NamedMDNode *makers = module.getNamedMetadata("llvm.ident");
  return makers && any_of(makers->operands(), [](const MDNode *maker) {
           return cast<MDString>(maker->getOperand(0))->getString().contains("flang version");
         });
}

bool is_outlined(const Function &function) {
  return function.hasLocalLinkage() && function.getName().contains("..omp_par");
}

bool is_descriptor_type(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  LLVMContext &context = type->getContext();
  Type *byte = Type::getInt8Ty(context);
  const Type *const header[] = {PointerType::getUnqual(context),
                                Type::getInt64Ty(context),
                                Type::getInt32Ty(context),
                                byte,
                                byte,
                                byte,
                                byte};
  return record && record->isLiteral() &&
         equal(record->elements().take_front(std::size(header)), header);
}

void stop_program(IRBuilder<> &builder, StringRef text) {
  CallInst *stop = call_library(builder, "_FortranAStopStatementText", builder.getVoidTy(),
                                {builder.CreateGlobalString(text), builder.getInt64(text.size()),
                                 builder.getTrue(), builder.getFalse()});
  for (const unsigned flag : {2, 3})
    stop->addParamAttr(flag, Attribute::ZExt);
}

// flang marks no function as convergent, exports them all from the image, and gives a kernel's
// bounds to its parts too.
static void set_attributes(Module &module) {
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    function.setConvergent();
    function.setDoesNotThrow();
    if (function.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
        function.getCallingConv() == CallingConv::PTX_Kernel) {
      function.addFnAttr("kernel");
      continue;
    }
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      function.setVisibility(GlobalValue::HiddenVisibility);
    for (StringRef name : {"kernel", "amdgpu-flat-work-group-size", "amdgpu-max-num-workgroups",
                           "nvvm.maxntid", "omp_target_thread_limit", "omp_target_num_teams"})
      function.removeFnAttr(name);
  }
}

// flang promises that no procedure keeps the address of a dummy argument, and that nothing else
// reaches one meanwhile. But a region hands it to other threads, whose stores a barrier brings in.
static void take_back_promises(Function &function) {
  const bool meets_threads = any_of(functions_under(function), [](Function *each) {
    return any_of(instructions(*each), [](const Instruction &instruction) {
      return is_fork(instruction) || may_synchronise(instruction);
    });
  });
  if (function.isIntrinsic() || (!function.isDeclaration() && !meets_threads))
    return;
  for (Argument &parameter : function.args()) {
    parameter.removeAttr(Attribute::NoAlias);
    parameter.removeAttr(Attribute::getAttrKindFromName("captures")); // LLVM 19 has no such kind
  }
}

// OpenMPOpt gives this call's line to its calls of regions. A region that is inlined at a call
// without one leaves the module invalid.
static void give_line_to_start(const Kernel &kernel) {
  if (DISubprogram *scope = kernel.function->getSubprogram(); scope && !kernel.init->getDebugLoc())
    kernel.init->setDebugLoc(DILocation::get(scope->getContext(), scope->getLine(), 0, scope));
}

// Elsewhere than in the entry block, a variable would make the stack grow at run time.
static void hoist_variables(Function &function) {
  BasicBlock &entry = function.getEntryBlock();
  for (Instruction &each : make_early_inc_range(instructions(function)))
    if (auto *variable = dyn_cast<AllocaInst>(&each);
        variable && isa<Constant>(variable->getArraySize()) && variable != &entry.front())
      variable->moveBefore(entry, entry.begin());
}

// Each construct is a function, which gets its variables in a record. Only the bodies of parallel
// regions need to stay so.
static void join_constructs(Module &module) {
  SetVector<Function *> holders;
  for (Function &part : make_early_inc_range(module)) {
    if (!is_outlined(part))
      continue;
    holders.insert(&part);
    Use *use = part.getSingleUndroppableUse();
    auto *call = use ? dyn_cast<CallInst>(use->getUser()) : nullptr;
    if (call)
      holders.insert(call->getFunction());
    if (!call || !call->isCallee(use))
      continue;
    hoist_variables(part);
    InlineFunctionInfo brought;
    if (InlineFunction(*call, brought, false, nullptr, /*InsertLifetime=*/false).isSuccess()) {
      holders.remove(&part);
      part.eraseFromParent();
    }
  }
  for (Function &function : module)
    if (!function.isDeclaration())
      hoist_variables(function);
  for (Function *function : holders)
    promote_variables(*function);
}

PreservedAnalyses FlangHostStep::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_flangs(module) || is_openmp_device_code(module))
    return PreservedAnalyses::all();
  repair_sections(module);
  for (ItemList &list : ItemList::all_in(module)) {
    repair_components(list);
    pass_whole_strings(list);
    repair_device_addresses(list);
    check_contiguity(list);
  }
  check_trip_counts(module);
  name_list_items(module);
  note_clauses(module);
  return PreservedAnalyses::none();
}

// flang drops a procedure that is only named, and not called, unless it is `declare target`.
static void refuse_lost_procedures(Function &function) {
  auto is_lost = [](const Value *value) {
    return isa<UndefValue>(value) && value->getType()->isPointerTy();
  };
  for (Instruction &each : instructions(function))
    if ((isa<StoreInst>(each) || (isa<CallInst>(each) && !is_runtime_call(each) &&
                                  !is_library_call(each) && !isa<IntrinsicInst>(each))) &&
        any_of(each.operands(), is_lost))
      refuse(each,
             "a procedure that is an argument, or a pointer's target, needs `declare target`");
}

static void follow_notes(Module &module) {
  const char *file = getenv("OMPWAVE_FLANG_HOST_IR"); // from tools/flang/flang
  if (!file)
    return;
  LLVMContext context;
  SMDiagnostic fault;
  const std::unique_ptr<Module> host = getLazyIRFileModule(file, fault, context);
  if (!host) {
    module.getContext().emitError(Twine("ompwave cannot read ") + file + ": " + fault.getMessage());
    return;
  }
  restore_clauses(module, *host);
  take_whole_strings(module, *host);
}

void lower_flang_arrays(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_flangs(module))
    return;
  for (Function &function : module) {
    forget_types_of_dummies(function);
    relate_neighbours(function);
  }
  if (Function *assign = module.getFunction("_FortranAAssign"))
    assign->setName("__ompwave_flang_assign"); // see fortran/small_assignment.c
}

void normalise_flang_code(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_flangs(module))
    return;
  set_attributes(module);
  if (Function *clock = module.getFunction("omp_get_wtime")) // as device_prelude.h.in does for C
    clock->setName("__ompwave_get_wtime");
  for (Function &function : module) {
    refuse_lost_procedures(function);
    take_back_promises(function);
  }
  for (const Kernel &kernel : kernels_of(module))
    give_line_to_start(kernel);
  follow_notes(module);
  repair_runtime_calls(module);
  repair_critical_sections(module);
  shorten_atomic_sums(module);
  link_mathematics(module);
  expand_loops(module);
  join_constructs(module);
  unpack_captures(module);
  repair_flang_reductions(module);
  choose_modes(module);
  share_automatic_arrays(module);
}

void lower_flang_kernels(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_flangs(module))
    return;
  for (Function &function : module)
    divide_collapsed_indexes(function);
  for (const Kernel &kernel : kernels_of(module))
    if (kernel.get(Setting::EXEC_MODE) == EXEC_MODE_SPMD)
      flatten_flang_loop(kernel);
}

// OpenMPOpt can miss what a callee's loop stores in a descriptor, and then forwards an earlier
// value, as in test/fortran/variables.f90. It leaves alone a variable whose address it loses.
static void hide_descriptors(Module &module) {
  for (StringRef prefix : {"_FortranA", "__ompwave_fetch_"})
    for (CallInst *call : calls_of(module, prefix))
      for (Use &argument : call->args())
        if (argument->getType()->isPointerTy() && !isa<Constant>(argument) &&
            call->getCalledFunction()->isDeclaration())
          argument.set(IRBuilder<>(call).CreateStripInvariantGroup(argument));
}

void finish_flang_code(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (!is_flangs(module))
    return;
  for (Function &function : module)
    if (is_outlined(function))
      reduce_teams_from_region(function);
  hide_descriptors(module);
}

} // namespace ompwave
