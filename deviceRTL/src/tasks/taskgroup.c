// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The cancellation of taskgroups.
#include "tasks/taskgroup.h"

DEVICE void __ompwave_cancel_taskgroup(void) {
  struct taskgroup *group = innermost_taskgroup();
  if (group)
    group->is_cancelled = true;
}

DEVICE bool __ompwave_taskgroup_is_cancelled(void) {
  const struct taskgroup *group = innermost_taskgroup();
  while (group && !group->is_cancelled)
    group = group->outer;
  return group != NULL;
}
