// Sends pieces of records to the host. A lane holds a ticket only inside __ompwave_send_piece,
// where the lanes that drew together also go on together. So a wave that waits for room waits for
// the host or for other waves, never for a lane of its own.
#include "output.h"

#include "peers.h"

static uint64_t draw_tickets(struct output_ring *ring, uint32_t count) {
  uint64_t first = __kmpc_impl_atomic_add(__ompwave_services.output_tickets, count, SCOPE_DEVICE);
  while (first + count > __kmpc_impl_atomic_load(&ring->consumed, SCOPE_SYSTEM) + OUTPUT_SLOTS)
    __kmpc_impl_pause();
  __kmpc_impl_acquire(SCOPE_SYSTEM); // the host has read what the slots held
  return first;
}

DEVICE NOINLINE uint64_t __ompwave_send_piece(struct record *record) {
  struct output_ring *ring = __ompwave_services.output_ring;
  lanemask lanes = calling_lanes();
  uint64_t first = is_leader(lanes) ? draw_tickets(ring, bit_count(lanes)) : 0;
  __kmpc_impl_sync_lanes(lanes);
  uint64_t ticket = from_leader_64(lanes, first) + rank_among(lanes);

  if (!record->is_continued)
    record->piece.record = (uint32_t)ticket;
  struct output_slot *slot = &ring->slots[ticket % OUTPUT_SLOTS];
  slot->piece = record->piece;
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
