// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Waves' accesses to global memory, each checked. All state here is the calling worker's own.
#ifndef SIMULATOR_ACCESS_H
#define SIMULATOR_ACCESS_H

#include "gpu/dispatch.h"

const isa_system *access_system(void);
// Notices what has been freed since the worker's last slice.
void access_begin_slice(const dispatch *launch);

typedef struct {
  uint64_t address;
  uint64_t first_bad; // the first byte of the access that is out of reach
  unsigned lane, bytes;
  isa_access_kind kind;
  const char *dropped_because; // set for an atomic that is within reach, and would be lost
} access_fault;

// The cause of the last ISA_STOP_GLOBAL_FAULT.
access_fault access_last_fault(void);

typedef struct {
  bool progress; // memory changed, or the clock was read
  bool read_host_memory;
} watch_result;

// Starts or ends the slow recording of what waves do.
void access_watch(bool on);
watch_result access_watch_result(void);

#endif
