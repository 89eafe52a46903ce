// Room for the small maps of one target region: a block of device memory and its twin in pinned
// host memory. The kernel uses either the first, which one copy each way keeps in step with the
// twin, or the twin itself.
//
// A queue uses its pack again and again. If another thread keeps one of the mappings alive beyond
// the region, the pack stays with that mapping, and the queue takes a new one.
#ifndef OMPWAVE_PACK_H
#define OMPWAVE_PACK_H

#include "queue.h"

struct pack {
  struct device *device;
  atomic_uint users; // its mappings, and the queue
  char *on_device, *pinned;
  size_t used;
};

// Makes the queue's pack ready for a new region.
enum status pack_begin(struct queue *queue);

// Gives a mapping its storage, `skew` bytes past an aligned address. False if it does not fit.
bool pack_place(struct pack *pack, struct mapping *mapping, size_t skew, bool in_place);
void pack_remove(struct mapping *mapping);

// Whether a mapping of this size is worth packing.
bool pack_takes(size_t size);

// The twin of an address in the pack's device memory.
static inline char *pack_twin(const struct pack *pack, const char *device_address) {
  return pack->pinned + (device_address - pack->on_device);
}

#endif
