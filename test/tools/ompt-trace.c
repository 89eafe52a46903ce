// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A tool that traces a device gets a record of each region, copy and kernel, in its own buffers and
// with times that fit the host's clock.
//
// RUN: %compile-and-run | FileCheck %s
// CHECK:      ok
// CHECK-NEXT: at the end, records: 1, buffers out: 0
#include "check.h"

#include <omp-tools.h>
#include <stdlib.h>

// NOLINTBEGIN(misc-unused-parameters): OMPT fixes the callbacks' parameters

// Device and host clocks are matched to within this many seconds.
#define SKEW 1e-3

static ompt_device_t *device;
static ompt_function_lookup_t device_lookup;
#define CALL(name, ...) ((ompt_##name##_t)device_lookup("ompt_" #name))(__VA_ARGS__)

static ompt_record_ompt_t records[1000];
static int record_count, buffers_out;

// Room for three records and a part of a fourth.
static void request(int number, ompt_buffer_t **buffer, size_t *bytes) {
  *bytes = 3 * sizeof(ompt_record_ompt_t) + 8;
  *buffer = malloc(*bytes);
  buffers_out++;
}

static void complete(int number, ompt_buffer_t *buffer, size_t bytes, ompt_buffer_cursor_t cursor,
                     int owned) {
  do {
    EXPECT_EQ(CALL(get_record_type, buffer, cursor), ompt_record_ompt);
    records[record_count++] = *CALL(get_record_ompt, buffer, cursor);
  } while (CALL(advance_buffer_cursor, device, buffer, bytes, cursor, &cursor));
  EXPECT(owned);
  free(buffer);
  buffers_out--;
}

static void on_initialize(int number, const char *type, ompt_device_t *handle,
                          ompt_function_lookup_t lookup, const char *documentation) {
  device = handle;
  device_lookup = lookup;
  EXPECT(CALL(get_device_num_procs, device) > 0);
  EXPECT_EQ(CALL(set_trace_ompt, device, 1, ompt_callback_parallel_begin), ompt_set_never);
  EXPECT_EQ(CALL(set_trace_ompt, device, 1, 0), ompt_set_always);
  EXPECT(CALL(start_trace, device, request, complete));
}

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  return set(ompt_callback_device_initialize, (ompt_callback_t)on_initialize) == ompt_set_always;
}

static void finalize(ompt_data_t *data) {
  printf("at the end, records: %d, buffers out: %d\n", record_count, buffers_out);
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}
// NOLINTEND(misc-unused-parameters)

static double seconds(ompt_device_time_t time) { return CALL(translate_time, device, time); }

static int flushed_records(void) {
  EXPECT(CALL(flush_trace, device));
  EXPECT_EQ(buffers_out, 0);
  int count = record_count;
  record_count = 0;
  return count;
}

// Keeps the device busy for `duration` seconds.
static void run_region(double duration) {
  int values[100000] = {0};
#pragma omp target map(tofrom : values)
  for (double end = omp_get_wtime() + duration; !values[0] || omp_get_wtime() < end;)
    values[0] = 1 + !omp_is_initial_device();
  EXPECT_EQ(values[0], 2);
}

static void check_one_region(void) {
  double before = omp_get_wtime();
  run_region(0.02);
  double after = omp_get_wtime();
  EXPECT_EQ(flushed_records(), 7);
  const ompt_record_ompt_t *begin = &records[0], *kernel = &records[3], *end = &records[6];
  EXPECT(begin->type == ompt_callback_target && begin->record.target.endpoint == ompt_scope_begin);
  EXPECT(end->type == ompt_callback_target && end->record.target.endpoint == ompt_scope_end);
  for (int i = 0; i < 7; i++) {
    EXPECT(records[i].target_id && records[i].target_id == begin->record.target.target_id);
    EXPECT(seconds(records[i].time) > before - SKEW && seconds(records[i].time) < after + SKEW);
  }

  EXPECT_EQ(kernel->type, ompt_callback_target_submit);
  EXPECT_EQ(kernel->record.target_kernel.granted_num_teams, 1);
  double kernel_end = seconds(kernel->record.target_kernel.end_time);
  EXPECT(kernel_end - seconds(kernel->time) > 0.02 - SKEW && kernel_end < after + SKEW);

  // The copy back was queued while the kernel ran, but its record tells when the device did it.
  const ompt_record_target_data_op_t *there = &records[2].record.target_data_op;
  const ompt_record_target_data_op_t *back = &records[4].record.target_data_op;
  EXPECT(there->optype == ompt_target_data_transfer_to_device && there->bytes == 400000);
  EXPECT(back->optype == ompt_target_data_transfer_from_device && back->bytes == 400000);
  EXPECT(there->dest_addr == back->src_addr && there->src_addr == back->dest_addr);
  EXPECT(there->end_time > records[2].time && back->end_time > records[4].time);
  EXPECT(seconds(records[4].time) > kernel_end - SKEW);
  EXPECT(seconds(CALL(get_device_time, device)) > after - SKEW);
}

int main(void) {
  check_one_region();

  CALL(pause_trace, device, 1);
  run_region(0);
  EXPECT_EQ(flushed_records(), 0);
  CALL(pause_trace, device, 0);

#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 20; i++)
    run_region(0);
  EXPECT_EQ(flushed_records(), 20 * 7);

  CALL(set_trace_ompt, device, 0, 0);
  CALL(set_trace_ompt, device, 1, ompt_callback_target_submit_emi);
  run_region(0);
  EXPECT(CALL(stop_trace, device));
  EXPECT(record_count == 1 && records[0].type == ompt_callback_target_submit_emi);
  run_region(0);
  EXPECT_EQ(flushed_records(), 1);

  // What is still buffered at exit reaches the tool before it ends.
  CALL(start_trace, device, request, complete);
  run_region(0);
  EXPECT_EQ(record_count, 0);
  return finish();
}
