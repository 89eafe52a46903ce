// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads and writes the things of which clang makes an OpenMP kernel.
#ifndef OMPWAVE_PASSES_OPENMP_IR_H
#define OMPWAVE_PASSES_OPENMP_IR_H

#include "ompwave/kernel_abi.h"
#include "support/llvm.h"

namespace ompwave {

// False for host code, and for the device code of HIP and CUDA.
bool is_openmp_device_code(const Module &module);

// Empty for anything but a direct call.
StringRef callee_name(const Value &value);

// The direct calls of functions whose names start with `prefix`.
SmallVector<CallInst *> calls_of(Function &caller, StringRef prefix);
SmallVector<CallInst *> calls_of(Module &module, StringRef prefix);

// Calls a function of the device library, which it declares from the types given.
CallInst *call_library(IRBuilder<> &builder, StringRef name, Type *result,
                       ArrayRef<Value *> arguments);

// A variable on the stack of `function`, as a plain pointer.
Value *stack_variable(Function &function, Type *type, const Twine &name);

// Marks a call of __kmpc_alloc_shared that is needed only if its function leads to a fork.
constexpr StringLiteral MOVED_FOR_WORKERS = "ompwave.for.workers";

// For a call of __kmpc_alloc_shared. Null if the variable has more bytes, or a run-time length.
AllocaInst *move_to_stack(CallInst &variable, uint64_t largest = 1024);

// A variable in LDS, which holds junk when a kernel starts.
constexpr unsigned LDS_ADDRESS_SPACE = 3; // for both vendors
GlobalVariable *lds_variable(Module &module, Type *type);

// Whether it, or a function that it calls, names a variable that the program has put in LDS.
bool reaches_programs_lds(Function &function);

// A constant that the host can read, named after the kernel.
GlobalVariable *add_record(Function &kernel, StringRef suffix, Constant *value);

// LLVM 19 keeps what it knows of kernels in a list of this name, for both vendors.
constexpr StringLiteral ANNOTATIONS = "nvvm.annotations";
void copy_annotations(Function &from, Function &to);

uint32_t wave_size_of(const Function &function);

// A function of the device library, other than those of the C and C++ libraries.
bool is_runtime_function(const Function &function);

// A function that clang outlined from a construct, or made for one.
bool is_construct_part(const Function &function);

// The arguments of __kmpc_parallel_51 and __kmpc_parallel_60.
enum fork_argument {
  FORK_CONDITION = 2,
  FORK_THREADS,
  FORK_BODY = 5,
  FORK_WRAPPER,
  FORK_CAPTURES,
  FORK_CAPTURE_COUNT,
  FORK_STRICT, // __kmpc_parallel_60 alone
};
bool is_fork(const Value &value);
SmallVector<CallInst *> forks_in(Function &function);

// The values that clang stored in the array `list` just before `user`. Empty if one is missing.
SmallVector<Value *> stored_list(Value &list, Instruction &user);

// The calls that begin a static loop, and their arguments.
constexpr StringLiteral FOR_INIT = "__kmpc_for_static_init_";
constexpr StringLiteral DISTRIBUTE_INIT = "__kmpc_distribute_static_init_";

enum init_argument {
  INIT_SCHEDULE = 2,
  INIT_IS_LAST,
  INIT_LOWER,
  INIT_UPPER,
  INIT_STRIDE,
  INIT_CHUNK = 8,
};

// The first fields of struct kernel_environment.
enum class Setting {
  USE_GENERIC_STATE_MACHINE,
  MAY_USE_NESTED_PARALLELISM,
  EXEC_MODE,
  MIN_THREADS,
  MAX_THREADS,
  MIN_TEAMS,
  MAX_TEAMS,
  REDUCTION_DATA_SIZE,
  REDUCTION_BUFFER_LENGTH,
};

// A kernel that uses the runtime, as any but a bare one does.
struct Kernel {
  Function *function;
  CallInst *init; // of __kmpc_target_init
  GlobalVariable *environment;

  int64_t get(Setting setting) const;
  void set(Setting setting, int64_t value) const;
};
SmallVector<Function *> kernel_functions(Module &module); // bare ones too
SmallVector<Kernel> kernels_of(Module &module);

} // namespace ompwave

#endif
