// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start and the end of the runtime.
//
// Nothing is torn down at exit: exit handlers and other threads may still use the devices, and the
// system takes everything back anyway.
#include "process/lifetime.h"

#include "device/driver_exit.h"
#include "images/loader.h"
#include "launch/target_task.h"
#include "observe/observer.h"
#include "process/fault.h"
#include "services/services.h"
#include "support/process_state.h"
#include "support/report.h"

#include <stdlib.h>

static int exit_status;
static bool has_stuck_tasks;

static void finish_work(int status) {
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

static void set_handlers(void) {
  set_exit_action(finish_work);
  set_fault_handler(report_fault);
}

__attribute__((constructor)) void start_runtime(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_handlers);
}

// This runs after every exit handler, so tools see their constructs too, and before libomp ends.
__attribute__((destructor)) static void end_runtime(void) {
  if (process_is_forked())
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
