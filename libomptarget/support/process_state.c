// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Notices the start of exit, and a fork.
#include "support/process_state.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// glibc's call behind the destructors of C++'s thread_local objects.
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);
extern void *__dso_handle;

static atomic_bool is_exiting, is_forked;
static void (*_Atomic exit_action)(void);
static int status_of_exit = EXIT_FAILURE;

bool process_is_exiting(void) { return is_exiting; }

bool process_is_forked(void) { return is_forked; }

int exit_status(void) { return status_of_exit; }

void note_exit(void) { is_exiting = true; }

void set_exit_action(void (*action)(void)) { exit_action = action; }

static void begin_exit(int status, void *unused) {
  (void)unused;
  status_of_exit = status;
  note_exit();
  void (*action)(void) = atomic_exchange(&exit_action, NULL);
  if (action && !is_forked)
    action();
}

void watch_for_exit(void) { on_exit(begin_exit, NULL); }

void at_thread_end(void (*function)(void *)) {
  __cxa_thread_atexit_impl(function, NULL, (void *)&__dso_handle);
}

bool is_main_thread(void) {
  static _Thread_local enum { UNKNOWN, MAIN, OTHER } role;
  if (role == UNKNOWN)
    role = gettid() == getpid() ? MAIN : OTHER;
  return role == MAIN;
}

static void end_main_thread(void *unused) {
  (void)unused;
  note_exit();
}

// The main thread's functions run at exit and at no other time, before every exit handler.
void watch_main_thread(void) {
  if (is_main_thread())
    at_thread_end(end_main_thread);
}

static void enter_child(void) { is_forked = true; }

void watch_for_fork(void) { pthread_atfork(NULL, NULL, enter_child); }
