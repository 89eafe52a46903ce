// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The words of the reports on kernels. They call a workgroup a team, and a work-item a thread.
#include "gpu/report.h"

#include "gpu/access.h"
#include "gpu/backtrace.h"
#include "gpu/front_end.h"
#include "gpu/queue.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_PLACES = 24, MAX_PLACE_TEXT = 4096 };
enum { BARRIER_BYTES = 4 };

// Keeps reports apart, and libdw to one thread.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char *const verbs[] = {
    [ISA_LOAD] = "read", [ISA_STORE] = "write", [ISA_ATOMIC] = "atomic update"};

static unsigned first_active_lane(const isa_wave *wave) {
  return active_lanes(wave) ? (unsigned)__builtin_ctzll(active_lanes(wave)) : 0;
}

static unsigned thread_number(const workgroup *group, const wave *wave, unsigned lane) {
  return (unsigned)(wave - group->waves) * wave->isa.lane_count + lane;
}

// Gives whether there were source lines.
static bool write_call_stack(FILE *out, const agent *gpu, const isa_wave *wave, uint64_t pc) {
  backtrace trace = {.out = out};
  backtrace_add_stack(&trace, gpu, wave, pc);
  return trace.has_lines;
}

static void advise_on_lines(bool has_lines) {
  if (!has_lines)
    say("  compile with -g to see source lines");
}

static void say_where(const workgroup *group, const wave *wave, unsigned lane, uint64_t pc) {
  const dispatch *launch = group->launch;
  say("  in kernel %.*s on %s, team %" PRIu64 ", thread %u", kernel_name_length(launch->kernel),
      launch->kernel->name, launch->gpu->chip->name, group->number,
      thread_number(group, wave, lane));
  advise_on_lines(write_call_stack(stderr, launch->gpu, &wave->isa, pc));
}

static void report_dropped_atomic(const workgroup *group, const wave *wave, access_fault fault) {
  char instruction[256];
  isa_disassemble(&wave->isa, instruction, sizeof instruction);
  say("dropped atomic: %.*s at %#" PRIx64 ", in the host's fine-grained memory",
      (int)strcspn(instruction, " "), instruction, fault.address);
  say("  %s; use coarse-grained memory, or compare-and-swap", fault.dropped_because);
  say_where(group, wave, fault.lane, wave->isa.pc);
  front_end->raise_queue_error(group->launch->queue, HSA_STATUS_ERROR_EXCEPTION);
}

static void report_global_fault(const workgroup *group, const wave *wave) {
  const agent *gpu = group->launch->gpu;
  access_fault fault = access_last_fault();
  if (fault.dropped_because) {
    report_dropped_atomic(group, wave, fault);
    return;
  }
  diagnosis found = diagnose_access(gpu, fault.first_bad, BY_KERNEL);
  say("%s: %s of %u bytes at %#" PRIx64, found.name, verbs[fault.kind], fault.bytes, fault.address);
  say("  %#" PRIx64 " is %s", fault.first_bad, found.detail);
  say_where(group, wave, fault.lane, wave->isa.pc);
  bool read_only = zone_of(fault.first_bad) == ZONE_NONE && agent_shares_host_memory(gpu) &&
                   host_page_allows(fault.first_bad, false);
  raise_memory_fault(gpu, fault.first_bad,
                     read_only ? HSA_AMD_MEMORY_FAULT_READ_ONLY
                               : HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT);
}

// Says what happened, and gives the queue's error.
static int explain(const isa_wave *wave, const isa_stop *stop) {
  char instruction[256] = "";
  if (stop->reason != ISA_STOP_BAD_PC)
    isa_disassemble(wave, instruction, sizeof instruction);
  switch (stop->reason) {
  case ISA_STOP_LDS_FAULT:
    say("LDS overrun: %s of %u bytes at offset %" PRIu64 ", and the team has %u bytes of LDS",
        verbs[stop->kind], stop->bytes, stop->value, wave->lds_bytes);
    return HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION;
  case ISA_STOP_SCRATCH_FAULT:
    say("stack overflow: %s of %u bytes at offset %" PRIu64 ", and the stack has %u bytes",
        verbs[stop->kind], stop->bytes, stop->value, wave->scratch_bytes_per_lane);
    return HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION;
  case ISA_STOP_MISALIGNED:
    say("misaligned address: %s of %u bytes at %#" PRIx64, verbs[stop->kind], stop->bytes,
        stop->value);
    return HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION;
  case ISA_STOP_BAD_PC:
    say("bad jump: %#" PRIx64 " is no code of this GPU; is it a host function, or null?", wave->pc);
    return HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION;
  case ISA_STOP_BAD_REGISTER:
    say("bad register: the kernel has %u VGPRs and %u AGPRs, and executes '%s'", wave->vgpr_count,
        wave->agpr_count, instruction);
    return HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION;
  case ISA_STOP_TRAP:
  case ISA_STOP_HALT:
    say("trap: the kernel executes '%s'", instruction);
    return HSA_STATUS_ERROR_EXCEPTION;
  default:
    say("unsupported instruction '%s'", instruction);
    return HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION;
  }
}

static unsigned lane_to_blame(const isa_wave *wave, const isa_stop *stop) {
  if (stop->reason == ISA_STOP_SCRATCH_FAULT && wave->call_depth) {
    // A prologue also saves the registers of lanes that did not make the call.
    uint64_t callers = wave->caller_exec[frame_index(wave, 1)];
    if (callers && !(callers >> stop->lane & 1))
      return (unsigned)__builtin_ctzll(callers);
  }
  bool names_lane = stop->reason == ISA_STOP_SCRATCH_FAULT || stop->reason == ISA_STOP_LDS_FAULT ||
                    stop->reason == ISA_STOP_MISALIGNED;
  return names_lane ? stop->lane : first_active_lane(wave);
}

void report_fault(const workgroup *group, const wave *wave, const isa_stop *stop) {
  if (!queue_halt(group->launch->queue))
    return;
  pthread_mutex_lock(&lock);
  if (stop->reason == ISA_STOP_GLOBAL_FAULT) {
    report_global_fault(group, wave);
  } else {
    int status = explain(&wave->isa, stop);
    say_where(group, wave, lane_to_blame(&wave->isa, stop),
              stop->reason == ISA_STOP_BAD_PC ? stop->value : wave->isa.pc);
    front_end->raise_queue_error(group->launch->queue, (hsa_status_t)status);
  }
  pthread_mutex_unlock(&lock);
}

void report_no_memory(const dispatch *launch) {
  if (!queue_halt(launch->queue))
    return;
  say("the host has no memory left for a team of kernel %.*s", kernel_name_length(launch->kernel),
      launch->kernel->name);
  front_end->raise_queue_error(launch->queue, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
}

// Waves that wait at the same place are listed once, under the lowest team.
typedef struct {
  const workgroup *group;
  const wave *first;
  unsigned waves;
  char text[MAX_PLACE_TEXT];
} waiting_place;

typedef struct {
  waiting_place places[MAX_PLACES + 1];
  unsigned count, waves_left_out;
  bool has_lines;
} waiting_places;

static bool same_instruction(const waiting_place *a, const waiting_place *b) {
  return a->first->isa.pc == b->first->isa.pc;
}

static bool same_source(const waiting_place *a, const waiting_place *b) {
  return !strcmp(a->text, b->text);
}

static bool join(waiting_places *all, const waiting_place *added,
                 bool (*same)(const waiting_place *, const waiting_place *)) {
  for (waiting_place *each = all->places; each < all->places + all->count; each++)
    if (each->group->launch == added->group->launch && each->first->state == added->first->state &&
        same(each, added)) {
      each->waves++;
      if (added->group->number < each->group->number) {
        each->group = added->group;
        each->first = added->first;
      }
      return true;
    }
  return false;
}

static void add_waiting_wave(waiting_places *all, const workgroup *group, const wave *wave) {
  waiting_place *added = &all->places[all->count];
  *added = (waiting_place){group, wave, .waves = 1};
  if (join(all, added, same_instruction))
    return;
  if (all->count == MAX_PLACES) {
    all->waves_left_out++;
    return;
  }
  FILE *out = fmemopen(added->text, sizeof added->text - 1, "w");
  if (out) {
    uint64_t pc = wave->isa.pc - (wave->state == WAVE_AT_BARRIER ? BARRIER_BYTES : 0);
    all->has_lines |= write_call_stack(out, group->launch->gpu, &wave->isa, pc);
    fclose(out);
  }
  all->count += !join(all, added, same_source);
}

static void say_waiting_place(const waiting_place *place) {
  const symbol *kernel = place->group->launch->kernel;
  const wave *wave = place->first;
  char others[64] = "";
  if (place->waves > 1)
    snprintf(others, sizeof others, ", as %s %u more wave%s", place->waves > 2 ? "do" : "does",
             place->waves - 1, place->waves > 2 ? "s" : "");
  say("  in kernel %.*s, team %" PRIu64 ", thread %u (wave %u, %d of %u lanes active) %s%s",
      kernel_name_length(kernel), kernel->name, place->group->number,
      thread_number(place->group, wave, first_active_lane(&wave->isa)),
      (unsigned)(wave - place->group->waves), __builtin_popcountll(active_lanes(&wave->isa)),
      wave->isa.lane_count, wave->state == WAVE_AT_BARRIER ? "waits at a barrier" : "spins",
      others);
  fputs(place->text, stderr);
}

void report_deadlock(const workgroup_list *stuck, const dispatch *crowded_out, bool host_blocked) {
  pthread_mutex_lock(&lock);
  waiting_places *all = allocate(sizeof *all);
  const workgroup *group;
  TAILQ_FOREACH(group, stuck, link) {
    for (unsigned i = 0; i < group->wave_count && !group->launch->queue->halted; i++)
      if (group->waves[i].state != WAVE_ENDED)
        add_waiting_wave(all, group, &group->waves[i]);
  }
  if (all->count) {
    say("deadlock: every wave waits, and %s",
        host_blocked ? "so does the host" : "the host has not released them");
    for (unsigned i = 0; i < all->count; i++)
      say_waiting_place(&all->places[i]);
    if (all->waves_left_out)
      say("  %u more waves wait elsewhere", all->waves_left_out);
    if (crowded_out)
      say("  %" PRIu64 " of the %" PRIu64 " teams of kernel %.*s cannot start: the GPU is full",
          crowded_out->group_count - crowded_out->groups_started, crowded_out->group_count,
          kernel_name_length(crowded_out->kernel), crowded_out->kernel->name);
    advise_on_lines(all->has_lines);
  }
  free(all);
  // ROCr's status for a queue whose waves cannot be preempted.
  TAILQ_FOREACH(group, stuck, link) {
    if (queue_halt(group->launch->queue))
      front_end->raise_queue_error(group->launch->queue, HSA_STATUS_ERROR);
  }
  pthread_mutex_unlock(&lock);
}
