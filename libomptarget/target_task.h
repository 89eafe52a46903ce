// Target tasks, which libomp schedules. The runtime wraps libomp's calls that create and submit
// them, for two ends: to let them finish before their code goes away, and to chain them.
//
// A task may end with its kernel still running if the next sibling with dependences is a target
// region that depends on it and covers its depend list. Whatever waits for the first task then
// waits for the second as well, which continues on the same queue. The wrappers see the program's
// calls only if libomptarget comes before libomp in the look-up order; otherwise each task waits.
#ifndef OMPWAVE_TARGET_TASK_H
#define OMPWAVE_TARGET_TASK_H

#include <stdbool.h>
#include <stddef.h>

struct region;

// Call at the start of every target region. Gives what this thread's task has inherited, or null.
struct region *target_task_begin_region(void);

// Whether this thread's task has such a successor, and may call target_task_hand_over.
bool target_task_has_successor(void);
void target_task_hand_over(struct region *unfinished);

// Waits, for a bounded time, until as many target tasks have ended as have been created so far.
// False, after a message, if it gave up.
bool finish_target_tasks(void);

// Runs `work` on a copy of `argument` in a target task that depends on these depend objects.
// The copy is aligned for pointers.
bool target_task_spawn(void (*work)(void *argument), const void *argument, size_t size,
                       int depend_count, void *const *depend_objects);

#endif
