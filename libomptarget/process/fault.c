// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Names the kernel, the construct and the variable behind a fault, and ends the program. Other
// threads may hold any lock and never release it, so every wait here is bounded.
#include "process/fault.h"

#include "device/queue.h"
#include "images/kernel.h"
#include "process/bad_access.h"
#include "services/services.h"
#include "support/debugger.h"
#include "support/report.h"
#include "support/source_location.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { LOCK_SECONDS = 1 };
enum { PAGE_SIZE = 4096, NEAR_NULL = 1 << 16, FAR = 1 << 30, MOST_NEAREST = 8 };

static bool try_lock(pthread_mutex_t *lock) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += LOCK_SECONDS;
  return pthread_mutex_timedlock(lock, &deadline) == 0;
}

static void report_kernel(const char *lead, const struct kernel *kernel) {
  if (!kernel) {
    report("  %s a constructor or destructor of device variables", lead);
    return;
  }
  struct source_location place = kernel_location(kernel->location, kernel->name);
  if (!place.line)
    report("  %s kernel %s", lead, kernel->name);
  else
    report("  %s kernel %s, the target construct at %.*s%s%d in %.*s", lead, kernel->name,
           place.file_length, place.file, place.file_length ? ":" : "line ", place.line,
           place.name_length, place.name);
}

// If the lock is not to be had, its holder is waiting for the faulted device, not changing the
// list.
static void report_kernels(struct device *device, const struct device_fault *fault) {
  (void)try_lock(&device->images_lock);
  if (fault->kernel) {
    report_kernel("in", kernel_with_handle(device, fault->kernel));
    return;
  }
  for (size_t i = 0; i < fault->suspect_count; i++)
    report_kernel("perhaps in", kernel_with_handle(device, fault->suspects[i]));
  if (fault->suspect_count && device->plugin->suspects_advice)
    report("  %s", device->plugin->suspects_advice);
}

// A driver gives only the page of a fault, and several small variables can share it.
struct nearest {
  uint64_t page, distance;
  const struct mapping *mappings[MOST_NEAREST];
  size_t count;
};

static void keep_if_nearest(struct mapping *mapping, void *context) {
  struct nearest *nearest = context;
  uint64_t start = (uintptr_t)mapping->device, end = start + mapping->size, distance = 0;
  if (start > nearest->page + PAGE_SIZE)
    distance = start - (nearest->page + PAGE_SIZE);
  else if (end < nearest->page)
    distance = nearest->page - end;
  if (distance < nearest->distance) {
    nearest->distance = distance;
    nearest->count = 0;
  }
  if (distance == nearest->distance && nearest->count < MOST_NEAREST)
    nearest->mappings[nearest->count++] = mapping;
}

// clang 19 maps the pointer in map(v->data[0:n]) too. Later ones follow OpenMP, by which v keeps
// its host value. Without the fault's page, any such section of a running region is a suspect.
struct suspects {
  const struct device_fault *fault;
  size_t count;
};

static void report_if_pointer_is_absent(struct mapping *mapping, void *context) {
  struct suspects *suspects = context;
  const struct device_fault *fault = suspects->fault;
  uintptr_t pointer = (uintptr_t)mapping->absent_pointer;
  bool is_suspect = fault->has_address ? pointer / PAGE_SIZE == fault->address / PAGE_SIZE
                                       : mapping->counts[COUNT_REGIONS] > 0;
  if (!pointer || !is_suspect || suspects->count++ >= MOST_NEAREST)
    return;
  report("  %s is mapped, but the pointer to it, at %p, is not",
         describe_variable(mapping->name, mapping->host, mapping->size).text,
         mapping->absent_pointer);
  struct source_location section = variable_location(mapping->name);
  const char *bracket = memrchr(section.name, '[', (size_t)section.name_length);
  int length = bracket ? (int)(bracket - section.name) : 0;
  if (length)
    report("  if the kernel reads that pointer, add map(%.*s) beside the section", length,
           section.name);
  else
    report("  if the kernel reads that pointer, map it too: add map(v->data) beside "
           "map(v->data[0:n])");
}

static void report_absent_pointers(struct mapping_table *table, const struct device_fault *fault) {
  if (!try_lock(&table->lock))
    return;
  mapping_table_each(table, report_if_pointer_is_absent, &(struct suspects){.fault = fault});
  pthread_mutex_unlock(&table->lock);
}

static void report_variables(struct mapping_table *table, uint64_t page) {
  if (page < NEAR_NULL) {
    report("  that is a null pointer, or a small offset from one");
    return;
  }
  if (!try_lock(&table->lock))
    return;
  void *address = (void *)(uintptr_t)page;
  struct nearest nearest = {.page = page, .distance = UINT64_MAX};
  mapping_table_each(table, keep_if_nearest, &nearest);
  const struct mapping *mapping = mapping_table_find(table, address, PAGE_SIZE);
  if (nearest.distance > FAR && msync(address, PAGE_SIZE, MS_ASYNC) == 0) {
    report("  that is probably host memory: map what the pointer points to, with the pointer as "
           "its base");
    if (mapping)
      report("  the nearest mapped variable on the host is %s",
             describe_variable(mapping->name, mapping->host, mapping->size).text);
    return;
  }
  if (nearest.count == 0)
    report("  no variable is mapped on the device");
  else if (nearest.distance > FAR)
    report("  that is far from all mapped data, so the pointer may be uninitialised");
  for (size_t i = 0; i < nearest.count; i++) {
    mapping = nearest.mappings[i];
    char relation[64] = "at that page";
    if (nearest.distance)
      snprintf(relation, sizeof relation, "%" PRIu64 " bytes %s that page", nearest.distance,
               (uintptr_t)mapping->device < page ? "below" : "above");
    report("  %s mapped variable is %s, %s", nearest.count > 1 ? "a nearest" : "the nearest",
           describe_variable(mapping->name, mapping->device, mapping->size).text, relation);
  }
}

static bool is_suspect(const struct device_fault *fault, const struct plugin_kernel *kernel) {
  for (size_t i = 0; !fault->kernel && i < fault->suspect_count; i++)
    if (fault->suspects[i] == kernel)
      return true;
  return kernel == fault->kernel;
}

// The thread that launched the kernel; failing that, one that has launched any; or else this one.
static pthread_t find_launcher(const struct device *device, const struct device_fault *fault) {
  pthread_t launcher = pthread_self();
  for (const struct queue *queue = device->all_queues; queue; queue = queue->next) {
    const struct plugin_kernel *kernel = queue->last_kernel;
    if (kernel)
      launcher = queue->launcher;
    if (kernel && is_suspect(fault, kernel))
      break;
  }
  return launcher;
}

void report_fault(void *context, const struct device_fault *fault) {
  begin_fatal_report();
  struct device *device = context;
  struct device_stop stop;
  bool has_stop = false;
  if (device->state == DEVICE_STARTED) {
    services_flush_output(device->services);
    has_stop = services_find_stop(device->services, &stop);
  }
  fflush(stdout);
  if (has_stop && stop.is_quiet)
    end_program(0);

  const char *name = device->properties->name;
  if (has_stop && stop.record.kind == STOP_BAD_ACCESS)
    report_bad_access(device, &stop.record);
  else if (has_stop)
    report("%s, on device %d (%s)", stop.text, device->number, name);
  else if (fault->has_address)
    report("%s in the page at %#" PRIx64 " on device %d (%s)", fault->cause, fault->address,
           device->number, name);
  else
    report("%s on device %d (%s)", fault->cause, device->number, name);
  report_kernels(device, fault);
  if (!has_stop)
    report_absent_pointers(&device->mappings, fault);
  if (fault->has_address && !has_stop)
    report_variables(&device->mappings, fault->address / PAGE_SIZE * PAGE_SIZE);
  if (has_stop && stop.is_exit)
    end_program(stop.exit_status);
  stop_in_debugger(find_launcher(device, fault));
  end_program(EXIT_FAILURE);
}
