// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the host provides for the heap, data sharing, output and stops.
#ifndef OMPWAVE_DEVICE_SERVICES_H
#define OMPWAVE_DEVICE_SERVICES_H

#include "ompwave/checks_abi.h"
#include "ompwave/services_abi.h"
#include "target_impl.h"

extern __attribute__((visibility("protected"))) struct services_descriptor __ompwave_services;
extern __attribute__((visibility("protected"))) struct checks_descriptor __ompwave_checks;

// Keeps one of the NEEDS_* texts in the image for as long as the code around it is there. It goes
// where the service is found missing, so it costs nothing under ompwave's host.
#define TELL_HOST(need)                                                                            \
  do {                                                                                             \
    static volatile char text[] = need;                                                            \
    (void)text[0];                                                                                 \
  } while (0)

enum { STATE_OBJECTS = MAX_SM * OMP_STATE_COUNT };

// The second tier of data sharing. The lanes of a wave that call together share an object.
struct state_pool {
  uint32_t claimed[MAX_SM];      // a bit for each object
  uint32_t users[STATE_OBJECTS]; // the lanes that have yet to free their part
  ALIGN(DS_Slot_Size) char objects[STATE_OBJECTS][DS_Worker_Warp_Slot_Size];
};

#endif
