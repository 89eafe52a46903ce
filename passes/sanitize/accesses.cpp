// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The checks are in deviceRTL/src/memory/address_checks.c.
//
//   a[i] = 0;     =>     __ompwave_sanitize_access(&a[i], 4, ACCESS_WRITE, "x.c\0f", 12);
//                        a[i] = 0;
#include "sanitize/accesses.h"

#include "ompwave/sanitizer_abi.h"
#include "sanitize/globals.h"
#include "sanitize/request.h"
#include "support/openmp_ir.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Path.h>

namespace ompwave {

constexpr StringLiteral CHECK_ACCESS = CHECK_PREFIX "access";
constexpr StringLiteral CHECK_STRING = CHECK_PREFIX "string";
constexpr StringLiteral CHECK_FREE = CHECK_PREFIX "free";

// Local variables and LDS have no red zones.
static bool needs_check(const Value &pointer, const Value &size, const DataLayout &layout) {
  enum : uint8_t { GLOBAL = 1, CONSTANT = 4 };
  const Value *object = getUnderlyingObject(&pointer, 0);
  const unsigned space = object->getType()->getPointerAddressSpace();
  if ((space > GLOBAL && space != CONSTANT) || isa<AllocaInst>(object) ||
      callee_name(*object) == "__kmpc_alloc_shared")
    return false;
  const auto *variable = dyn_cast<GlobalVariable>(object);
  if (!variable)
    return true;
  if (variable->isStrongDefinitionForLinker() && !is_guarded(*variable))
    return false;
  int64_t offset = 0;
  const auto *bytes = dyn_cast<ConstantInt>(&size);
  if (!bytes || variable->isDeclaration() ||
      GetPointerBaseWithConstantOffset(&pointer, offset, layout) != variable)
    return true;
  const uint64_t length = layout.getTypeAllocSize(variable->getValueType());
  return static_cast<uint64_t>(offset) > length || bytes->getZExtValue() > length - offset;
}

namespace {

// Puts checks before one instruction.
class Checker {
public:
  Checker(Instruction &instruction, StringMap<Constant *> &places)
      : instruction(instruction), builder(&instruction), places(places) {}

  void check_instruction() {
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      check(load->getPointerOperand(), load->getType(), ACCESS_READ);
    else if (auto *store = dyn_cast<StoreInst>(&instruction))
      check(store->getPointerOperand(), store->getValueOperand()->getType(), ACCESS_WRITE);
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      check(operand(0), operand(1)->getType(), ACCESS_WRITE);
    else if (auto *call = dyn_cast<CallBase>(&instruction))
      check_call(*call);
  }

private:
  Value *operand(unsigned index) const { return instruction.getOperand(index); }

  void check_call(CallBase &call) {
    for (unsigned i = 0; i < call.arg_size(); i++)
      if (call.isByValArgument(i))
        check(operand(i), call.getParamByValType(i), ACCESS_READ);
    if (isa<MemTransferInst>(call))
      check_library_call("memcpy", "ppn");
    else if (isa<MemSetInst>(call))
      check_library_call("memset", "pnn");
    else if (call.getCalledFunction())
      check_library_call(plain_name(*call.getCalledFunction()), signature_of(call));
  }

  // Without _FORTIFY_SOURCE's affixes. Empty for the program's own functions, which have checks.
  // clang's header defines `delete`, though, and the line to report is the caller's.
  static StringRef plain_name(const Function &callee) {
    StringRef name = callee.getName();
    if (name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv"))
      return "free";
    name.consume_back(".inline");
    if (name.consume_back("_chk"))
      name.consume_front("__");
    return callee.isDeclaration() || name != callee.getName() ? name : "";
  }

  // A letter for each argument: p for a pointer, n for a number.
  static std::string signature_of(const CallBase &call) {
    std::string letters;
    for (const Value *argument : call.args())
      letters += argument->getType()->isPointerTy()   ? 'p'
                 : argument->getType()->isIntegerTy() ? 'n'
                                                      : '?';
    return letters;
  }

  void check_library_call(StringRef name, StringRef signature) {
    auto is = [&](StringRef first_arguments, ArrayRef<StringRef> names) {
      return is_contained(names, name) && signature.starts_with(first_arguments);
    };
    if (is("ppn", {"memcpy", "memmove", "mempcpy"})) {
      check(operand(1), operand(2), ACCESS_READ);
      check(operand(0), operand(2), ACCESS_WRITE);
    } else if (is("pnn", {"memset"})) {
      check(operand(0), operand(2), ACCESS_WRITE);
    } else if (is("ppn", {"memcmp", "bcmp"})) {
      check(operand(0), operand(2), ACCESS_READ);
      check(operand(1), operand(2), ACCESS_READ);
    } else if (is("p", {"strlen", "strrchr", "strdup", "puts"})) {
      check_string(operand(0));
    } else if (is("pn", {"strnlen", "strndup"})) {
      check_string(operand(0), operand(1));
    } else if (is("pp", {"strcpy", "stpcpy"})) {
      check_text_written(check_string(operand(1)));
    } else if (is("ppn", {"strncpy", "stpncpy"})) {
      check_string(operand(1), operand(2));
      check(operand(0), operand(2), ACCESS_WRITE);
    } else if (is("pp", {"strcat"}) || is("ppn", {"strncat"})) {
      Value *present = check_string(operand(0));
      Value *added = check_string(operand(1), name == "strncat" ? operand(2) : nullptr);
      check_text_written(builder.CreateAdd(present, added));
    } else if (is("np", {"__atomic_load"})) {
      check(operand(1), operand(0), ACCESS_READ);
    } else if (is("np", {"__atomic_store", "__atomic_exchange", "__atomic_compare_exchange"})) {
      check(operand(1), operand(0), ACCESS_WRITE);
    } else if (is("p", {"free", "realloc", "omp_free", "omp_realloc"})) {
      call_check(CHECK_FREE, builder.getVoidTy(), operand(0), {});
    }
  }

  void check(Value *pointer, Type *type, access_kind kind) {
    check(pointer, builder.getInt64(instruction.getDataLayout().getTypeStoreSize(type)), kind);
  }

  void check(Value *pointer, Value *size, access_kind kind) {
    if (needs_check(*pointer, *size, instruction.getDataLayout()))
      call_check(CHECK_ACCESS, builder.getVoidTy(), pointer,
                 {as_size(size), builder.getInt32(kind)});
  }

  // Gives its length.
  Value *check_string(Value *text, Value *limit = nullptr) {
    return call_check(CHECK_STRING, builder.getInt64Ty(), text,
                      {limit ? as_size(limit) : builder.getInt64(UINT64_MAX)});
  }

  void check_text_written(Value *length) {
    check(operand(0), builder.CreateAdd(length, builder.getInt64(1)), ACCESS_WRITE);
  }

  Value *as_size(Value *number) { return builder.CreateZExtOrTrunc(number, builder.getInt64Ty()); }

  Value *call_check(StringRef name, Type *result, Value *pointer, ArrayRef<Value *> others) {
    const DILocation *location = find_location();
    SmallVector<Value *> arguments = {builder.CreateAddrSpaceCast(pointer, builder.getPtrTy())};
    append_range(arguments, others);
    append_range(arguments,
                 ArrayRef<Value *>{place_of(location),
                                   builder.getInt32(location ? location->getLine() : 0)});
    return call_library(builder, name, result, arguments);
  }

  // What a pass has made may have no line of its own.
  const DILocation *find_location() const {
    for (const Instruction *each = &instruction; each; each = each->getPrevNode())
      if (const DILocation *location = each->getDebugLoc(); location && location->getLine())
        return location;
    return nullptr;
  }

  // The names of a construct's functions say nothing that the report's line on the kernel does not.
  std::string function_name(const DILocation *location) const {
    const Function &function = *instruction.getFunction();
    if (!location)
      return is_construct_part(function) ? "" : demangle(function.getName());
    const DISubprogram &source = *location->getScope()->getSubprogram();
    return source.isArtificial() || source.getName().contains("_omp_") ? ""
                                                                       : source.getName().str();
  }

  Constant *place_of(const DILocation *location) {
    SmallString<128> file(location ? location->getFilename() : "");
    if (location && sys::path::is_relative(file) && !location->getDirectory().empty())
      file = (location->getDirectory() + "/" + location->getFilename()).str();
    const std::string text = file.str().str() + '\0' + function_name(location);
    Constant *&place = places[text];
    if (!place) {
      const unsigned space = instruction.getDataLayout().getDefaultGlobalsAddressSpace();
      place = ConstantExpr::getPointerBitCastOrAddrSpaceCast(
          builder.CreateGlobalString(text, "ompwave.place", space), builder.getPtrTy());
    }
    return place;
  }

  Instruction &instruction;
  IRBuilder<> builder;
  StringMap<Constant *> &places;
};

} // namespace

void let_checks_diverge(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (StringRef name : {CHECK_ACCESS, CHECK_STRING, CHECK_FREE})
    if (Function *check = module.getFunction(name))
      check->setNotConvergent();
}

void check_accesses(Module &module, ModuleAnalysisManager &analyses) {
  if (!is_sanitized(module))
    return;
  SmallVector<Instruction *> accesses;
  for (Function &function : module) {
    function.removeFnAttr(Attribute::SanitizeAddress);
    for (Instruction &each : instructions(function))
      if (each.mayReadOrWriteMemory() && !each.hasMetadata(LLVMContext::MD_nosanitize))
        accesses.push_back(&each);
  }
  StringMap<Constant *> places;
  for (Instruction *each : accesses)
    Checker(*each, places).check_instruction();
  let_checks_diverge(module, analyses);
}

PreservedAnalyses DropNeedlessChecks::run(Function &function,
                                          FunctionAnalysisManager & /*analyses*/) {
  // At the link, the optimiser may have dropped arguments that are the same in all calls.
  const Function *callee = function.getParent()->getFunction(CHECK_ACCESS);
  if (!callee || !callee->isDeclaration())
    return PreservedAnalyses::all();
  bool has_changed = false;
  for (CallInst *check : calls_of(function, CHECK_ACCESS))
    if (!needs_check(*check->getArgOperand(0), *check->getArgOperand(1),
                     function.getDataLayout())) {
      check->eraseFromParent();
      has_changed = true;
    }
  return has_changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace ompwave
