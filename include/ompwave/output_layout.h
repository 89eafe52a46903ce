// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ring in coherent host memory through which kernels print. Every word has one writer at a
// time and gets plain stores, so the bus needs no atomics.
//
// A device thread draws a ticket for each slot that it fills. Ticket t has slot t % OUTPUT_SLOTS,
// and is below consumed + OUTPUT_SLOTS. The thread fills the slot, then stores the tag, then
// `news`.
//
// One call of printf is one record, in as many slots as it needs, with other threads' slots between
// them. A record is the format with its NUL, then the arguments in the order in which the format
// uses them (printf_conversion.h), unaligned:
//   int: 4 bytes; long, pointer, double: 8;
//   string: a byte that is 0 for a null pointer, else 1 and then the characters with their NUL.
#ifndef OMPWAVE_OUTPUT_LAYOUT_H
#define OMPWAVE_OUTPUT_LAYOUT_H

#include <stdint.h>

enum { OUTPUT_SLOTS = 4096, OUTPUT_SLOT_BYTES = 112, OUTPUT_RESULTS = 1 << 18 };

enum output_stream { OUTPUT_STDOUT = 1, OUTPUT_STDERR };

struct output_piece {
  _Alignas(8) uint32_t record; // the low bits of the ticket of the record's first slot
  uint16_t size;
  uint8_t stream;
  uint8_t is_last;
  unsigned char bytes[OUTPUT_SLOT_BYTES];
};

struct output_slot {
  uint64_t tag; // ticket + 1
  struct output_piece piece;
};
_Static_assert(sizeof(struct output_slot) == 128, "shared by host and device");

struct output_ring {
  struct output_slot slots[OUTPUT_SLOTS];
  // What printf returns, at the ticket of the record's last slot: tag << 32 | (uint32_t)result.
  uint64_t results[OUTPUT_RESULTS];
  _Alignas(128) uint64_t consumed; // the host is done with all tickets below this
  _Alignas(128) uint32_t news;     // the host clears it before it looks at the slots
};

#endif
