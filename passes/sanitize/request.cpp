// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The front end never learns of -fgpu-sanitize, and for NVIDIA not even of -fsanitize. So the
// config file has the driver record its command line in the module, after a -fno-gpu-sanitize that
// only the user's own option can overrule.
//
// For AMD, clang then prepares for a runtime that needs XNACK and AMD's host library. That is
// undone.
#include "sanitize/request.h"

#include "ompwave/sanitizer_abi.h"
#include "support/openmp_ir.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ompwave {

bool is_sanitized(const Module &module) { return module.getModuleFlag(SANITIZED_MARK) != nullptr; }

static bool lists(StringRef word, StringRef option, ArrayRef<StringRef> names) {
  return word.consume_front(option) &&
         any_of(split(word, ','), [&](StringRef name) { return is_contained(names, name); });
}

// Drops the record, unless the user has asked for one too.
static bool command_line_asks(Module &module) {
  NamedMDNode *record = module.getNamedMetadata("llvm.commandline");
  if (!record || record->getNumOperands() == 0)
    return false;
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(cast<MDString>(record->getOperand(0)->getOperand(0))->getString(),
                             saver, words);
  bool on_gpu = false;
  bool has_address = false;
  bool is_wanted = false;
  StringRef previous;
  for (const StringRef word : words) {
    if (word == "-fgpu-sanitize" || word == "-fno-gpu-sanitize")
      on_gpu = word == "-fgpu-sanitize";
    has_address |= lists(word, "-fsanitize=", {"address"});
    has_address &= !lists(word, "-fno-sanitize=", {"address", "all"});
    is_wanted |= word == "-frecord-command-line" && previous != "-fno-gpu-sanitize";
    previous = word;
  }
  if (!is_wanted)
    module.eraseNamedMetadata(record);
  return on_gpu && has_address;
}

static bool has_attribute(const Function &function) {
  return function.hasFnAttribute(Attribute::SanitizeAddress);
}

// Marks instructions, since the repairs and lowerings move them to other functions. Only for AMD
// does clang say which functions are no_sanitize or on an ignore list.
static void mark_exempt_code(Module &module) {
  const bool clang_knows = Triple(module.getTargetTriple()).isAMDGCN();
  for (Function &function : module)
    if (function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) ||
        (clang_knows && !has_attribute(function) && !is_construct_part(function)))
      for (Instruction &each : instructions(function))
        each.setNoSanitizeMetadata();
}

// With no function to instrument, LLVM's pass would still register the globals with its runtime.
static void idle_llvms_pass() {
  const std::pair<StringRef, StringRef> settings[] = {{"asan-globals", "false"},
                                                      {"asan-constructor-kind", "none"}};
  for (auto [name, value] : settings)
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
      option->addOccurrence(0, name, value);
}

// The count in front of an array from new[] is ordinary memory here.
static void drop_cookie_calls(Module &module) {
  for (CallInst *call : calls_of(module, "__asan_poison_cxx_array_cookie"))
    call->eraseFromParent();
  for (CallInst *call : calls_of(module, "__asan_load_cxx_array_cookie")) {
    call->replaceAllUsesWith(IRBuilder<>(call).CreateLoad(call->getType(), call->getArgOperand(0)));
    call->eraseFromParent();
  }
}

// -fgpu-sanitize lets -fsanitize=undefined through as well, for which the device has no runtime.
static void drop_undefined_checks(Module &module) {
  SetVector<Function *> changed;
  for (CallInst *call : calls_of(module, "__ubsan_handle_")) {
    changed.insert(call->getFunction());
    for (BasicBlock *test : predecessors(call->getParent()))
      if (auto *branch = dyn_cast<BranchInst>(test->getTerminator());
          branch && branch->isConditional()) {
        Value *condition = branch->getCondition();
        branch->setCondition(ConstantInt::getBool(module.getContext(),
                                                  branch->getSuccessor(1) == call->getParent()));
        RecursivelyDeleteTriviallyDeadInstructions(condition);
      }
    call->eraseFromParent();
  }
  for (Function *function : changed) {
    removeUnreachableBlocks(*function);
    for (BasicBlock &block : make_early_inc_range(*function))
      MergeBlockIntoPredecessor(&block);
  }
  for (Function &function : module)
    function.setMetadata(LLVMContext::MD_func_sanitize, nullptr);
}

static void drop_amds_runtime(Module &module, ModuleAnalysisManager &analyses) {
  auto is_its = [](const Value *global) {
    return any_of(ArrayRef<StringRef>{"__asan_", "__sanitizer_", "__ockl_", "__amdgpu_device_lib"},
                  [&](StringRef prefix) { return global->getName().starts_with(prefix); });
  };
  removeFromUsedLists(module, is_its);
  for (Function &function : module)
    if (!function.isDeclaration() && is_its(&function))
      function.setLinkage(GlobalValue::InternalLinkage);
  GlobalDCEPass().run(module, analyses);
}

void read_sanitizer_request(Module &module, ModuleAnalysisManager &analyses) {
  // The attribute is what is left to go by after a -fno-record-command-line.
  if ((!command_line_asks(module) && none_of(module, has_attribute)) || is_sanitized(module))
    return;
  module.addModuleFlag(Module::Max, SANITIZED_MARK, 1);
  idle_llvms_pass();
  drop_cookie_calls(module);
  drop_undefined_checks(module);
  drop_amds_runtime(module, analyses);
  mark_exempt_code(module);
  // Until the checks are in, this keeps LLVM from hoisting a load out of its condition.
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr(Attribute::SanitizeAddress);
}

} // namespace ompwave
