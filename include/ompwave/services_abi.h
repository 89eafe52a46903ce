// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the host hands the device library its heap, its pool of data-sharing state and its output
// ring, and how device code says why it stopped.
#ifndef OMPWAVE_SERVICES_ABI_H
#define OMPWAVE_SERVICES_ABI_H

#include "heap_layout.h"
#include "output_layout.h"
#include "sanitizer_abi.h"

// The descriptor below is in every image. One of these texts is in an image only if code that uses
// the service survived the link, stripped or not, so the host provides nothing in vain.
#define NEEDS_HEAP "<ompwave needs heap>"
#define NEEDS_STATE_POOL "<ompwave needs state pool>"
#define NEEDS_OUTPUT "<ompwave needs output>"
#define NEEDS_STOP_RECORD "<ompwave needs stop record>"

enum stop_kind {
  STOP_NONE,
  STOP_MESSAGE,    // texts: the message
  STOP_ASSERTION,  // texts: expression, file, function; number: the line
  STOP_HEAP_FULL,  // texts: what the memory was for; number: its size
  STOP_EXIT,       // number: the status; texts: a message, or none
  STOP_BAD_ACCESS, // texts: file, function, either of which may be empty; number: the line
};

// In coherent host memory. One thread fills it, and writes `kind` last.
struct stop_record {
  uint32_t kind;
  uint32_t team;
  uint32_t thread;
  int64_t number;
  char texts[3][304];
  struct bad_access access; // only an image that has been given a guard table knows of it
};
_Static_assert(sizeof(struct stop_record) == 992, "shared by host and device");

// The version changes with any layout that the descriptor leads to.
enum { SERVICES_VERSION = 1 };

// The image sets the first three fields. The rest stay zero under any host but ompwave's.
#define SERVICES_SYMBOL "__ompwave_services"
struct services_descriptor {
  uint32_t version;
  uint32_t state_pool_header_size; // these first bytes of the pool start as zeros
  uint64_t state_pool_size;
  void *state_pool;
  struct heap heap;
  struct output_ring *output_ring;
  uint64_t *output_tickets; // in device memory, since atomics may not cross the bus; starts as 0
  void *host_stdout, *host_stderr;
  struct stop_record *stop_record;
};
_Static_assert(sizeof(struct services_descriptor) == 88, "shared by host and device");

#endif
