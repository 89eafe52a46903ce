// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One thread waiting for another of its team.
#include "core/waiting.h"

#include "core/stop.h"
#include "core/team.h"

// The plugin looks for calls to it in the machine code.
#if !LANES_ADVANCE_INDEPENDENTLY
NOINLINE
#endif
DEVICE void __ompwave_wait_for_thread(void) {
  if (!LANES_ADVANCE_INDEPENDENTLY && !thread_per_wave() && team_size() > 1) {
    static volatile bool has_waited __attribute__((section(WAITING_SECTION)));
    __ompwave_waiting_marker = has_waited = true;
    __ompwave_stop("a kernel that does not run one thread on each wave had to wait for a lock or "
                   "for its turn in an ordered loop");
  }
  __kmpc_impl_pause();
}
