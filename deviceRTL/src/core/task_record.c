// The table of the threads' current tasks.
#include "core/task_record.h"

DEVICE SHARED struct task_table __ompwave_tasks;
