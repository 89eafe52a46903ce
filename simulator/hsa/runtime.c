// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: starting and ending, facts about the system, and the words for each status.
#include "checks/checks.h"
#include "gpu/scheduler.h"
#include "hsa/api.h"
#include "hsa/callbacks.h"
#include "hsa/queues.h"
#include "memory/zones.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint open_count; // written under lock
static bool configured;        // guarded by lock

bool runtime_is_open(void) { return open_count > 0; }

hsa_status_t hsa_init(void) {
  pthread_mutex_lock(&lock);
  if (!configured) {
    front_end = &hsa_front_end;
    configured = machine_configure(false) && zones_reserve();
    checks_start();
  }
  bool opened = configured;
  open_count += opened;
  pthread_mutex_unlock(&lock);
  return opened ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_shut_down(void) {
  pthread_mutex_lock(&lock);
  bool was_open = open_count;
  if (was_open && !--open_count) {
    scheduler_stop_all_queues();
    callbacks_forget_system_handlers();
  }
  pthread_mutex_unlock(&lock);
  return was_open ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_NOT_INITIALIZED;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value) {
  REQUIRE_OPEN();
  REQUIRE(value, INVALID_ARGUMENT);
  switch ((int)attribute) {
  case HSA_SYSTEM_INFO_VERSION_MAJOR:
  case HSA_SYSTEM_INFO_VERSION_MINOR:
    return ANSWER(value, uint16_t, 1);
  case HSA_SYSTEM_INFO_TIMESTAMP:
    return ANSWER(value, uint64_t, now_ticks() * NANOSECONDS_PER_TICK);
  case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
    return ANSWER(value, uint64_t, SECOND);
  case HSA_SYSTEM_INFO_SIGNAL_MAX_WAIT:
    return ANSWER(value, uint64_t, FOREVER);
  case HSA_SYSTEM_INFO_ENDIANNESS:
    return ANSWER(value, hsa_endianness_t, HSA_ENDIANNESS_LITTLE);
  case HSA_SYSTEM_INFO_MACHINE_MODEL:
    return ANSWER(value, hsa_machine_model_t, HSA_MACHINE_MODEL_LARGE);
  case HSA_SYSTEM_INFO_EXTENSIONS:
    return ANSWER(value, uint8_t[128], 0);
  case HSA_AMD_SYSTEM_INFO_BUILD_VERSION:
    return ANSWER(value, const char *, "simulator");
  case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    return ANSWER(value, bool, true);
  case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
  case SYSTEM_INFO_XNACK_ENABLED:
    return ANSWER(value, bool, machine_has_xnack());
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback,
                                                   void *data) {
  REQUIRE_OPEN();
  REQUIRE(callback, INVALID_ARGUMENT);
  callbacks_add_system_handler(callback, data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_async_function(void (*callback)(void *arg), void *arg) {
  REQUIRE_OPEN();
  REQUIRE(callback, INVALID_ARGUMENT);
  callbacks_add_function(callback, arg);
  return HSA_STATUS_SUCCESS;
}

#define STATUS(name, words) {HSA_STATUS_##name, "HSA_STATUS_" #name ": " words}

static const struct {
  int status;
  const char *text;
} statuses[] = {
    STATUS(SUCCESS, "no error"),
    STATUS(INFO_BREAK, "a callback ended the iteration"),
    STATUS(ERROR, "an error of no particular kind"),
    STATUS(ERROR_INVALID_ARGUMENT, "an argument is wrong"),
    STATUS(ERROR_INVALID_QUEUE_CREATION, "the agent has no such queues"),
    STATUS(ERROR_INVALID_ALLOCATION, "the allocation is not valid"),
    STATUS(ERROR_INVALID_AGENT, "the agent is not valid"),
    STATUS(ERROR_INVALID_REGION, "the region is not valid"),
    STATUS(ERROR_INVALID_SIGNAL, "the signal is not valid"),
    STATUS(ERROR_INVALID_QUEUE, "the queue is not valid"),
    STATUS(ERROR_OUT_OF_RESOURCES, "memory or another resource has run out"),
    STATUS(ERROR_INVALID_PACKET_FORMAT, "a packet is malformed"),
    STATUS(ERROR_RESOURCE_FREE, "a resource could not be freed"),
    STATUS(ERROR_NOT_INITIALIZED, "hsa_init has not been called"),
    STATUS(ERROR_REFCOUNT_OVERFLOW, "there are too many references"),
    STATUS(ERROR_INCOMPATIBLE_ARGUMENTS, "the arguments do not go together"),
    STATUS(ERROR_INVALID_INDEX, "the index is not valid"),
    STATUS(ERROR_INVALID_ISA, "the instruction set is not valid"),
    STATUS(ERROR_INVALID_ISA_NAME, "no instruction set has that name"),
    STATUS(ERROR_INVALID_CODE_OBJECT, "the code object is not valid"),
    STATUS(ERROR_INVALID_EXECUTABLE, "the executable is not valid"),
    STATUS(ERROR_FROZEN_EXECUTABLE, "the executable is frozen"),
    STATUS(ERROR_INVALID_SYMBOL_NAME, "no symbol has that name"),
    STATUS(ERROR_VARIABLE_ALREADY_DEFINED, "a variable is defined twice"),
    STATUS(ERROR_VARIABLE_UNDEFINED, "a variable is not defined"),
    STATUS(ERROR_EXCEPTION, "a kernel raised an exception"),
    STATUS(ERROR_INVALID_CODE_SYMBOL, "the code object's symbol is not valid"),
    STATUS(ERROR_INVALID_EXECUTABLE_SYMBOL, "the executable's symbol is not valid"),
    STATUS(ERROR_INVALID_FILE, "the file is not valid"),
    STATUS(ERROR_INVALID_CODE_OBJECT_READER, "the code object reader is not valid"),
    STATUS(ERROR_INVALID_CACHE, "the cache is not valid"),
    STATUS(ERROR_INVALID_WAVEFRONT, "the wavefront is not valid"),
    STATUS(ERROR_INVALID_SIGNAL_GROUP, "the signal group is not valid"),
    STATUS(ERROR_INVALID_RUNTIME_STATE, "the runtime is in the wrong state"),
    STATUS(ERROR_FATAL, "the queue cannot go on"),
    STATUS(ERROR_INVALID_MEMORY_POOL, "the memory pool is not valid"),
    STATUS(ERROR_MEMORY_APERTURE_VIOLATION, "a kernel went outside its memory"),
    STATUS(ERROR_ILLEGAL_INSTRUCTION, "a kernel met an instruction that cannot run"),
    STATUS(ERROR_MEMORY_FAULT, "a kernel touched memory that it cannot reach"),
};

hsa_status_t hsa_status_string(hsa_status_t status, const char **status_string) {
  REQUIRE(status_string, INVALID_ARGUMENT);
  for (size_t i = 0; i < COUNT_OF(statuses); i++)
    if (statuses[i].status == (int)status) {
      *status_string = statuses[i].text;
      return HSA_STATUS_SUCCESS;
    }
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}
