// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target tasks, which libomp schedules. The runtime wraps libomp's calls that create and submit
// them: to run them on its own threads (see carrier.h), to let them finish before their code goes
// away, and to run a chain of them (see task_chain.h) on one queue and with one wait. The wrappers
// see the program's calls only if libomptarget comes before libomp in the look-up order.
#ifndef OMPWAVE_TARGET_TASK_H
#define OMPWAVE_TARGET_TASK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct region;

// Call for every nowait construct, to notice one whose task went past the wrappers.
void target_task_note_nowait(void);

// Call at the start of a nowait target region. Gives what this thread's task has kept, or null.
struct region *target_task_begin_region(void);

// Inside a target task a region may end unfinished. The task keeps it for the next region of its
// chain, or finishes it.
bool in_target_task(void);
// What checks_note_task said when this thread's target task was made, or 0.
uint64_t target_task_time(void);
void target_task_keep(struct region *unfinished);

// Waits, for a bounded time, until as many target tasks have ended as have been created so far.
// False, after a message, if it gave up.
bool finish_target_tasks(void);

// Runs `work` on a copy of `argument` in a target task that depends on these depend objects.
// The copy is aligned for pointers.
bool target_task_spawn(void (*work)(void *argument), const void *argument, size_t size,
                       int depend_count, void *const *depend_objects);

#endif
