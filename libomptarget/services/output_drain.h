// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Empties a device's output ring into `stdout` and `stderr`: on request, and from a thread of its
// own, so that a kernel can print more than the ring holds.
#ifndef OMPWAVE_OUTPUT_DRAIN_H
#define OMPWAVE_OUTPUT_DRAIN_H

#include "ompwave/output_layout.h"
#include "ompwave/status.h"

struct output_drain;

// `ring` is all zeros. It and the drain last as long as the process.
enum status output_drain_start(struct output_ring *ring, struct output_drain **drain);

// On return, each printf that had returned on the device is written.
void output_drain_flush(struct output_drain *drain);

// How many pieces of output it has taken.
uint64_t output_drain_count(const struct output_drain *drain);

#endif
