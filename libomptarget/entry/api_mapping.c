// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines that ask the mapping table, or put the program's own device memory in it.
#include "checks/checks.h"
#include "entry/routine.h"
#include "support/clang_abi.h"
#include "support/source_location.h"

#include <inttypes.h>
#include <stdio.h>

// For the host, which has everything, `*address` is `host`.
static enum status find_on_device(const void *host, int number, bool tells_address,
                                  void **address) {
  struct device *device;
  *address = NULL;
  TRY(device_for_routine(number, &device));
  if (!device) {
    *address = (void *)host;
    return STATUS_OK;
  }
  pthread_mutex_lock(&device->mappings.lock);
  struct mapping *mapping = mapping_table_find(&device->mappings, host, 0);
  if (mapping && mapping->state != MAPPING_LEAVING)
    *address = mapping_translate(mapping, host);
  if (*address && tells_address)
    checks_note_exposure(mapping);
  pthread_mutex_unlock(&device->mappings.lock);
  return STATUS_OK;
}

EXPORT int omp_target_is_present(const void *host, int device) {
  void *address;
  routine_result(THIS_ROUTINE, find_on_device(host, device, false, &address));
  return address != NULL;
}

EXPORT void *omp_get_mapped_ptr(const void *host, int device) {
  void *address;
  routine_result(THIS_ROUTINE, find_on_device(host, device, true, &address));
  return address;
}

EXPORT int omp_target_is_accessible(const void *host, size_t size, int number) {
  struct device *device;
  if (routine_result(THIS_ROUTINE, device_for_routine(number, &device)) || !host)
    return false;
  return !device || device->properties->reaches_host_memory ||
         device->plugin->pinned_alias(device->handle, host, size ? size : 1) == host;
}

static void observe_association(struct routine routine, const struct device *device,
                                struct data_facts facts) {
  struct observed_region *region = routine_begin(routine, device);
  observe_operation_end(routine_operation(region, facts));
  routine_end(region);
}

// Associating the same two addresses again has no effect.
static enum status associate(struct mapping_table *table, void *host, char *address, size_t size) {
  struct mapping *mapping = mapping_table_find(table, host, size);
  if (mapping && mapping->storage == STORAGE_ASSOCIATED && mapping->host == host &&
      mapping->device == address)
    return STATUS_OK;
  if (mapping)
    return fail("%s overlap %s, which is already mapped", describe_variable(NULL, host, size).text,
                describe_variable(mapping->name, mapping->host, mapping->size).text);
  TRY(mapping_create(host, size ? size : 1, NULL, &mapping));
  mapping->storage = STORAGE_ASSOCIATED;
  mapping->device = address;
  enum status status = mapping_table_insert(table, mapping);
  if (status != STATUS_OK)
    mapping_destroy(mapping);
  return status;
}

static enum status disassociate(struct mapping_table *table, const void *host,
                                struct data_facts *facts) {
  struct mapping *mapping = mapping_table_find(table, host, 0);
  if (!mapping || mapping->storage != STORAGE_ASSOCIATED || mapping->host != host ||
      mapping->state != MAPPING_SETTLED)
    return fail("%p was not given to omp_target_associate_ptr", host);
  if (mapping->counts[COUNT_HOLDS])
    return fail("%p is still mapped with ompx_hold", host);
  if (mapping->counts[COUNT_REGIONS])
    return fail("%p is in use by a target region that is still running", host);
  *facts = (struct data_facts){DATA_DISASSOCIATE, host, mapping->device, .size = mapping->size};
  mapping_table_remove(table, mapping);
  mapping_destroy(mapping);
  return STATUS_OK;
}

// The host has no table, and uses every variable where it is.
EXPORT int omp_target_associate_ptr(const void *host, const void *address, size_t size,
                                    size_t offset, int number) {
  struct device *device = NULL;
  enum status status = host && address ? device_for_routine(number, &device) : fail("null pointer");
  if (status != STATUS_OK || !device)
    return routine_result(THIS_ROUTINE, status);
  char *start = (char *)address + offset;
  pthread_mutex_lock(&device->mappings.lock);
  status = associate(&device->mappings, (void *)host, start, size);
  pthread_mutex_unlock(&device->mappings.lock);
  if (status == STATUS_OK)
    observe_association(THIS_ROUTINE, device,
                        (struct data_facts){DATA_ASSOCIATE, host, start, .size = size});
  return routine_result(THIS_ROUTINE, status);
}

EXPORT int omp_target_disassociate_ptr(const void *host, int number) {
  struct device *device;
  enum status status = device_for_routine(number, &device);
  if (status != STATUS_OK || !device)
    return routine_result(THIS_ROUTINE, status);
  struct data_facts facts = {0};
  pthread_mutex_lock(&device->mappings.lock);
  status = disassociate(&device->mappings, host, &facts);
  pthread_mutex_unlock(&device->mappings.lock);
  if (status == STATUS_OK)
    observe_association(THIS_ROUTINE, device, facts);
  return routine_result(THIS_ROUTINE, status);
}

static void print_mapping(struct mapping *mapping, void *context) {
  (void)context;
  char count[32] = "infinite";
  if (!mapping_is_permanent(mapping))
    snprintf(count, sizeof count, "%" PRIu64,
             mapping->counts[COUNT_REFERENCES] + mapping->counts[COUNT_REGIONS]);
  report("  %s is at %p, with reference count %s and hold count %" PRIu64,
         describe_variable(mapping->name, mapping->host, mapping->size).text,
         (void *)mapping->device, count, mapping->counts[COUNT_HOLDS]);
}

EXPORT void ompx_dump_mapping_tables(void) {
  for (int number = 0; device_at(number); number++) {
    struct mapping_table *table = &device_at(number)->mappings;
    pthread_mutex_lock(&table->lock);
    report("mappings on device %d:%s", number, table->root ? "" : " none");
    mapping_table_each(table, print_mapping, NULL);
    pthread_mutex_unlock(&table->lock);
  }
}
