// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start and the end of the runtime.
//
// Nothing is torn down at exit: exit handlers and other threads may still use the devices, and the
// system takes everything back anyway.
#include "process/lifetime.h"

#include "checks/findings.h"
#include "checks/kernel_findings.h"
#include "device/driver_exit.h"
#include "images/image_choice.h"
#include "images/loader.h"
#include "launch/carrier.h"
#include "launch/target_task.h"
#include "observe/observer.h"
#include "process/fault.h"
#include "services/services.h"
#include "support/process_state.h"
#include "support/report.h"

#include <stdlib.h>

static bool has_stuck_tasks;

void finish_at_exit(const struct library *library) {
  has_stuck_tasks = has_stuck_tasks || !finish_target_tasks();
  for (int number = 0; device_at(number); number++) {
    struct device *device = device_at(number);
    if (device->state != DEVICE_STARTED)
      continue;
    images_finish(device, library);
    services_flush_output(device->services);
  }
}

// A library's device objects last as long as its objects on the host, if the drivers do.
static void begin_exit(void) {
  if (drivers_are_held())
    has_stuck_tasks = has_stuck_tasks || !finish_target_tasks();
  else
    finish_at_exit(NULL);
}

static void set_handlers(void) {
  set_exit_action(begin_exit);
  set_fault_handler(report_fault);
  set_finding_listener(explain_kernel_finding);
  set_listing_hook(announce_images);
  watch_main_thread();
}

__attribute__((constructor)) void start_runtime(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_handlers);
}

// This runs after every exit handler, so tools see their constructs too, and before libomp ends.
__attribute__((destructor)) static void end_runtime(void) {
  // libomp would wait without end for helper threads that only the parent has.
  if (process_is_forked() && libomp_has_helpers())
    end_program(exit_status());
  if (process_is_forked())
    return;
  set_exit_action(NULL);
  finish_at_exit(NULL);
  carriers_end();
  for (int number = 0; device_at(number); number++)
    if (device_at(number)->announced_serial != UINT64_MAX)
      observe_device_end(number);
  observer_stop();
  findings_end();
  // libomp would wait for them without end.
  if (has_stuck_tasks)
    end_program(exit_status());
  end_drivers();
}
