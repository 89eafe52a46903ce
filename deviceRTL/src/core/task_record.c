// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The table of the threads' current tasks.
#include "core/task_record.h"

DEVICE SHARED struct task_table __ompwave_tasks;
