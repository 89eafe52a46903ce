// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a GPU, flang 22 drops the chunks of every schedule, and a `single` with `copyprivate` together
// with its body. The host's version of the same code has both. So the host's compile notes them in
// its IR, which the device's compile then reads.
#include "fortran/steps.h"

#include "support/remarks.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace ompwave {

// Each note has a function's name, whether it has a copyprivate, and the chunks of each loop.
constexpr StringLiteral NOTES = "ompwave.clauses";
enum { NOTE_NAME, NOTE_COPYPRIVATE, NOTE_CHUNKS };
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

// Those that flang itself makes for `workshare` do reach the device.
static bool is_programs_copyprivate(const CallInst *call) {
  return callee_name(*call) == COPYPRIVATE &&
         !call->getArgOperand(COPYPRIVATE_FUNCTION)->getName().starts_with("_workshare_");
}

void note_clauses(Module &host) {
  if (host.getNamedMetadata(NOTES))
    return;
  NamedMDNode &notes = *host.getOrInsertNamedMetadata(NOTES);
  IRBuilder<> builder(host.getContext());
  for (Function &function : host) {
    if (function.isDeclaration() || is_outlined(function))
      continue;
    const SmallVector<CallInst *> calls = calls_under(function);
    bool is_needed = any_of(calls, is_programs_copyprivate);
    SmallVector<Metadata *> note = {MDString::get(host.getContext(), function.getName()),
                                    ConstantAsMetadata::get(builder.getInt1(is_needed))};
    for (const Chunks chunks : chunks_on_host(calls))
      for (const int64_t chunk : {chunks.of_teams, chunks.of_threads}) {
        note.push_back(ConstantAsMetadata::get(builder.getInt64(chunk)));
        is_needed |= chunk != 0;
      }
    if (is_needed)
      notes.addOperand(MDNode::get(host.getContext(), note));
  }
}

static void set_chunk(CallInst &loop, Use *argument, int64_t chunk, StringRef clause) {
  if (chunk == NOT_CONSTANT)
    warn(loop, "flang drops the chunk size of this loop's `" + clause +
                   "` on the device, unless it is a constant");
  else if (argument && chunk != 0)
    argument->set(ConstantInt::get(argument->get()->getType(), chunk));
}

static void restore(Function &function, const MDNode &note) {
  auto number = [&](size_t place) {
    return mdconst::extract<ConstantInt>(note.getOperand(place))->getSExtValue();
  };
  const Instruction &start = function.getEntryBlock().front();
  if (number(NOTE_COPYPRIVATE) != 0) {
    refuse(start, "flang drops a `single` that has `copyprivate` on the device; have it write a "
                  "shared variable instead");
    return;
  }
  SmallVector<CallInst *> loops = calls_under(function);
  erase_if(loops, [](CallInst *call) { // the second kind is that of `sections`
    return !is_flang_loop(*call) && !callee_name(*call).starts_with(FOR_INIT);
  });
  if (note.getNumOperands() != NOTE_CHUNKS + 2 * loops.size()) {
    warn(start, "flang drops the chunk sizes of these loops on the device");
    return;
  }
  for (auto [index, loop] : enumerate(loops)) {
    const size_t place = NOTE_CHUNKS + 2 * index;
    set_chunk(*loop, chunk_of_teams(*loop), number(place), "dist_schedule");
    set_chunk(*loop, chunk_of_threads(*loop), number(place + 1), "schedule");
  }
}

void restore_clauses(Module &module) {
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
  for (const MDNode *note : host->getOrInsertNamedMetadata(NOTES)->operands()) {
    Function *function = module.getFunction(cast<MDString>(note->getOperand(NOTE_NAME))->getString());
    if (function && !function->isDeclaration())
      restore(*function, *note);
  }
}

} // namespace ompwave
