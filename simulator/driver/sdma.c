// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The packets of SDMA 4 to 6 that ROCr writes. None wraps round the ring.
#include "driver/sdma.h"

#include "driver/events.h"
#include "gpu/dispatch.h"
#include "gpu/scheduler.h"
#include "memory/written.h"

#include <stdlib.h>

enum { NOP = 0, COPY = 1, FENCE = 5, TRAP = 6, POLL = 8, ATOMIC = 10, FILL = 11 };
enum { TIMESTAMP = 13, CACHE_REQUEST = 17 };
enum { COPY_LINEAR = 0, COPY_BOX = 4, GET_GLOBAL_TIME = 2, POLL_EQUAL = 3, ATOMIC_ADD_64 = 47 };

static uint64_t pair_at(const uint32_t *words) { return (uint64_t)words[1] << 32 | words[0]; }

static const uint32_t *head_of(const sdma_queue *queue) {
  return (const uint32_t *)(queue->ring + queue->read_index % queue->ring_bytes);
}

// Null after a memory fault.
static void *reach(sdma_queue *queue, const uint32_t *address, uint64_t bytes, bool write) {
  void *storage = copy_reach(queue->gpu, pair_at(address), bytes, write);
  queue->halted |= !storage;
  return storage;
}

_Noreturn static void refuse_packet(const uint32_t *packet) {
  say("the copy engine has no packet with the header %#x", packet[0]);
  abort();
}

// A poll of a register, which flushes the host's writes to the GPU, has nothing to wait for.
static bool poll_is_over(sdma_queue *queue, const uint32_t *packet) {
  if (!bit_field(packet[0], 31, 1))
    return true;
  if (bit_field(packet[0], 28, 3) != POLL_EQUAL)
    refuse_packet(packet);
  const uint32_t *word = reach(queue, &packet[1], sizeof *word, false);
  return word && (__atomic_load_n(word, __ATOMIC_SEQ_CST) & packet[4]) == packet[3];
}

static bool is_ready(copy_engine *engine) {
  sdma_queue *queue = (sdma_queue *)engine;
  if (queue->halted || queue->read_index >= __atomic_load_n(&queue->doorbell, __ATOMIC_ACQUIRE))
    return false;
  const uint32_t *packet = head_of(queue);
  return bit_field(packet[0], 0, 8) != POLL || poll_is_over(queue, packet);
}

// One end of a box: its address, its corner, and its pitches less one, all but the first in
// elements.
static uint64_t row_of(const uint32_t *end, uint64_t element, uint64_t y, uint64_t z) {
  y += bit_field(end[2], 16, 14);
  z += bit_field(end[3], 0, 11);
  return pair_at(end) + element * (bit_field(end[2], 0, 14) + y * (bit_field(end[3], 13, 19) + 1) +
                                   z * (bit_field(end[4], 0, 28) + 1));
}

static void copy_box(sdma_queue *queue, const uint32_t *packet) {
  uint64_t element = 1 << bit_field(packet[0], 29, 3);
  uint64_t width = element * (bit_field(packet[11], 0, 14) + 1);
  for (uint64_t z = 0; z <= bit_field(packet[12], 0, 11); z++)
    for (uint64_t y = 0; y <= bit_field(packet[11], 16, 14) && !queue->halted; y++)
      queue->halted = !copy_bytes(queue->gpu, row_of(&packet[6], element, y, z),
                                  row_of(&packet[1], element, y, z), width);
}

static void fill(sdma_queue *queue, const uint32_t *packet) {
  size_t count = bit_field(packet[4], 0, 22) / sizeof(uint32_t) + 1;
  uint32_t *words = reach(queue, &packet[1], count * sizeof *words, true);
  for (size_t i = 0; words && i < count; i++)
    words[i] = packet[3];
  if (words)
    written_mark(pair_at(&packet[1]), count * sizeof *words);
}

// Gives the packet's length in words, or 0 if it is unknown.
static unsigned execute(sdma_queue *queue, const uint32_t *packet) {
  unsigned variant = bit_field(packet[0], 8, 8);
  void *place;
  switch (bit_field(packet[0], 0, 8)) {
  case NOP:
    return 1 + bit_field(packet[0], 16, 14);
  case COPY:
    if (variant == COPY_BOX) {
      copy_box(queue, packet);
      return 13;
    }
    if (variant != COPY_LINEAR)
      return 0;
    queue->halted = !copy_bytes(queue->gpu, pair_at(&packet[5]), pair_at(&packet[3]),
                                bit_field(packet[1], 0, 30) + 1);
    return 7;
  case FENCE:
    if ((place = reach(queue, &packet[1], sizeof(uint32_t), true)))
      __atomic_store_n((uint32_t *)place, packet[3], __ATOMIC_SEQ_CST);
    return 4;
  case TRAP:
    events_signal(bit_field(packet[1], 0, 28));
    return 2;
  case POLL:
    return 6;
  case ATOMIC:
    if (bit_field(packet[0], 25, 7) != ATOMIC_ADD_64)
      return 0;
    if ((place = reach(queue, &packet[1], sizeof(uint64_t), true)))
      __atomic_fetch_add((uint64_t *)place, pair_at(&packet[3]), __ATOMIC_SEQ_CST);
    return 8;
  case FILL:
    fill(queue, packet);
    return 5;
  case TIMESTAMP:
    if (variant != GET_GLOBAL_TIME)
      return 0;
    if ((place = reach(queue, &packet[1], sizeof(uint64_t), true)))
      *(uint64_t *)place = now_ticks();
    return 3;
  case CACHE_REQUEST: // of RDNA, whose L2 is coherent here
    return 5;
  default:
    return 0;
  }
}

static void advance(copy_engine *engine) {
  sdma_queue *queue = (sdma_queue *)engine;
  while (is_ready(engine)) {
    unsigned words = execute(queue, head_of(queue));
    if (!words)
      refuse_packet(head_of(queue));
    __atomic_store_n(&queue->read_index, queue->read_index + words * sizeof(uint32_t),
                     __ATOMIC_RELEASE);
  }
}

void sdma_start(sdma_queue *queue, const agent *gpu, const void *ring, uint64_t ring_bytes) {
  *queue = (sdma_queue){
      {.is_ready = is_ready, .advance = advance}, gpu, ring, ring_bytes, .read_index = 0};
  scheduler_add_engine(&queue->engine);
}
