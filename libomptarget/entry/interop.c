// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The interop construct and its routines, which hand a library the driver's device and a queue.
#include "device/queue.h"
#include "entry/selection.h"
#include "support/array.h"
#include "support/clang_abi.h"
#include "support/report.h"

#include <omp.h>
#include <stdlib.h>

void __kmpc_omp_wait_deps(const struct ident *ident, int32_t thread, int32_t count, void *list,
                          int32_t noalias_count, void *noalias_list);

// Every object has a queue, because clang passes only `target` when `targetsync` is given too.
struct interop {
  struct queue *queue;
  struct native_handles handles;
};

// A property's type is the code that a query for another type returns.
static const struct property {
  const char *name;
  omp_interop_rc_t type;
  const char *description;
} properties[] = {
    [-omp_ipr_fr_id] = {"fr_id", omp_irc_type_int, "omp_interop_fr_t"},
    [-omp_ipr_fr_name] = {"fr_name", omp_irc_type_str, "const char *"},
    [-omp_ipr_vendor] = {"vendor", omp_irc_type_int, "int"},
    [-omp_ipr_vendor_name] = {"vendor_name", omp_irc_type_str, "const char *"},
    [-omp_ipr_device_num] = {"device_num", omp_irc_type_int, "int"},
    [-omp_ipr_platform] = {"platform", omp_irc_type_ptr, "void *"},
    [-omp_ipr_device] = {"device", omp_irc_type_ptr, "void *"},
    [-omp_ipr_device_context] = {"device_context", omp_irc_type_ptr, "void *"},
    [-omp_ipr_targetsync] = {"targetsync", omp_irc_type_ptr, "void *"},
};

union value {
  omp_intptr_t number;
  void *pointer;
  const char *text;
};

static const struct property *find_property(omp_interop_property_t id) {
  return id < 0 && id >= omp_ipr_first ? &properties[-id] : NULL;
}

static union value value_of(const struct interop *interop, omp_interop_property_t id) {
  const struct device *device = interop->queue->device;
  const union value values[] = {
      [-omp_ipr_fr_id] = {.number = interop->handles.runtime_id},
      [-omp_ipr_fr_name] = {.text = interop->handles.runtime_name},
      [-omp_ipr_vendor] = {.number = device->plugin->vendor_id},
      [-omp_ipr_vendor_name] = {.text = device->plugin->vendor_name},
      [-omp_ipr_device_num] = {.number = device->number},
      [-omp_ipr_platform] = {.pointer = interop->handles.platform},
      [-omp_ipr_device] = {.pointer = interop->handles.device},
      [-omp_ipr_device_context] = {.pointer = interop->handles.context},
      [-omp_ipr_targetsync] = {.pointer = interop->handles.queue},
  };
  return values[-id];
}

static omp_interop_rc_t check_query(const struct interop *interop, omp_interop_property_t id,
                                    omp_interop_rc_t type) {
  const struct property *property = find_property(id);
  if (!interop)
    return omp_irc_empty;
  if (!property)
    return omp_irc_out_of_range;
  // A driver's handle of a device may be 0.
  if (property->type == omp_irc_type_ptr && id != omp_ipr_device && !value_of(interop, id).pointer)
    return omp_irc_no_value;
  return property->type == type ? omp_irc_success : property->type;
}

static union value query(const struct interop *interop, omp_interop_property_t id,
                         omp_interop_rc_t type, int *return_code) {
  omp_interop_rc_t code = check_query(interop, id, type);
  if (return_code)
    *return_code = code;
  return code == omp_irc_success ? value_of(interop, id) : (union value){0};
}

// The construct's task is never deferred, so `nowait` changes nothing.
static void wait_for_dependences(const struct ident *ident, int32_t thread, int32_t count,
                                 void *list) {
  if (count > 0)
    __kmpc_omp_wait_deps(ident, thread, count, list, 0, NULL);
}

static enum status create_interop(struct device *device, omp_interop_t *object) {
  struct interop *interop = calloc(1, sizeof *interop);
  if (!interop)
    return out_of_host_memory();
  enum status status = queue_borrow(device, &interop->queue);
  if (status == STATUS_OK)
    status = device->plugin->native_handles(interop->queue->handle, &interop->handles);
  if (status != STATUS_OK) {
    free(interop);
    return status;
  }
  *object = interop;
  return STATUS_OK;
}

EXPORT void __tgt_interop_init(const struct ident *ident, int32_t thread, omp_interop_t *object,
                               int32_t type, int32_t device_number, int32_t dependence_count,
                               void *dependences, int32_t nowait) {
  (void)type, (void)nowait;
  wait_for_dependences(ident, thread, dependence_count, dependences);
  *object = omp_interop_none;
  struct device *device = device_for_construct(device_number, ident_location(ident));
  if (device && create_interop(device, object) != STATUS_OK) {
    add_context(STATUS_ERROR, "cannot initialise an interop object on device %d", device->number);
    exit_with_failure(ident_location(ident));
  }
}

EXPORT void __tgt_interop_use(const struct ident *ident, int32_t thread, omp_interop_t *object,
                              int32_t device_number, int32_t dependence_count, void *dependences,
                              int32_t nowait) {
  (void)nowait;
  wait_for_dependences(ident, thread, dependence_count, dependences);
  struct interop *interop = *object;
  if (!interop)
    return;
  int own_number = interop->queue->device->number;
  interop->queue->has_work = true; // the library's
  enum status status = device_number == DEFAULT_DEVICE || device_number == own_number
                           ? queue_wait(interop->queue)
                           : fail("the interop object belongs to device %d, not to device %d",
                                  own_number, device_number);
  if (status != STATUS_OK)
    exit_with_failure(ident_location(ident));
}

EXPORT void __tgt_interop_destroy(const struct ident *ident, int32_t thread, omp_interop_t *object,
                                  int32_t device_number, int32_t dependence_count,
                                  void *dependences, int32_t nowait) {
  __tgt_interop_use(ident, thread, object, device_number, dependence_count, dependences, nowait);
  struct interop *interop = *object;
  if (!interop)
    return;
  const struct plugin *plugin = interop->queue->device->plugin;
  if (plugin->take_back_handles)
    plugin->take_back_handles(interop->queue->handle);
  queue_return(interop->queue);
  free(interop);
  *object = omp_interop_none;
}

EXPORT int omp_get_num_interop_properties(omp_interop_t interop) {
  (void)interop;
  return 0;
}

EXPORT omp_intptr_t omp_get_interop_int(omp_interop_t interop, omp_interop_property_t id,
                                        int *return_code) {
  return query(interop, id, omp_irc_type_int, return_code).number;
}

EXPORT void *omp_get_interop_ptr(omp_interop_t interop, omp_interop_property_t id,
                                 int *return_code) {
  return query(interop, id, omp_irc_type_ptr, return_code).pointer;
}

EXPORT const char *omp_get_interop_str(omp_interop_t interop, omp_interop_property_t id,
                                       int *return_code) {
  return query(interop, id, omp_irc_type_str, return_code).text;
}

EXPORT const char *omp_get_interop_name(omp_interop_t interop, omp_interop_property_t id) {
  (void)interop;
  const struct property *property = find_property(id);
  return property ? property->name : NULL;
}

EXPORT const char *omp_get_interop_type_desc(omp_interop_t interop, omp_interop_property_t id) {
  const struct property *property = find_property(id);
  bool has_value = property && check_query(interop, id, property->type) == omp_irc_success;
  return has_value ? property->description : NULL;
}

EXPORT const char *omp_get_interop_rc_desc(omp_interop_t interop, omp_interop_rc_t code) {
  (void)interop;
  static const char *const descriptions[] = {
      [omp_irc_no_value - omp_irc_other] = "the property has no value for this runtime",
      [omp_irc_success - omp_irc_other] = "success",
      [omp_irc_empty - omp_irc_other] = "the interop object is omp_interop_none",
      [omp_irc_out_of_range - omp_irc_other] = "there is no such property",
      [omp_irc_type_int - omp_irc_other] = "the property is an integer: use omp_get_interop_int",
      [omp_irc_type_ptr - omp_irc_other] = "the property is a pointer: use omp_get_interop_ptr",
      [omp_irc_type_str - omp_irc_other] = "the property is a string: use omp_get_interop_str",
      [0] = "the query failed",
  };
  return code >= omp_irc_other && code <= omp_irc_no_value ? descriptions[code - omp_irc_other]
                                                           : NULL;
}
