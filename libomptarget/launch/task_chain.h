// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Chains of target tasks that libomp sees as one.
//
// Suppose that a task has the same depend list as an unfinished sibling, with an `out` in it, and
// that no task between them depends on that sibling. Then it need wait for the sibling alone, and
// whatever comes to wait for either waits for both. So it can join the sibling's chain, and be run
// right after it by the same libomp task.
#ifndef OMPWAVE_TASK_CHAIN_H
#define OMPWAVE_TASK_CHAIN_H

#include "ompwave/ident.h"
#include "ompwave/task_abi.h"

#include <stdbool.h>

enum { MOST_CHAIN_DEPENDENCES = 8 };

// What a task is submitted with.
struct submission {
  const struct ident *ident;
  int32_t thread;
  const void *parent;
  int default_device;
  int32_t count;
  struct dependence *dependences;
};

struct chain_member {
  struct chain_member *next;
};

// It belongs to its carrier. Its fields are guarded by a lock in task_chain.c.
struct chain {
  const void *parent;
  int default_device;
  int32_t count;
  struct dependence dependences[MOST_CHAIN_DEPENDENCES];
  struct chain_member *first, *last; // that have joined and not been taken
};

// False is certain for the chains that the calling task has opened.
bool any_chain_is_open(void);

// Call for every task with dependences. Adds `member`, which may be null, to the chain that it can
// join, and is then true. Otherwise closes the chains that the task comes after.
bool chain_join(const struct submission *submission, struct chain_member *member);

// Lets later tasks join one that has joined none, if its dependences allow.
void chain_open(struct chain *chain, const struct submission *submission);

void chain_close_all(const void *parent);

// In the child of a fork, which has none of the threads that ran the chains.
void chains_forget(void);

// The members that have joined since the last call, in order.
struct chain_member *chain_take(struct chain *chain);

// False if members are waiting to be taken. Otherwise none can join, and the chain may go away.
bool chain_close_if_empty(struct chain *chain);

#endif
