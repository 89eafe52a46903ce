// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The device's end of the output ring (output_layout.h). A record is written byte by byte.
#ifndef OMPWAVE_OUTPUT_H
#define OMPWAVE_OUTPUT_H

#include "core/services.h"

struct record {
  struct output_piece piece; // what has not been sent yet
  bool is_continued;
};

INLINE bool host_takes_output(void) {
  if (__ompwave_services.output_ring)
    return true;
  TELL_HOST(NEEDS_OUTPUT);
  return false;
}

// Sends the piece and empties it. Returns its ticket.
DEVICE uint64_t __ompwave_send_piece(struct record *record);

// What the host's printf returned for the record that this ticket ends.
DEVICE int __ompwave_wait_for_result(uint64_t ticket);

INLINE void begin_record(struct record *record, enum output_stream stream) {
  record->piece.size = 0;
  record->piece.stream = stream;
  record->piece.is_last = false;
  record->is_continued = false;
}

INLINE void put_byte(struct record *record, unsigned char byte) {
  if (record->piece.size == OUTPUT_SLOT_BYTES)
    __ompwave_send_piece(record);
  record->piece.bytes[record->piece.size++] = byte;
}

INLINE uint64_t end_record(struct record *record) {
  record->piece.is_last = true;
  return __ompwave_send_piece(record);
}

#endif
