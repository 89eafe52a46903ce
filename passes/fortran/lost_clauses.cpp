// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a GPU, flang 22 drops the chunks of every schedule, a `single` with `copyprivate` together
// with its body, and the calls that prepare a private object. The host's version of the same code
// has them. So the host's compile notes them in its IR, which the device's compile then reads.
#include "fortran/steps.h"

#include "support/remarks.h"

#include <llvm/ADT/DepthFirstIterator.h>

namespace ompwave {

// Each note has a function's name, the two chunks of each loop, and the callees that may get lost.
constexpr StringLiteral NOTES = "ompwave.clauses";
enum { NOTE_NAME, NOTE_CHUNKS, NOTE_CALLEES };
constexpr int64_t NOT_CONSTANT = -1;

namespace {

struct Chunks {
  int64_t of_teams = 0, of_threads = 0;
};

} // namespace

// In an order that depends only on the source, and so is the same for host and device.
static void find_calls(Function &function, SmallVectorImpl<CallInst *> &calls) {
  for (BasicBlock *block : depth_first(&function))
    for (Instruction &each : *block)
      if (auto *call = dyn_cast<CallInst>(&each)) {
        calls.push_back(call);
        for (Value *operand : call->operands())
          if (auto *part = dyn_cast<Function>(operand); part && is_outlined(*part))
            find_calls(*part, calls);
      }
}

static SmallVector<CallInst *> calls_under(Function &function) {
  SmallVector<CallInst *> calls;
  find_calls(function, calls);
  return calls;
}

// No program can rely on the chunks of a schedule that is not static.
static void take_chunk(const CallInst &init, Chunks &chunks) {
  enum { STATIC = 33, STATIC_SIMD = 45, STATIC_ORDERED = 65, DISTRIBUTE = 91, KIND_MASK = 0xff };
  const uint64_t kind =
      cast<ConstantInt>(init.getArgOperand(INIT_SCHEDULE))->getZExtValue() & KIND_MASK;
  const auto *constant = dyn_cast<ConstantInt>(init.getArgOperand(init.arg_size() - 1));
  const int64_t chunk = constant ? std::max<int64_t>(constant->getSExtValue(), 0) : NOT_CONSTANT;
  if (kind == DISTRIBUTE)
    chunks.of_teams = chunk;
  else if ((kind == STATIC || kind == STATIC_SIMD || kind == STATIC_ORDERED) && chunk != 1)
    chunks.of_threads = chunk; // chunks of 1 are the device's default
}

// A combined loop may begin with two calls, which then share their variables.
static SmallVector<Chunks> chunks_on_host(ArrayRef<CallInst *> calls) {
  SmallVector<Chunks> loops;
  const Value *previous = nullptr;
  for (const CallInst *call : calls) {
    const StringRef name = callee_name(*call);
    const bool is_static =
        name.starts_with(FOR_INIT) || name.starts_with("__kmpc_dist_for_static_init_");
    if (!is_static && !name.starts_with("__kmpc_dispatch_init_"))
      continue;
    const Value *loop = is_static ? call->getArgOperand(INIT_IS_LAST) : call;
    if (loop != previous)
      loops.emplace_back();
    previous = loop;
    take_chunk(*call, loops.back());
  }
  return loops;
}

static bool may_get_lost(StringRef callee) {
  return callee == COPYPRIVATE || callee.starts_with("_FortranAInitialize") ||
         callee.starts_with("_FortranAAllocatable") || callee == "_FortranADestroy";
}

void note_clauses(Module &host) {
  LLVMContext &context = host.getContext();
  for (Function &function : host) {
    if (function.isDeclaration() || is_outlined(function))
      continue;
    const SmallVector<CallInst *> calls = calls_under(function);
    SmallVector<Metadata *> chunks;
    for (const Chunks loop : chunks_on_host(calls))
      for (const int64_t chunk : {loop.of_teams, loop.of_threads})
        chunks.push_back(ConstantAsMetadata::get(IRBuilder<>(context).getInt64(chunk)));
    SmallVector<Metadata *> callees;
    for (const CallInst *call : calls)
      if (may_get_lost(callee_name(*call)))
        callees.push_back(MDString::get(context, callee_name(*call)));
    if (!chunks.empty() || !callees.empty())
      host.getOrInsertNamedMetadata(NOTES)->addOperand(
          MDNode::get(context, {MDString::get(context, function.getName()),
                                MDNode::get(context, chunks), MDNode::get(context, callees)}));
  }
}

static bool holds_descriptor(const Type *type) {
  return any_of(type->subtypes(), [](const Type *part) {
    return is_descriptor_type(part) || holds_descriptor(part);
  });
}

// Assigning to such an object would free what its junk points to.
static bool has_objects_with_descriptors(Function &function) {
  SetVector<Function *> parts;
  for (CallInst *call : calls_under(function))
    parts.insert(call->getFunction());
  return any_of(parts, [](Function *part) {
    return any_of(instructions(*part), [](const Instruction &each) {
      const auto *variable = dyn_cast<AllocaInst>(&each);
      return variable && holds_descriptor(variable->getAllocatedType());
    });
  });
}

// False if it refused the function.
static bool check_calls(Function &function, const MDNode &callees) {
  SmallVector<StringRef> lost;
  for (const Metadata *callee : callees.operands())
    lost.push_back(cast<MDString>(callee)->getString());
  for (const CallInst *call : calls_under(function))
    if (auto *kept = find(lost, callee_name(*call)); kept != lost.end())
      lost.erase(kept);
  auto are_all = [&](StringRef name) { return count(lost, name) == std::ptrdiff_t(lost.size()); };
  const Instruction &start = function.getEntryBlock().front();
  if (are_all("_FortranADestroy"))
    return true;
  if (are_all("_FortranAInitialize") && !has_objects_with_descriptors(function)) {
    warn(start, "on the device, flang does not give a private object the default values of its "
                "type; declare it in a `block` inside the construct");
    return true;
  }
  refuse(start,
         is_contained(lost, COPYPRIVATE)
             ? "flang drops a `single` that has `copyprivate` on the device; have it write "
               "a shared variable instead"
             : "on the device, flang does not prepare a private object that is polymorphic "
               "or has allocatable components; declare it in a `block` inside the construct");
  return false;
}

static void set_chunk(CallInst &loop, Use *argument, int64_t chunk, StringRef clause) {
  if (chunk == NOT_CONSTANT)
    warn(loop, "flang drops the chunk size of this loop's `" + clause +
                   "` on the device, unless it is a constant");
  else if (argument && chunk != 0)
    argument->set(ConstantInt::get(argument->get()->getType(), chunk));
}

static void restore_chunks(Function &function, const MDNode &chunks) {
  auto number = [](const MDOperand &chunk) {
    return mdconst::extract<ConstantInt>(chunk)->getSExtValue();
  };
  if (none_of(chunks.operands(), number))
    return;
  SmallVector<CallInst *> loops = calls_under(function);
  erase_if(loops, [](CallInst *call) { // the second kind is that of `sections`
    return !is_flang_loop(*call) && !callee_name(*call).starts_with(FOR_INIT);
  });
  if (chunks.getNumOperands() != 2 * loops.size()) {
    warn(function.getEntryBlock().front(),
         "flang drops the chunk sizes of these loops on the device");
    return;
  }
  for (auto [index, loop] : enumerate(loops)) {
    set_chunk(*loop, chunk_of_teams(*loop), number(chunks.getOperand(2 * index)), "dist_schedule");
    set_chunk(*loop, chunk_of_threads(*loop), number(chunks.getOperand(2 * index + 1)), "schedule");
  }
}

void restore_clauses(Module &module, Module &host) {
  for (const MDNode *note : host.getOrInsertNamedMetadata(NOTES)->operands()) {
    Function *function =
        module.getFunction(cast<MDString>(note->getOperand(NOTE_NAME))->getString());
    if (function && !function->isDeclaration() &&
        check_calls(*function, *cast<MDNode>(note->getOperand(NOTE_CALLEES))))
      restore_chunks(*function, *cast<MDNode>(note->getOperand(NOTE_CHUNKS)));
  }
}

} // namespace ompwave
