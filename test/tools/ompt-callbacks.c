// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An OMPT tool gets the device and target callbacks, in their plain and their _emi forms.
//
// RUN: %compile
// RUN: %offload -O2 -shared -fPIC %S/Inputs/library.c -o library.so
// RUN: %t | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: env EMI=1 %t | FileCheck %s --check-prefixes=CHECK,EMI
// RUN: env OMP_TOOL=disabled %t | count 1
#include "check.h"

#include <dlfcn.h>
#include <omp-tools.h>
#include <stdlib.h>

// NOLINTBEGIN(misc-unused-parameters): OMPT fixes the callbacks' parameters

static int values[1000];
static void *device_values;
static ompt_id_t current_target, last_operation;

static const char *const kinds[] = {[ompt_target] = "target",
                                    [ompt_target_enter_data] = "enter",
                                    [ompt_target_exit_data] = "exit",
                                    [ompt_target_update] = "update",
                                    [ompt_target_nowait] = "target nowait"};
static const char *const endpoints[] = {[ompt_scope_begin] = "begin", [ompt_scope_end] = "end"};
static const char *const operations[] = {[ompt_target_data_alloc] = "alloc",
                                         [ompt_target_data_transfer_to_device] = "to",
                                         [ompt_target_data_transfer_from_device] = "from",
                                         [ompt_target_data_delete] = "delete",
                                         [ompt_target_data_associate] = "associate",
                                         [ompt_target_data_disassociate] = "disassociate"};

static const char *place(const void *address, int device) {
  if (device == omp_get_initial_device())
    return address == values ? "host" : address ? "elsewhere" : "none";
  return address == device_values && device == 0 ? "device" : "elsewhere";
}

static void on_initialize(int device, const char *type, ompt_device_t *handle,
                          ompt_function_lookup_t lookup, const char *documentation) {
  EXPECT(handle && lookup && documentation);
  printf("initialize %d %s\n", device, type);
}

static void on_finalize(int device) { printf("finalize %d\n", device); }

static void on_load(int device, const char *file, int64_t offset, void *vma, size_t bytes,
                    void *host, void *device_address, uint64_t module) {
  printf("load %d %.3s %llu\n", device, (char *)host + 1, (unsigned long long)module);
}

static void on_unload(int device, uint64_t module) {
  printf("unload %d %llu\n", device, (unsigned long long)module);
}

static void on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                      ompt_data_t *task, ompt_id_t target, const void *code) {
  EXPECT(task && code && target && device == 0);
  EXPECT_EQ(current_target, endpoint == ompt_scope_begin ? 0 : target);
  current_target = endpoint == ompt_scope_begin ? target : 0;
  printf("%s %s\n", kinds[kind], endpoints[endpoint]);
}

static void on_data(ompt_id_t target, ompt_id_t operation, ompt_target_data_op_t type, void *from,
                    int from_device, void *to, int to_device, size_t bytes, const void *code) {
  EXPECT(code && target == current_target && operation > last_operation);
  last_operation = operation;
  if (type == ompt_target_data_alloc)
    device_values = to;
  printf("%s %zu %s %s\n", operations[type], bytes, place(from, from_device), place(to, to_device));
}

static void on_submit(ompt_id_t target, ompt_id_t operation, unsigned teams) {
  EXPECT(target == current_target && operation > last_operation);
  printf("submit %u\n", teams);
}

// The _emi callbacks choose their own ids at the begin, and find them again at the end.
static ompt_id_t keep_id(ompt_scope_endpoint_t endpoint, ompt_id_t *id) {
  static ompt_id_t next_id = 1000;
  if (endpoint == ompt_scope_begin)
    *id = next_id++;
  EXPECT(*id >= 1000);
  return *id;
}

static void on_target_emi(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                          ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                          const void *code) {
  on_target(kind, endpoint, device, task, keep_id(endpoint, &target->value), code);
}

static void on_data_emi(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task,
                        ompt_data_t *target, ompt_id_t *operation, ompt_target_data_op_t type,
                        void *from, int from_device, void *to, int to_device, size_t bytes,
                        const void *code) {
  ompt_id_t id = keep_id(endpoint, operation);
  if (endpoint == ompt_scope_end)
    on_data(target->value, id, type, from, from_device, to, to_device, bytes, code);
}

static void on_submit_emi(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *operation,
                          unsigned teams) {
  printf("%s of ", endpoints[endpoint]);
  on_submit(target->value, keep_id(endpoint, operation), teams);
}

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
#define SET(event, function) EXPECT_EQ(set(event, (ompt_callback_t)(function)), ompt_set_always)
  SET(ompt_callback_device_initialize, on_initialize);
  SET(ompt_callback_device_finalize, on_finalize);
  SET(ompt_callback_device_load, on_load);
  set(ompt_callback_device_unload, (ompt_callback_t)on_unload); // libomp 19 answers "never"
  if (getenv("EMI")) {
    SET(ompt_callback_target_emi, on_target_emi);
    SET(ompt_callback_target_data_op_emi, on_data_emi);
    SET(ompt_callback_target_submit_emi, on_submit_emi);
  } else {
    SET(ompt_callback_target, on_target);
    SET(ompt_callback_target_data_op, on_data);
    SET(ompt_callback_target_submit, on_submit);
  }
  return 1;
}

static void finalize(ompt_data_t *data) { puts("tool ends"); }

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}
// NOLINTEND(misc-unused-parameters)

int main(void) {
#pragma omp target teams distribute num_teams(3) map(tofrom : values)
  for (int i = 0; i < 3; i++)
    values[i] = !omp_is_initial_device();
  EXPECT_EQ(values[2], 1);
  // CHECK:      initialize 0 {{gfx|sm_}}
  // CHECK-NEXT: load 0 ELF
  // CHECK-NEXT: target begin
  // CHECK-NEXT: alloc 4000 host device
  // CHECK-NEXT: to 4000 host device
  // PLAIN-NEXT: submit 3
  // EMI-NEXT:   begin of submit 3
  // EMI-NEXT:   end of submit 3
  // CHECK-NEXT: from 4000 device host
  // CHECK-NEXT: delete 4000 device host
  // CHECK-NEXT: target end

#pragma omp target data map(alloc : values)
  {
#pragma omp target update to(values[0 : 10])
#pragma omp target nowait
    values[0] = 2;
#pragma omp taskwait
  }
  // CHECK-NEXT: enter begin
  // CHECK-NEXT: alloc 4000 host device
  // CHECK-NEXT: enter end
  // CHECK-NEXT: update begin
  // CHECK-NEXT: to 40 host device
  // CHECK-NEXT: update end
  // CHECK-NEXT: target nowait begin
  // CHECK:      target nowait end
  // CHECK-NEXT: exit begin
  // CHECK-NEXT: delete 4000 device host
  // CHECK-NEXT: exit end

  void *block = omp_target_alloc(64, 0);
  omp_target_memcpy(block, values, 64, 0, 0, 0, omp_get_initial_device());
  omp_target_associate_ptr(values, block, 64, 0, 0);
  omp_target_disassociate_ptr(values, 0);
  omp_target_free(block, 0);
  // CHECK-NEXT: alloc 64 none device
  // CHECK-NEXT: to 64 host device
  // CHECK-NEXT: associate 64 host device
  // CHECK-NEXT: disassociate 64 host device
  // CHECK-NEXT: delete {{[0-9]+}} device none

  void *library = dlopen("./library.so", RTLD_NOW);
  ((void (*)(void))dlsym(library, "offload"))();
  dlclose(library);
  // CHECK-NEXT: load 0 ELF [[MODULE:[0-9]+]]
  // CHECK:      target end
  // CHECK-NEXT: unload 0 [[MODULE]]

  return finish();
  // CHECK-NEXT: ok
  // CHECK-NEXT: finalize 0
  // CHECK-NEXT: tool ends
}
