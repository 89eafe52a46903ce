// Handles exit and fork.
#include "lifetime.h"

#include "common/services.h"
#include "driver_exit.h"
#include "image.h"
#include "observer.h"
#include "report.h"
#include "target_task.h"

#include <stdlib.h>

static atomic_bool is_exiting, is_forked;
static int exit_status;
static bool has_stuck_tasks;

bool process_is_exiting(void) { return is_exiting; }

bool process_is_forked(void) { return is_forked; }

static void begin_exit(int status, void *unused) {
  (void)unused;
  if (is_forked || atomic_exchange(&is_exiting, true))
    return;
  exit_status = status;
  has_stuck_tasks = !finish_target_tasks();
  for (int number = 0; device_at(number); number++) {
    struct device *device = device_at(number);
    if (device->state != DEVICE_STARTED)
      continue;
    images_finish(device);
    services_flush_output(device->services);
  }
}

void watch_for_exit(void) { on_exit(begin_exit, NULL); }

// This runs after every exit handler, so tools see their constructs too, and before libomp ends.
__attribute__((destructor)) static void end_runtime(void) {
  if (is_forked)
    return;
  for (int number = 0; device_at(number); number++)
    if (device_at(number)->state == DEVICE_STARTED)
      observe_device_end(number);
  observer_stop();
  // libomp would wait for them without end.
  if (has_stuck_tasks)
    end_program(exit_status);
  end_drivers();
}

static void enter_child(void) { is_forked = true; }

void watch_for_fork(void) { pthread_atfork(NULL, NULL, enter_child); }
