// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Ends a kernel, after leaving the reason for the host.
#include "core/stop.h"

#include "core/peers.h"
#include "core/services.h"
#include "core/team.h"

enum { NOT_STOPPING, WRITING_REASON, REASON_WRITTEN };
static uint32_t stop_progress;

struct reason {
  enum stop_kind kind;
  int64_t number;
  const char *message, *file, *function;
};

static void copy_text(struct stop_record *record, int index, const char *text) {
  for (uint32_t i = 0; text && text[i] && i < sizeof *record->texts - 1; i++)
    record->texts[index][i] = text[i];
}

static void write_reason(struct stop_record *record, struct reason reason) {
  record->team = team_id();
  record->thread = thread_number();
  record->number = reason.number;
  copy_text(record, 0, reason.message);
  copy_text(record, 1, reason.file);
  copy_text(record, 2, reason.function);
  __kmpc_impl_release(SCOPE_SYSTEM);
  __kmpc_impl_atomic_store(&record->kind, reason.kind, SCOPE_SYSTEM);
  __kmpc_impl_release(SCOPE_SYSTEM);
}

// The first thread to come gives its reason. A trap ends all waves, so the others hold theirs back
// until it has.
INLINE _Noreturn void stop_with_access(struct reason reason, const struct bad_access *access) {
  struct stop_record *record = __ompwave_services.stop_record;
  if (!record) {
    TELL_HOST(NEEDS_STOP_RECORD);
    __kmpc_impl_trap();
  }
  lanemask lanes = calling_lanes();
  if (rank_among(lanes) == 0 && __kmpc_impl_atomic_cas(&stop_progress, NOT_STOPPING, WRITING_REASON,
                                                       SCOPE_DEVICE) == NOT_STOPPING) {
    if (access)
      record->access = *access;
    write_reason(record, reason);
    __kmpc_impl_atomic_store(&stop_progress, REASON_WRITTEN, SCOPE_DEVICE);
  }
  __kmpc_impl_sync_lanes(lanes);
  while (__kmpc_impl_atomic_load(&stop_progress, SCOPE_DEVICE) != REASON_WRITTEN)
    __kmpc_impl_pause();
  __kmpc_impl_trap();
}

INLINE _Noreturn void stop_for(struct reason reason) { stop_with_access(reason, NULL); }

DEVICE _Noreturn void __ompwave_stop(const char *message) {
  stop_for((struct reason){.kind = STOP_MESSAGE, .message = message});
}

DEVICE _Noreturn void __ompwave_stop_heap_full(size_t size, const char *purpose) {
  stop_for((struct reason){.kind = STOP_HEAP_FULL, .number = (int64_t)size, .message = purpose});
}

DEVICE_INLINE _Noreturn void __ompwave_stop_assertion(const char *expression, const char *file,
                                                      unsigned line, const char *function) {
  stop_for((struct reason){STOP_ASSERTION, line, expression, file, function});
}

DEVICE_INLINE _Noreturn void __ompwave_stop_with_status(int status) {
  stop_for((struct reason){.kind = STOP_EXIT, .number = status});
}

DEVICE _Noreturn void __ompwave_stop_with_text(int status, const char *message) {
  stop_for((struct reason){.kind = STOP_EXIT, .number = status, .message = message});
}

DEVICE_INLINE _Noreturn void __ompwave_stop_bad_access(struct bad_access access, const char *file,
                                                       unsigned line, const char *function) {
  stop_with_access((struct reason){STOP_BAD_ACCESS, line, file, function, NULL}, &access);
}
