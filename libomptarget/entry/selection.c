// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Applies OMP_TARGET_OFFLOAD and the default device to a device number.
#include "entry/selection.h"

#include "images/image_choice.h"
#include "images/loader.h"
#include "observe/observer.h"
#include "process/lifetime.h"
#include "support/process_state.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>

void fall_back_to_host(const char *location) {
  if (settings()->offload == OFFLOAD_MANDATORY) {
    fail("%s; stopping, since OMP_TARGET_OFFLOAD is mandatory", failure_message());
    exit_with_failure(location);
  }
  if (failure_is_new())
    report("%s; running on the host instead", failure_message());
}

static void fall_back_without_devices(const char *location) {
  static atomic_bool has_reported;
  bool is_mandatory = settings()->offload == OFFLOAD_MANDATORY;
  if (settings()->offload == OFFLOAD_DISABLED ||
      (!is_mandatory && atomic_exchange(&has_reported, true)))
    return;
  fail_without_devices();
  fall_back_to_host(location);
}

static enum status make_ready(struct device *device) {
  if (process_is_forked())
    return fail("a forked process cannot use the devices that its parent had listed or used: fork "
                "before the first OpenMP device call, or exec");
  start_runtime();
  observer_start();
  return images_catch_up(device);
}

static enum status select_device(int64_t number, const char *location, struct device **device) {
  *device = NULL;
  if (number == INITIAL_DEVICE)
    return STATUS_OK;
  int count = device_count();
  if (count == 0) {
    fall_back_without_devices(location);
    return STATUS_OK;
  }
  if (number < 0 || number > count)
    return fail("there is no device %" PRId64 ": there %s %d device%s, numbered from 0, and %d is "
                "the host",
                number, count == 1 ? "is" : "are", count, count == 1 ? "" : "s", count);
  if (number == count)
    return STATUS_OK;
  if (make_ready(device_at((int)number)) == STATUS_OK)
    *device = device_at((int)number);
  else
    fall_back_to_host(location);
  return STATUS_OK;
}

struct device *device_for_construct(int64_t number, const char *location) {
  bool is_default = number == DEFAULT_DEVICE;
  struct device *device;
  if (select_device(is_default ? default_device_number() : number, location, &device) == STATUS_OK)
    return device;
  if (is_default)
    add_context(STATUS_ERROR, "bad default device (OMP_DEFAULT_DEVICE or omp_set_default_device)");
  exit_with_failure(location);
}

enum status device_for_routine(int number, struct device **device) {
  enum status status = select_device(number, NULL, device);
  if (status != STATUS_OK && (number == INVALID_DEVICE || settings()->offload == OFFLOAD_MANDATORY))
    exit_with_failure(NULL);
  return status;
}
