// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Wraps __cxa_atexit, to postpone the drivers' exit handlers.
#include "device/driver_exit.h"

#include "support/clang_abi.h"
#include "support/process_state.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef int register_function(void (*function)(void *), void *argument, void *library);
EXPORT register_function __cxa_atexit;

struct handler {
  void (*function)(void *);
  void *argument;
  STAILQ_ENTRY(handler) next;
};

static register_function *_Atomic libc_register; // null until the wrapper is first called
static _Thread_local bool is_in_driver;
// Only the exiting thread touches these.
static STAILQ_HEAD(, handler) postponed = STAILQ_HEAD_INITIALIZER(postponed);
static bool have_drivers_ended;

void enter_driver(void) { is_in_driver = true; }

// The runtime's own handler must come due first, to tell an exit from a dlclose.
void leave_driver(void) {
  is_in_driver = false;
  watch_for_exit();
}

static void run(struct handler *handler) {
  handler->function(handler->argument);
  free(handler);
}

static void run_or_postpone(void *argument) {
  struct handler *handler = argument;
  if (process_is_exiting() && !have_drivers_ended)
    STAILQ_INSERT_TAIL(&postponed, handler, next);
  else
    run(handler);
}

void end_drivers(void) {
  have_drivers_ended = true;
  for (struct handler *handler; (handler = STAILQ_FIRST(&postponed));) {
    STAILQ_REMOVE_HEAD(&postponed, next);
    run(handler);
  }
}

bool drivers_are_held(void) { return libc_register != NULL; }

int __cxa_atexit(void (*function)(void *), void *argument, void *library) {
  if (!libc_register)
    libc_register = (register_function *)dlsym(RTLD_NEXT, "__cxa_atexit");
  struct handler *handler = is_in_driver ? malloc(sizeof *handler) : NULL;
  if (!handler)
    return libc_register(function, argument, library);
  *handler = (struct handler){.function = function, .argument = argument};
  return libc_register(run_or_postpone, handler, library);
}
