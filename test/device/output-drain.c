// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's end of the output ring, with this program in the part of the device.
// RUN: %cc %s %root/libomptarget/services/output_drain.c %root/libomptarget/services/output_format.c \
// RUN:   %root/plugins/common/status.c -o %t
// RUN: %t 2>&1 | FileCheck %s --match-full-lines
#include "check.h"
#include "services/output_drain.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static struct output_ring ring;

static void send(uint64_t ticket, uint32_t record, const char *bytes, uint16_t size, int is_last) {
  struct output_slot *slot = &ring.slots[ticket % OUTPUT_SLOTS];
  slot->piece = (struct output_piece){record, size, OUTPUT_STDOUT, is_last, {0}};
  memcpy(slot->piece.bytes, bytes, size);
  __atomic_store_n(&slot->tag, ticket + 1, __ATOMIC_RELEASE);
  __atomic_store_n(&ring.news, 1, __ATOMIC_RELEASE);
}

static void send_line(uint64_t ticket, const char *line) {
  send(ticket, ticket, line, strlen(line) + 1, 1);
}

static uint64_t consumed(void) { return __atomic_load_n(&ring.consumed, __ATOMIC_ACQUIRE); }

int main(void) {
  struct output_drain *drain = NULL;
  if (output_drain_start(&ring, &drain) != STATUS_OK)
    return 1;

  // Ticket 0 belongs to a kernel that is slow to fill its slot.
  send(1, 1, "in two ", 7, 0);
  send_line(2, "past the gap\n");
  send(3, 1, "pieces\n", 8, 1);
  output_drain_flush(drain);
  puts("flushed");
  EXPECT_EQ(consumed(), 0);
  EXPECT_EQ(ring.results[3], (uint64_t)4 << 32 | 14);
  // CHECK: past the gap
  // CHECK-NEXT: in two pieces
  // CHECK-NEXT: flushed

  // Nobody asks for this one: the drain's thread finds it.
  send_line(0, "the gap\n");
  while (consumed() < 4)
    usleep(1000);
  output_drain_flush(drain);
  // CHECK-NEXT: the gap

  send_line(4, "%d has no argument\n");
  output_drain_flush(drain);
  // CHECK-NEXT: ompwave: a printf on the device printed nothing: its record is damaged

  clock_t before = clock();
  usleep(500000);
  EXPECT(clock() - before < CLOCKS_PER_SEC / 10);

  send_line(5, "at the end\n");
  output_drain_flush(drain);
  // CHECK-NEXT: at the end
  // CHECK-NEXT: ok
  return finish();
}
