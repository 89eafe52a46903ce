// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decodes MessagePack without allocating or recursing.
#include "msgpack.h"

#include <string.h>

enum kind { INVALID, NUMBER, STRING, ARRAY, MAP, OPAQUE };

struct head {
  enum kind kind;
  uint64_t value; // the number, the count, or the length of a string's or an opaque value's bytes
};

enum { FIRST_FORMAT = 0xc0, LAST_FORMAT = 0xdf };

// The formats 0xc0 to 0xdf: `width` big-endian bytes follow the tag, and `bias` is added to them.
static const struct format {
  uint8_t kind, width, bias;
} formats[LAST_FORMAT - FIRST_FORMAT + 1] = {
    {OPAQUE, 0, 0}, {INVALID, 0, 0}, {NUMBER, 0, 0}, {NUMBER, 0, 1}, // nil, unused, false, true
    {OPAQUE, 1, 0}, {OPAQUE, 2, 0},  {OPAQUE, 4, 0},                 // bin
    {OPAQUE, 1, 1}, {OPAQUE, 2, 1},  {OPAQUE, 4, 1},                 // ext
    {OPAQUE, 0, 4}, {OPAQUE, 0, 8},                                  // float
    {NUMBER, 1, 0}, {NUMBER, 2, 0},  {NUMBER, 4, 0}, {NUMBER, 8, 0}, // uint
    {OPAQUE, 0, 1}, {OPAQUE, 0, 2},  {OPAQUE, 0, 4}, {OPAQUE, 0, 8}, // int
    {OPAQUE, 0, 2}, {OPAQUE, 0, 3},  {OPAQUE, 0, 5}, {OPAQUE, 0, 9}, {OPAQUE, 0, 17}, // fixext
    {STRING, 1, 0}, {STRING, 2, 0},  {STRING, 4, 0},                                  // str
    {ARRAY, 2, 0},  {ARRAY, 4, 0},   {MAP, 2, 0},    {MAP, 4, 0},
};

static bool has(struct msgpack *reader, uint64_t size) {
  if (size > (uint64_t)(reader->end - reader->next))
    reader->failed = true;
  return !reader->failed;
}

static struct head decode_head(struct msgpack *reader) {
  unsigned tag = *reader->next++;
  if (tag < 0x80)
    return (struct head){NUMBER, tag};
  if (tag < 0xa0)
    return (struct head){tag < 0x90 ? MAP : ARRAY, tag & 0xf};
  if (tag < FIRST_FORMAT)
    return (struct head){STRING, tag & 0x1f};
  if (tag > LAST_FORMAT) // a small negative integer
    return (struct head){OPAQUE, 0};
  struct format format = formats[tag - FIRST_FORMAT];
  uint64_t value = 0;
  for (int i = 0; i < format.width && has(reader, 1); i++)
    value = value << 8 | *reader->next++;
  return (struct head){format.kind, value + format.bias};
}

static struct head read_head(struct msgpack *reader) {
  if (has(reader, 1)) {
    struct head head = decode_head(reader);
    if (head.kind != INVALID && has(reader, head.kind == NUMBER ? 0 : head.value))
      return head;
  }
  reader->failed = true;
  return (struct head){INVALID, 0};
}

static uint32_t expect(struct msgpack *reader, enum kind kind) {
  struct head head = read_head(reader);
  if (head.kind == kind && head.value <= UINT32_MAX)
    return (uint32_t)head.value;
  reader->failed = true;
  return 0;
}

size_t msgpack_map(struct msgpack *reader) { return expect(reader, MAP); }
size_t msgpack_array(struct msgpack *reader) { return expect(reader, ARRAY); }
uint32_t msgpack_number(struct msgpack *reader) { return expect(reader, NUMBER); }

struct msgpack_string msgpack_string(struct msgpack *reader) {
  size_t length = expect(reader, STRING);
  struct msgpack_string string = {(const char *)reader->next, length};
  reader->next += length;
  return string;
}

void msgpack_skip(struct msgpack *reader) {
  for (uint64_t pending = 1; pending && !reader->failed; pending--) {
    struct head head = read_head(reader);
    if (head.kind == MAP)
      pending += 2 * head.value;
    else if (head.kind == ARRAY)
      pending += head.value;
    else if (head.kind != NUMBER)
      reader->next += head.value;
  }
}

bool msgpack_equals(struct msgpack_string string, const char *text) {
  return strlen(text) == string.length && memcmp(string.text, text, string.length) == 0;
}
