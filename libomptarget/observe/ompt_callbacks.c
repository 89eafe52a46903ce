// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells an OMPT tool of devices and target regions, by callbacks and by trace records. libomp finds
// and starts the tool, and keeps the callbacks that it registers.
#include "observe/ompt_callbacks.h"

#include "observe/ompt_trace.h"

#include <omp.h>
#include <stdatomic.h>

// libomp calls `initialize` at once if a tool is active, and `finalize` after the tool's own.
void ompt_libomp_connect(ompt_start_tool_result_t *result);

static atomic_bool connected;
static ompt_get_callback_t get_callback;
static ompt_data_t *(*get_task_data)(void), *(*get_target_task_data)(void);

static int on_connect(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  (void)initial_device, (void)data;
  get_callback = (ompt_get_callback_t)lookup("ompt_get_callback");
  get_task_data = (ompt_data_t * (*)(void)) lookup("ompt_get_task_data");
  get_target_task_data = (ompt_data_t * (*)(void)) lookup("ompt_get_target_task_data");
  connected = get_callback && get_task_data && get_target_task_data;
  return connected;
}

static void on_disconnect(ompt_data_t *data) {
  (void)data;
  connected = false;
}

// Asked for each event, since a tool may change its callbacks at any time.
static ompt_callback_t registered(ompt_callbacks_t event) {
  ompt_callback_t callback;
  return connected && get_callback(event, &callback) ? callback : NULL;
}
#define CALLBACK(event) ((ompt_callback_##event##_t)registered(ompt_callback_##event))

static ompt_id_t new_id(void) {
  static _Atomic ompt_id_t last_id;
  return ++last_id;
}

static bool is_construct(const struct observed_region *region) {
  return region->facts.kind != REGION_ROUTINE;
}

static ompt_target_t target_kind(const struct region_facts *facts) {
  static const ompt_target_t kinds[][2] = {
      [REGION_TARGET] = {ompt_target, ompt_target_nowait},
      [REGION_ENTER_DATA] = {ompt_target_enter_data, ompt_target_enter_data_nowait},
      [REGION_EXIT_DATA] = {ompt_target_exit_data, ompt_target_exit_data_nowait},
      [REGION_UPDATE] = {ompt_target_update, ompt_target_update_nowait},
  };
  return kinds[facts->kind][facts->nowait];
}

static ompt_record_target_data_op_t describe_data(const struct observed_operation *operation) {
  static const ompt_target_data_op_t types[] = {
      [DATA_ALLOCATE] = ompt_target_data_alloc,
      [DATA_RELEASE] = ompt_target_data_delete,
      [DATA_TO_DEVICE] = ompt_target_data_transfer_to_device,
      [DATA_TO_HOST] = ompt_target_data_transfer_from_device,
      [DATA_BETWEEN] = ompt_target_data_transfer_from_device,
      [DATA_ASSOCIATE] = ompt_target_data_associate,
      [DATA_DISASSOCIATE] = ompt_target_data_disassociate,
  };
  const struct data_facts *data = &operation->data;
  struct place {
    const void *address;
    int device;
  } here = {data->device_address, operation->region->facts.device},
    there = data->kind == DATA_BETWEEN
                ? (struct place){data->peer_address, data->peer}
                : (struct place){data->host_address, omp_get_initial_device()};
  // Tools written for LLVM's runtime look for the block of a delete in the source.
  bool from_here =
      data->kind == DATA_TO_HOST || data->kind == DATA_BETWEEN || data->kind == DATA_RELEASE;
  struct place from = from_here ? here : there, to = from_here ? there : here;
  return (ompt_record_target_data_op_t){
      .host_op_id = operation->id,
      .optype = types[data->kind],
      .src_addr = (void *)from.address,
      .src_device_num = from.device,
      .dest_addr = (void *)to.address,
      .dest_device_num = to.device,
      .bytes = data->size,
      .end_time = best_times(operation).end,
      .codeptr_ra = operation->region->facts.return_address,
  };
}

// Here and below, a tool that registers both forms of a callback gets the _emi form alone.
static void dispatch_target(struct observed_region *region, ompt_scope_endpoint_t endpoint) {
  const struct region_facts *facts = &region->facts;
  ompt_callback_target_emi_t emi = CALLBACK(target_emi);
  ompt_callback_target_t plain = CALLBACK(target);
  if (emi)
    emi(target_kind(facts), endpoint, facts->device, region->task_data, region->target_task_data,
        &region->target_data, facts->return_address);
  else if (plain)
    plain(target_kind(facts), endpoint, facts->device, region->task_data, region->id,
          facts->return_address);
}

// The plain form comes at the end, when an allocation has its address.
static void dispatch_data(struct observed_operation *operation, ompt_scope_endpoint_t endpoint) {
  struct observed_region *region = operation->region;
  ompt_record_target_data_op_t data = describe_data(operation);
  ompt_callback_target_data_op_emi_t emi = CALLBACK(target_data_op_emi);
  ompt_callback_target_data_op_t plain = CALLBACK(target_data_op);
  if (emi)
    emi(endpoint, region->target_task_data, &region->target_data, &operation->id, data.optype,
        data.src_addr, data.src_device_num, data.dest_addr, data.dest_device_num, data.bytes,
        data.codeptr_ra);
  else if (plain && endpoint == ompt_scope_end)
    plain(region->id, operation->id, data.optype, data.src_addr, data.src_device_num,
          data.dest_addr, data.dest_device_num, data.bytes, data.codeptr_ra);
}

static void dispatch_submit(struct observed_operation *operation, ompt_scope_endpoint_t endpoint) {
  struct observed_region *region = operation->region;
  ompt_callback_target_submit_emi_t emi = CALLBACK(target_submit_emi);
  ompt_callback_target_submit_t plain = CALLBACK(target_submit);
  if (emi)
    emi(endpoint, &region->target_data, &operation->id, operation->kernel.requested_teams);
  else if (plain && endpoint == ompt_scope_begin)
    plain(region->id, operation->id, operation->kernel.requested_teams);
}

// A tool that names regions itself, through the _emi callback, finds its own names in the trace.
static ompt_record_ompt_t new_record(const struct observed_region *region, ompt_callbacks_t type,
                                     uint64_t time) {
  ompt_id_t target_id = region->target_data.value ? region->target_data.value : region->id;
  return (ompt_record_ompt_t){
      .type = type, .time = time, .thread_id = (ompt_id_t)region->thread, .target_id = target_id};
}

static void trace_target(const struct observed_region *region, ompt_scope_endpoint_t endpoint) {
  if (!is_construct(region))
    return;
  uint64_t time = endpoint == ompt_scope_begin ? region->times.start : region->times.end;
  ompt_record_ompt_t record = new_record(region, ompt_callback_target, time);
  record.record.target = (ompt_record_target_t){
      .kind = target_kind(&region->facts),
      .endpoint = endpoint,
      .device_num = region->facts.device,
      .task_id = region->task_data ? region->task_data->value : ompt_id_none,
      .target_id = record.target_id,
      .codeptr_ra = region->facts.return_address,
  };
  trace_record(region->facts.device, &record);
}

static void trace_operation(const struct observed_operation *operation) {
  struct work_times times = best_times(operation);
  ompt_record_ompt_t record =
      new_record(operation->region,
                 operation->is_launch ? ompt_callback_target_submit : ompt_callback_target_data_op,
                 times.start);
  if (operation->is_launch)
    record.record.target_kernel = (ompt_record_target_kernel_t){
        .host_op_id = operation->id,
        .requested_num_teams = operation->kernel.requested_teams,
        .granted_num_teams = (unsigned)operation->kernel.teams,
        .end_time = times.end,
    };
  else
    record.record.target_data_op = describe_data(operation);
  trace_record(operation->region->facts.device, &record);
}

void tool_connect(void) {
  static ompt_start_tool_result_t connection = {.initialize = on_connect,
                                                .finalize = on_disconnect};
  ompt_libomp_connect(&connection);
}

bool tool_listens(void) { return connected; }

void tool_device_start(int device, const struct device_properties *properties) {
  ompt_callback_device_initialize_t callback = CALLBACK(device_initialize);
  if (!callback)
    return;
  ompt_device_t *handle = trace_add_device(device, properties);
  callback(device, properties->target, handle, handle ? trace_lookup : NULL, properties->name);
}

void tool_device_end(int device) {
  if (!connected)
    return;
  trace_end_device(device);
  ompt_callback_device_finalize_t callback = CALLBACK(device_finalize);
  if (callback)
    callback(device);
}

// An image's address serves as its module id.
void tool_image_load(int device, struct image_bytes image) {
  ompt_callback_device_load_t callback = CALLBACK(device_load);
  if (!callback)
    return;
  void *unknown = (void *)ompt_addr_none; // NOLINT(performance-no-int-to-ptr)
  callback(device, /*filename=*/NULL, /*offset_in_file=*/-1, unknown, image.size,
           (void *)image.start, unknown, (uintptr_t)image.start);
}

void tool_image_unload(int device, struct image_bytes image) {
  ompt_callback_device_unload_t callback = CALLBACK(device_unload);
  if (callback)
    callback(device, (uintptr_t)image.start);
}

void tool_region_begin(struct observed_region *region) {
  if (!connected || !is_construct(region))
    return;
  region->id = new_id();
  region->task_data = get_task_data();
  region->target_task_data = get_target_task_data();
  dispatch_target(region, ompt_scope_begin);
}

// The records come first, so that a tool that flushes in its callback gets this region's too.
void tool_region_end(struct observed_region *region) {
  if (!connected)
    return;
  if (trace_is_on(region->facts.device)) {
    trace_target(region, ompt_scope_begin);
    const struct observed_operation *operation;
    STAILQ_FOREACH(operation, &region->operations, next) { trace_operation(operation); }
    trace_target(region, ompt_scope_end);
  }
  if (is_construct(region))
    dispatch_target(region, ompt_scope_end);
}

void tool_operation(struct observed_operation *operation, ompt_scope_endpoint_t endpoint) {
  if (!connected)
    return;
  if (endpoint == ompt_scope_begin)
    operation->id = new_id();
  if (operation->is_launch)
    dispatch_submit(operation, endpoint);
  else
    dispatch_data(operation, endpoint);
}
