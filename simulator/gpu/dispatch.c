// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Checks a dispatch packet, and works out the shape of its launch.
#include "gpu/dispatch.h"

#include "gpu/front_end.h"
#include "memory/regions.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool refuse(refusal *refusal, hsa_status_t status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(refusal->reason, sizeof refusal->reason, format, arguments);
  va_end(arguments);
  refusal->status = status;
  return false;
}

static bool find_kernel(dispatch *launch, refusal *refusal) {
  uint64_t address = launch->packet.kernel_object;
  code_object *object = code_object_acquire(launch->gpu, address);
  launch->kernel = object ? code_object_kernel_at(object, address) : NULL;
  if (launch->kernel && object->code) {
    launch->descriptor = kernel_read_descriptor(launch->kernel);
    return true;
  }
  launch->kernel = NULL;
  if (object)
    code_object_release(object);
  return refuse(refusal, HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
                "%#" PRIx64 " is no kernel of a frozen executable on this GPU", address);
}

static bool shape_grid(dispatch *launch, refusal *refusal) {
  const hsa_kernel_dispatch_packet_t *packet = &launch->packet;
  const uint32_t grid[] = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z};
  const uint32_t group[] = {packet->workgroup_size_x, packet->workgroup_size_y,
                            packet->workgroup_size_z};
  unsigned dimensions = bit_field(packet->setup, HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
                                  HSA_KERNEL_DISPATCH_PACKET_SETUP_WIDTH_DIMENSIONS);
  uint64_t threads = (uint64_t)group[0] * group[1] * group[2];
  if (!threads || threads > MAX_WORKGROUP_SIZE)
    return refuse(refusal, HSA_STATUS_ERROR_INVALID_ARGUMENT,
                  "its workgroup has %" PRIu64 " work-items, not 1 to %d", threads,
                  MAX_WORKGROUP_SIZE);
  launch->group_count = 1;
  for (unsigned i = 0; i < 3; i++) {
    launch->grid_size[i] = grid[i];
    launch->group_size[i] = group[i];
    launch->groups[i] = (uint32_t)howmany((uint64_t)grid[i], group[i]);
    if (!dimensions || !grid[i] || (i >= dimensions && (grid[i] > 1 || group[i] > 1)) ||
        __builtin_mul_overflow(launch->group_count, launch->groups[i], &launch->group_count))
      return refuse(refusal, HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS,
                    "%u x %u x %u is no grid of %u dimensions", grid[0], grid[1], grid[2],
                    dimensions);
  }
  bool wave32 = launch->gpu->isa.has_wave32 && (launch->descriptor.properties & KERNEL_WAVE32);
  launch->lanes = wave32 ? 32 : 64;
  launch->waves_per_group = (unsigned)howmany(threads, launch->lanes);
  return true;
}

static bool size_resources(dispatch *launch, refusal *refusal) {
  const hsa_kernel_dispatch_packet_t *packet = &launch->packet;
  unsigned lds_limit = launch->gpu->chip->design->lds_kib << 10;
  if (packet->group_segment_size > lds_limit)
    return refuse(refusal, HSA_STATUS_ERROR_INVALID_ALLOCATION,
                  "it asks for %u bytes of LDS, and the limit is %u", packet->group_segment_size,
                  lds_limit);
  if (packet->private_segment_size > MAX_SCRATCH_BYTES_PER_LANE)
    return refuse(refusal, HSA_STATUS_ERROR_OUT_OF_RESOURCES,
                  "it asks for %u bytes of scratch for each work-item, and the limit is %d",
                  packet->private_segment_size, MAX_SCRATCH_BYTES_PER_LANE);
  launch->scratch_bytes_per_lane = roundup(packet->private_segment_size, 4);
  unsigned granule = launch->gpu->isa.unified_agprs || launch->lanes == 32 ? 8 : 4;
  launch->vgprs = (bit_field(launch->descriptor.rsrc1, 0, 6) + 1) * granule;
  return true;
}

static bool check_kernargs(dispatch *launch, refusal *refusal) {
  uint64_t address = as_address(launch->packet.kernarg_address);
  uint32_t bytes = launch->descriptor.kernarg_bytes;
  if (!bytes)
    return true;
  if (address % KERNARG_ALIGNMENT)
    return refuse(refusal, HSA_STATUS_ERROR_INVALID_ARGUMENT,
                  "its kernarg block at %#" PRIx64 " is not aligned to %d bytes", address,
                  KERNARG_ALIGNMENT);
  window block;
  if (!window_find(launch->gpu, address, BY_KERNEL, &block))
    return refuse(refusal, HSA_STATUS_ERROR_INVALID_ARGUMENT,
                  "its kernarg block at %#" PRIx64 " is %s", address,
                  diagnose_access(launch->gpu, address, BY_KERNEL).detail);
  if (block.end - address < bytes)
    return refuse(refusal, HSA_STATUS_ERROR_INVALID_ARGUMENT,
                  "its kernarg block has %" PRIu64 " bytes, and the kernel needs %u",
                  block.end - address, bytes);
  launch->preload_count = MIN(bit_field(launch->descriptor.kernarg_preload, 0, 7), MAX_USER_SGPRS);
  size_t offset = bit_field(launch->descriptor.kernarg_preload, 7, 9) * sizeof(uint32_t);
  if (offset < bytes)
    memcpy(launch->preloaded_kernargs, as_pointer(address + block.to_storage + offset),
           MIN(launch->preload_count * sizeof(uint32_t), bytes - offset));
  return true;
}

bool dispatch_prepare(dispatch *launch, refusal *refusal) {
  static atomic_uint_fast64_t serials;
  launch->serial = ++serials;
  return find_kernel(launch, refusal) && shape_grid(launch, refusal) &&
         size_resources(launch, refusal) && check_kernargs(launch, refusal);
}

void dispatch_destroy(dispatch *launch) {
  if (launch->kernel)
    code_object_release(launch->kernel->object);
  free(launch);
}

static void write_json_text(FILE *out, const char *text, int length) {
  for (int i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)text[i];
    if (byte < ' ' || byte == '"' || byte == '\\')
      fprintf(out, "\\u%04x", byte);
    else
      fputc(byte, out);
  }
}

// One write for each line, so that processes can share the file.
void dispatch_write_counts(const dispatch *launch) {
  char *line;
  size_t length;
  bool is_counted = machine.counts_file >= 0 && launch->kernel->object->elf;
  FILE *out = is_counted ? open_memstream(&line, &length) : NULL;
  if (!out)
    return;
  fputs("{\"kernel\": \"", out);
  write_json_text(out, launch->kernel->name, kernel_name_length(launch->kernel));
  fprintf(out,
          "\", \"instructions\": %" PRIu64 ", \"barriers\": %" PRIu64 ", \"atomics\": %" PRIu64
          ", \"lds_bytes\": %u, \"vgprs\": %u, \"scratch_bytes\": %u",
          launch->counters.instructions, launch->counters.barriers, launch->counters.atomics,
          launch->packet.group_segment_size, launch->vgprs, launch->packet.private_segment_size);
  if (front_end->awaits_scratch)
    fprintf(out, ", \"scratch_requests\": %u", launch->scratch_requests);
  fputs("}\n", out);
  fclose(out);
  if (write(machine.counts_file, line, length) < 0)
    say("OMPWAVE_SIM_COUNTS: cannot write: %s", strerror(errno));
  free(line);
}
