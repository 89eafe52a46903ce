// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The loop that runs a wave, and the cache of decoded instructions that it runs from.
#include "decode.h"
#include "taint.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// The same bytes decode differently for the two wave sizes.
typedef struct {
  decoder decoder;               // guarded by isa_code.lock
  _Atomic(instruction *) *slots; // one for each dword; set once, under the lock
} code_view;

struct isa_code {
  const uint8_t *start;
  size_t bytes;
  pthread_mutex_t lock;
  code_view views[2];
};

isa_code *isa_code_create(const isa_chip *chip, const void *start, size_t bytes) {
  isa_code *code = malloc(sizeof *code);
  if (!code)
    return NULL;
  *code = (isa_code){.start = start, .bytes = bytes & -4, .lock = PTHREAD_MUTEX_INITIALIZER};
  for (unsigned i = 0; i < COUNT_OF(code->views); i++) {
    code_view *view = &code->views[i];
    view->decoder = (decoder){.chip = *chip, .lane_count = 32U << i};
    view->slots = calloc((bytes / 4) + 1, sizeof *view->slots);
  }
  if (code->views[0].slots && code->views[1].slots)
    return code;
  isa_code_destroy(code);
  return NULL;
}

void isa_code_destroy(isa_code *code) {
  if (!code)
    return;
  for (code_view *view = code->views; view < code->views + COUNT_OF(code->views); view++) {
    for (size_t i = 0; view->slots && i < code->bytes / 4; i++)
      free(atomic_load_explicit(&view->slots[i], memory_order_relaxed));
    free(view->slots);
    isa_close_decoder(&view->decoder);
  }
  pthread_mutex_destroy(&code->lock);
  free(code);
}

static code_view *view_of(const isa_wave *wave) {
  return &wave->code->views[wave->lane_count / 64];
}

// Most instructions leave the larger part of the structure unused, and it is not kept.
static size_t bytes_used(const instruction *decoded) {
  if (decoded->execute == isa_execute_dpp || decoded->execute == isa_execute_conversion ||
      decoded->execute == isa_execute_matrix)
    return sizeof *decoded;
  if (decoded->part_count)
    return offsetof(instruction, alu.part) + (decoded->part_count * sizeof(computation));
  return offsetof(instruction, memory) + sizeof decoded->memory;
}
_Static_assert(sizeof(instruction){0}.simple <= sizeof(memory_instruction), "bytes_used covers it");

// Null if the instruction is not implemented.
static const instruction *decode_at(const isa_wave *wave, size_t offset) {
  isa_code *code = wave->code;
  code_view *view = view_of(wave);
  pthread_mutex_lock(&code->lock);
  instruction *kept = atomic_load_explicit(&view->slots[offset / 4], memory_order_relaxed);
  instruction decoded;
  if (!kept && isa_decode(&view->decoder, code->start + offset, code->bytes - offset, &decoded)) {
    kept = malloc(bytes_used(&decoded));
    if (!kept) {
      fputs("simulator: no host memory left for decoded instructions\n", stderr);
      abort();
    }
    memcpy(kept, &decoded, bytes_used(&decoded));
    atomic_store_explicit(&view->slots[offset / 4], kept, memory_order_release);
  }
  pthread_mutex_unlock(&code->lock);
  return kept;
}

INLINE isa_stop run(isa_wave *wave, uint64_t budget, bool is_watched) {
  _Atomic(instruction *) *slots = view_of(wave)->slots;
  uint64_t start = (uintptr_t)wave->code->start;
  uint64_t bytes = wave->code->bytes;
  uint64_t previous = wave->pc;
  isa_stop stop = {.reason = ISA_STOP_BUDGET};
  // The PC is checked after the last instruction too, while the jump is still known.
  for (uint64_t left = budget;; left--) {
    uint64_t pc = wave->pc;
    uint64_t offset = pc - start;
    if (offset >= bytes || offset % 4)
      return (isa_stop){.reason = ISA_STOP_BAD_PC, .value = previous};
    if (!left)
      return stop;
    const instruction *next = atomic_load_explicit(&slots[offset / 4], memory_order_acquire);
    if (!next && !(next = decode_at(wave, offset)))
      return (isa_stop){.reason = ISA_STOP_UNKNOWN};
    if (next->vgprs_needed > wave->vgpr_count || next->agprs_needed > wave->agpr_count)
      return (isa_stop){.reason = ISA_STOP_BAD_REGISTER};
    if (is_watched) {
      wave->instruction_pc = pc;
      wave->watcher->step(wave, next->execute == isa_execute_gather);
      if (wave->taint)
        isa_taint_step(wave, next);
    }
    previous = pc;
    wave->pc = pc + next->bytes;
    wave->counters.instructions++;
    if (!next->execute(wave, next, &stop)) {
      if (stop.reason >= ISA_STOP_END)
        wave->pc = pc;
      return stop;
    }
  }
}

isa_stop isa_run(isa_wave *wave, uint64_t budget) {
  // The program may have set its threads to flush subnormals, or to trap.
  femode_t callers;
  fegetmode(&callers);
  fesetmode(FE_DFL_MODE);
  isa_stop stop = wave->watcher ? run(wave, budget, true) : run(wave, budget, false);
  fesetmode(&callers);
  return stop;
}

void isa_disassemble(const isa_wave *wave, char *text, size_t size) {
  isa_code *code = wave->code;
  uint64_t offset = wave->pc - (uintptr_t)code->start;
  if (offset >= code->bytes) {
    snprintf(text, size, "(outside the code)");
    return;
  }
  pthread_mutex_lock(&code->lock);
  isa_instruction_text(&view_of(wave)->decoder, code->start + offset, code->bytes - offset, text,
                       size);
  pthread_mutex_unlock(&code->lock);
}
