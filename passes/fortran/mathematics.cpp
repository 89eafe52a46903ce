// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang calls the C library's mathematics, or leaves intrinsics that no GPU's back end compiles,
// and passes complex numbers in forms that no library takes. So the calls are redirected, and only
// then are the libraries linked: ompwave's own first, and the vendor's after it.
#include "fortran/steps.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace ompwave {

// tools/flang/flang sets it to the files, a line for each.
constexpr const char *LIBRARIES_VARIABLE = "OMPWAVE_FLANG_LIBRARIES";

constexpr StringLiteral REAL_FUNCTIONS[] = {
    "acos",  "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt",   "cos",
    "cosh",  "erf",   "erfc", "erfcx", "exp",  "exp10", "exp2",  "expm1",  "fmod",
    "hypot", "j0",    "j1",   "ldexp", "log",  "log10", "log1p", "log2",   "logb",
    "pow",   "sin",   "sinh", "tan",   "tanh", "y0",    "y1",    "lgamma", "tgamma"};
constexpr StringLiteral COMPLEX_FUNCTIONS[] = {
    "cabs", "cacos", "cacosh", "casin", "casinh", "catan", "catanh", "ccos", "ccosh",
    "cexp", "clog",  "cpow",   "csin",  "csinh",  "csqrt", "ctan",   "ctanh"};

// Which of `names` the function is, under its name in C, in LLVM or in AMD's library.
static StringRef stem_of(const Function &function, ArrayRef<StringLiteral> names) {
  StringRef name = function.getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (name.consume_front("__ocml_"))
    name = name.split('_').first;
  else if (!is_contained(names, name))
    name.consume_back("f");
  return is_contained(names, name) ? name : "";
}

static std::string vendors_name(const Module &module, StringRef stem, bool is_float) {
  if (Triple(module.getTargetTriple()).isAMDGCN())
    return ("__ocml_" + (stem == "powi" ? "pown" : stem) + (is_float ? "_f32" : "_f64")).str();
  return ("__nv_" + stem + (is_float ? "f" : "")).str();
}

static void replace(CallInst &call, Value *result) {
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

// Such a function takes the parts one by one, and then the place for its result.
static void call_with_parts(CallInst &call, StringRef name) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments;
  for (Value *argument : call.args())
    if (argument->getType()->isAggregateType())
      arguments.append(
          {builder.CreateExtractValue(argument, 0), builder.CreateExtractValue(argument, 1)});
    else
      arguments.push_back(argument);
  const std::string function =
      ("__ompwave_flang_" + name + (arguments[0]->getType()->isFloatTy() ? "f" : "")).str();
  Value *result = stack_variable(*call.getFunction(), call.getType(), "result");
  arguments.push_back(result);
  call_library(builder, function, builder.getVoidTy(), arguments);
  replace(call, builder.CreateLoad(call.getType(), result));
}

static void redirect_complex_calls(Module &module) {
  for (CallInst *call : calls_of(module, "")) {
    const Function &callee = *call->getCalledFunction();
    const StringRef name = StringSwitch<StringRef>(callee.getName())
                               .Case("__divsc3", "cdiv")
                               .Case("__divdc3", "cdiv")
                               .Case("_FortranAcpowi", "cpowi")
                               .Case("_FortranAzpowi", "cpowi")
                               .Case("_FortranAcpowk", "cpowk")
                               .Case("_FortranAzpowk", "cpowk")
                               .Default(stem_of(callee, COMPLEX_FUNCTIONS));
    if (callee.isDeclaration() && !name.empty())
      call_with_parts(*call, name);
  }
}

static void redirect_real_call(CallInst &call) {
  const Function &callee = *call.getCalledFunction();
  IRBuilder<> builder(&call);
  if (callee.getIntrinsicID() == Intrinsic::lround) {
    Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::round, call.getArgOperand(0));
    replace(call, builder.CreateFPToSI(whole, call.getType()));
    return;
  }
  if (!callee.isDeclaration() || (!call.getType()->isFloatTy() && !call.getType()->isDoubleTy()))
    return;
  const SmallVector<Value *> arguments(call.args());
  StringRef stem = stem_of(callee, REAL_FUNCTIONS);
  if (callee.getIntrinsicID() == Intrinsic::powi || callee.getName().starts_with("__ocml_pown_")) {
    stem = "powi";
    if (isa<Constant>(arguments[1])) { // which LLVM multiplies out
      replace(call, builder.CreateIntrinsic(call.getType(), Intrinsic::powi, arguments));
      return;
    }
  }
  if (!stem.empty())
    replace(call, call_library(builder,
                               vendors_name(*call.getModule(), stem, call.getType()->isFloatTy()),
                               call.getType(), arguments));
}

// As clang does, it takes only what is needed, and makes that local to the file.
static void link_library(Module &module, StringRef file) {
  SMDiagnostic fault;
  std::unique_ptr<Module> library = getLazyIRFileModule(file, fault, module.getContext());
  if (!library) {
    module.getContext().emitError("ompwave cannot read " + file + ": " + fault.getMessage());
    return;
  }
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded,
                      [](Module &linked, const StringSet<> &added) {
                        internalizeModule(linked, [&](const GlobalValue &global) {
                          return !added.contains(global.getName());
                        });
                      });
}

static void drop_unused_declarations(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
}

void link_mathematics(Module &module) {
  const char *list = getenv(LIBRARIES_VARIABLE);
  SmallVector<StringRef> files;
  StringRef(list ? list : "").split(files, '\n', -1, false);
  if (files.empty()) {
    module.getContext().emitError("for flang, ompwave's passes need --config=flang-22.cfg");
    return;
  }
  redirect_complex_calls(module);
  drop_unused_declarations(module);
  link_library(module, files[0]);
  for (CallInst *question : calls_of(module, "__ompwave_is_constant"))
    replace(*question, IRBuilder<>(question).CreateIntrinsic(
                           question->getType(), Intrinsic::is_constant, {question->getOperand(0)}));
  for (CallInst *call : calls_of(module, ""))
    redirect_real_call(*call);
  drop_unused_declarations(module);
  for (StringRef file : drop_begin(files))
    link_library(module, file);
}

} // namespace ompwave
