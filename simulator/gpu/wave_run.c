// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs a wave, and acts on what stops it.
#include "gpu/wave_run.h"

#include "gpu/front_end.h"
#include "gpu/inspector.h"
#include "gpu/queue.h"
#include "gpu/report.h"

// A sleep counts as this many instructions, so that a sleeping loop is soon seen to be stuck.
enum { SLEEP_WEIGHT = 1024 };
enum { DEBUG_TRAP = 3, TRAP_BYTES = 4 };

bool workgroup_has_ended(const workgroup *group) {
  return !group->waves_live || group->launch->queue->halted;
}

// A wave that has ended counts as having arrived.
static void open_barrier_if_full(workgroup *group) {
  if (group->waves_at_barrier < group->waves_live)
    return;
  if (inspector)
    inspector->open_barrier(group);
  for (unsigned i = 0; i < group->wave_count; i++)
    if (group->waves[i].state == WAVE_AT_BARRIER)
      group->waves[i].state = WAVE_RUNNING;
  group->waves_at_barrier = 0;
}

// A function pointer may lead into another code object on the same GPU.
static bool follow_jump(const workgroup *group, isa_wave *wave) {
  code_object *object = code_object_acquire(group->launch->gpu, wave->pc);
  if (!object)
    return false;
  bool found = object->code != wave->code && wave->pc - object->text_start < object->text_bytes;
  if (found)
    wave->code = object->code;
  code_object_release(object);
  return found;
}

static bool carry_on(workgroup *group, wave *wave, const isa_stop *stop) {
  switch (stop->reason) {
  case ISA_STOP_BUDGET:
    return true;
  case ISA_STOP_SLEEP:
    group->spin.age += SLEEP_WEIGHT;
    return true;
  case ISA_STOP_INTERRUPT:
    front_end->interrupt();
    return true;
  case ISA_STOP_BARRIER:
    if (inspector)
      inspector->reach_barrier(group, wave);
    wave->state = WAVE_AT_BARRIER;
    group->waves_at_barrier++;
    open_barrier_if_full(group);
    return true;
  case ISA_STOP_END:
    wave->state = WAVE_ENDED;
    group->waves_live--;
    open_barrier_if_full(group);
    return true;
  case ISA_STOP_TRAP:
    if (stop->value == DEBUG_TRAP) // with no debugger, the handler returns at once
      wave->isa.pc += TRAP_BYTES;
    return stop->value == DEBUG_TRAP;
  case ISA_STOP_BAD_PC:
    return follow_jump(group, &wave->isa);
  default:
    return false;
  }
}

isa_stop_reason workgroup_run_wave(workgroup *group, wave *wave, uint64_t budget) {
  uint64_t before = wave->isa.counters.instructions;
  isa_stop stop = isa_run(&wave->isa, budget);
  group->spin.age += wave->isa.counters.instructions - before;
  if (!carry_on(group, wave, &stop))
    report_fault(group, wave, &stop);
  return stop.reason;
}
