// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Notices the start of exit, and a fork.
#include "support/process_state.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool is_exiting, is_forked;
static void (*exit_action)(int exit_status);

bool process_is_exiting(void) { return is_exiting; }

bool process_is_forked(void) { return is_forked; }

void set_exit_action(void (*action)(int exit_status)) { exit_action = action; }

static void begin_exit(int status, void *unused) {
  (void)unused;
  if (!is_forked && !atomic_exchange(&is_exiting, true) && exit_action)
    exit_action(status);
}

void watch_for_exit(void) { on_exit(begin_exit, NULL); }

static void enter_child(void) { is_forked = true; }

void watch_for_fork(void) { pthread_atfork(NULL, NULL, enter_child); }
