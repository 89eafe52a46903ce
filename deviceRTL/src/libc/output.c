// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends pieces of records to the host. Tickets are drawn only when the ring has room for them, so
// whoever holds one waits for nothing, and the host can always go on.
#include "libc/output.h"

#include "core/peers.h"
#include "core/stop.h"

static uint64_t draw_tickets(struct output_ring *ring, uint32_t count) {
  uint64_t *tickets = __ompwave_services.output_tickets;
  for (;; __kmpc_impl_pause()) {
    uint64_t end = __kmpc_impl_atomic_load(&ring->consumed, SCOPE_SYSTEM) + OUTPUT_SLOTS;
    for (uint64_t first = __kmpc_impl_atomic_load(tickets, SCOPE_DEVICE); first + count <= end;) {
      uint64_t seen = __kmpc_impl_atomic_cas(tickets, first, first + count, SCOPE_DEVICE);
      if (seen == first) {
        __kmpc_impl_acquire(SCOPE_SYSTEM); // the host has read what the slots held
        return first;
      }
      first = seen;
    }
  }
}

// Each store may be a transaction on the bus, and the NVPTX back end copies a structure bytewise.
static void copy_piece(struct output_piece *to, const struct output_piece *from) {
  typedef uint64_t __attribute__((may_alias)) word;
  size_t size = offsetof(struct output_piece, bytes) + from->size;
  for (size_t i = 0; i * sizeof(word) < size; i++)
    ((volatile word *)to)[i] = ((const word *)from)[i];
}

DEVICE NOINLINE uint64_t __ompwave_send_piece(struct record *record) {
  struct output_ring *ring = __ompwave_services.output_ring;
  ASSERT(ring && record->piece.size <= OUTPUT_SLOT_BYTES);
  lanemask lanes = calling_lanes();
  uint64_t first = is_leader(lanes) ? draw_tickets(ring, bit_count(lanes)) : 0;
  __kmpc_impl_sync_lanes(lanes);
  uint64_t ticket = from_leader_64(lanes, first) + rank_among(lanes);

  if (!record->is_continued)
    record->piece.record = (uint32_t)ticket;
  struct output_slot *slot = &ring->slots[ticket % OUTPUT_SLOTS];
  copy_piece(&slot->piece, &record->piece);
  __kmpc_impl_release(SCOPE_SYSTEM);
  __kmpc_impl_atomic_store(&slot->tag, ticket + 1, SCOPE_SYSTEM);
  __kmpc_impl_release(SCOPE_SYSTEM);
  __kmpc_impl_atomic_store(&ring->news, 1, SCOPE_SYSTEM);

  record->piece.size = 0;
  record->is_continued = true;
  return ticket;
}

DEVICE int __ompwave_wait_for_result(uint64_t ticket) {
  const uint64_t *result = &__ompwave_services.output_ring->results[ticket % OUTPUT_RESULTS];
  for (;; __kmpc_impl_pause()) {
    uint64_t answer = __kmpc_impl_atomic_load(result, SCOPE_SYSTEM);
    int32_t lead = (int32_t)((uint32_t)(answer >> 32) - (uint32_t)(ticket + 1));
    // It is past ours only if this wave stood still while others sent OUTPUT_RESULTS pieces.
    if (lead >= 0)
      return lead == 0 ? (int)(uint32_t)answer : 0;
  }
}
