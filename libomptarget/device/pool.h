// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Blocks of one kind of memory on one device, kept after their release so that a warm region never
// calls the driver. Any thread may call any function.
#ifndef OMPWAVE_POOL_H
#define OMPWAVE_POOL_H

#include "plugin.h"

enum { POOL_ALIGNMENT = 256 };

struct pool;

// Takes no memory from the driver yet. `device_memory`, the device's size, bounds what it keeps
// idle.
enum status pool_create(const struct plugin *plugin, struct plugin_device *device,
                        enum memory_kind kind, uint64_t device_memory, struct pool **pool);
// Gives all memory back, live blocks too.
void pool_destroy(struct pool *pool);

// Exactly `size` bytes are marked as in use, and a gap follows them. STATUS_NO_MEMORY means that
// the driver refused even after the pool had given back what was idle.
enum status pool_allocate(struct pool *pool, size_t size, void **address);
// No queued work may still use the block. Fails unless `address` is the start of a live block.
enum status pool_release(struct pool *pool, void *address);
// Whether `address` is the start of a live block, and if so the size that was asked for.
bool pool_find(struct pool *pool, const void *address, size_t *size);

// Gives idle memory back, for a caller whose own request the driver refused. False if it had none.
bool pool_trim(struct pool *pool);

#endif
