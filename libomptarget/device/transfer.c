// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Pipelines a copy of pageable memory through a ring of pinned buffers: the host fills or empties
// one piece while the device moves the others.
#include "device/transfer.h"

#include "device/parallel_copy.h"
#include "support/array.h"

#include <assert.h>
#include <stdlib.h>

enum { BUFFER_COUNT = 4, BUFFER_SIZE = 4 << 20, SMALLEST_PIECE = 256 << 10 };

struct transfer {
  const struct plugin *plugin;
  struct plugin_device *device;
  struct plugin_queue *queue;
  struct pool *pinned;
  void *buffers[BUFFER_COUNT];               // taken at first need, until the queue is idle
  struct plugin_event *events[BUFFER_COUNT]; // made at first need
  // Copies to the device fill the buffers one after another, so that small ones need no event. The
  // buffer being filled is number `filled` modulo BUFFER_COUNT.
  size_t filled, offset;
  struct work_times first_piece_times;
};

// One copy, cut into pieces.
struct pieces {
  char *to;
  const char *from;
  size_t size, piece_size, count;
  struct work_times *times;
};

// A piece's size is a power of two, so no piece straddles two buffers.
static struct pieces cut(void *to, const void *from, size_t size, struct work_times *times) {
  size_t piece_size = SMALLEST_PIECE;
  while (piece_size < BUFFER_SIZE && 2 * piece_size * BUFFER_COUNT <= size)
    piece_size *= 2;
  return (struct pieces){to, from, size, piece_size, (size + piece_size - 1) / piece_size, times};
}

static size_t piece_length(const struct pieces *pieces, size_t piece) {
  return piece + 1 < pieces->count ? pieces->piece_size : pieces->size - piece * pieces->piece_size;
}

// The copy's times are those of its last piece, with the start of its first.
static struct work_times *piece_times(struct transfer *transfer, const struct pieces *pieces,
                                      size_t piece) {
  if (!pieces->times || piece + 1 == pieces->count)
    return pieces->times;
  return piece == 0 ? &transfer->first_piece_times : NULL;
}

static enum status wait_for_pieces(struct transfer *transfer, const struct pieces *pieces) {
  TRY(transfer->plugin->wait_queue(transfer->queue));
  transfer->filled = transfer->offset = 0;
  if (pieces->times && pieces->count > 1)
    pieces->times->start = transfer->first_piece_times.start;
  return STATUS_OK;
}

// The pinned memory at `position` in the ring.
static enum status stage_at(struct transfer *transfer, size_t position, char **stage) {
  void **buffer = &transfer->buffers[position / BUFFER_SIZE % BUFFER_COUNT];
  if (!*buffer) {
    enum status status = pool_allocate(transfer->pinned, BUFFER_SIZE, buffer);
    if (status != STATUS_OK)
      return add_context(status, "cannot get a pinned buffer for a copy");
  }
  *stage = (char *)*buffer + position % BUFFER_SIZE;
  return STATUS_OK;
}

static enum status record_turn(struct transfer *transfer, size_t turn) {
  struct plugin_event **event = &transfer->events[turn % BUFFER_COUNT];
  if (!*event)
    TRY(transfer->plugin->create_event(transfer->device, event));
  return transfer->plugin->record_event(transfer->queue, *event);
}

static enum status wait_for_turn(struct transfer *transfer, size_t turn) {
  return transfer->plugin->wait_event(transfer->events[turn % BUFFER_COUNT]);
}

// Finds `length` bytes of the ring that no queued copy reads.
static enum status reserve_stage(struct transfer *transfer, size_t length, char **stage) {
  if (transfer->offset + length > BUFFER_SIZE) {
    TRY(record_turn(transfer, transfer->filled));
    if (transfer->filled + 1 >= BUFFER_COUNT)
      TRY(wait_for_turn(transfer, transfer->filled + 1));
    transfer->filled++;
    transfer->offset = 0;
  }
  assert(transfer->offset + length <= BUFFER_SIZE);
  TRY(stage_at(transfer, transfer->filled * BUFFER_SIZE + transfer->offset, stage));
  transfer->offset += (length + POOL_ALIGNMENT - 1) / POOL_ALIGNMENT * POOL_ALIGNMENT;
  return STATUS_OK;
}

static enum status send_piece(struct transfer *transfer, const struct pieces *pieces,
                              size_t piece) {
  size_t offset = piece * pieces->piece_size, length = piece_length(pieces, piece);
  char *stage = NULL;
  TRY(reserve_stage(transfer, length, &stage));
  parallel_copy(stage, pieces->from + offset, length);
  return transfer->plugin->copy_to_device(transfer->queue, pieces->to + offset, stage, length,
                                          piece_times(transfer, pieces, piece));
}

// The queue runs in order, so a piece may land where an earlier copy to the device was staged.
static enum status landing_of(struct transfer *transfer, const struct pieces *pieces, size_t piece,
                              char **stage) {
  return stage_at(transfer, piece % BUFFER_COUNT * pieces->piece_size, stage);
}

static enum status request_piece(struct transfer *transfer, const struct pieces *pieces,
                                 size_t piece) {
  char *stage = NULL;
  TRY(landing_of(transfer, pieces, piece, &stage));
  TRY(transfer->plugin->copy_to_host(
      transfer->queue, stage, pieces->from + piece * pieces->piece_size,
      piece_length(pieces, piece), piece_times(transfer, pieces, piece)));
  return piece + 1 < pieces->count ? record_turn(transfer, piece) : STATUS_OK;
}

static enum status receive_piece(struct transfer *transfer, const struct pieces *pieces,
                                 size_t piece) {
  char *stage = NULL;
  TRY(landing_of(transfer, pieces, piece, &stage));
  TRY(piece + 1 < pieces->count ? wait_for_turn(transfer, piece)
                                : wait_for_pieces(transfer, pieces));
  parallel_copy(pieces->to + piece * pieces->piece_size, stage, piece_length(pieces, piece));
  return STATUS_OK;
}

enum status transfer_create(const struct plugin *plugin, struct plugin_device *device,
                            struct plugin_queue *queue, struct pool *pinned,
                            struct transfer **transfer) {
  *transfer = malloc(sizeof **transfer);
  if (!*transfer)
    return out_of_host_memory();
  **transfer =
      (struct transfer){.plugin = plugin, .device = device, .queue = queue, .pinned = pinned};
  return STATUS_OK;
}

enum status transfer_to_device(struct transfer *transfer, void *to, const void *from, size_t size,
                               struct work_times *times) {
  if (size == 0)
    return STATUS_OK;
  const void *alias = transfer->plugin->pinned_alias(transfer->device, from, size);
  if (alias)
    return transfer->plugin->copy_to_device(transfer->queue, to, alias, size, times);
  struct pieces pieces = cut(to, from, size, times);
  for (size_t piece = 0; piece < pieces.count; piece++)
    TRY(send_piece(transfer, &pieces, piece));
  return times && pieces.count > 1 ? wait_for_pieces(transfer, &pieces) : STATUS_OK;
}

enum status transfer_to_host(struct transfer *transfer, void *to, const void *from, size_t size,
                             struct work_times *times) {
  if (size == 0)
    return STATUS_OK;
  void *alias = transfer->plugin->pinned_alias(transfer->device, to, size);
  if (alias)
    return transfer->plugin->copy_to_host(transfer->queue, alias, from, size, times);
  struct pieces pieces = cut(to, from, size, times);
  size_t requested = 0;
  for (size_t piece = 0; piece < pieces.count; piece++) {
    for (; requested < pieces.count && requested < piece + BUFFER_COUNT; requested++)
      TRY(request_piece(transfer, &pieces, requested));
    TRY(receive_piece(transfer, &pieces, piece));
  }
  return STATUS_OK;
}

void transfer_queue_idle(struct transfer *transfer) {
  transfer->filled = transfer->offset = 0;
  for (int i = 0; i < BUFFER_COUNT && transfer->buffers[i]; i++) {
    (void)pool_release(transfer->pinned, transfer->buffers[i]);
    transfer->buffers[i] = NULL;
  }
}
