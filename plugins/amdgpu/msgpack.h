// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A cursor over MessagePack, the format of a code object's metadata.
#ifndef OMPWAVE_MSGPACK_H
#define OMPWAVE_MSGPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A value that is cut short or has another type than the one asked for sets `failed`. From then on
// every value reads as zero or empty, so that a caller checks once, at its end.
struct msgpack {
  const unsigned char *next, *end;
  bool failed;
};

struct msgpack_string {
  const char *text; // not terminated
  size_t length;
};

// These two give the number of pairs or elements that follow, never more than the bytes left.
size_t msgpack_map(struct msgpack *reader);
size_t msgpack_array(struct msgpack *reader);
struct msgpack_string msgpack_string(struct msgpack *reader);
// An unsigned integer of up to 32 bits, or a boolean.
uint32_t msgpack_number(struct msgpack *reader);
void msgpack_skip(struct msgpack *reader);

bool msgpack_equals(struct msgpack_string string, const char *text);

#endif
