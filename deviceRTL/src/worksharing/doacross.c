// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Doacross loops. The team shares a bit for each iteration, which is set when it has posted.
#include "core/waiting.h"
#include "memory/heap.h"
#include "sync/barrier.h"
#include "workarounds/kept_lds.h"
#include "worksharing/schedule.h"

// One heap block holds the count of each loop of the nest, and then the bits.
static int64_t *SHARED counts;
static SHARED uint32_t nest_depth;
KEEP_LDS(counts);
KEEP_LDS(nest_depth);

INLINE uint32_t *posted_bits(void) { return (uint32_t *)(counts + nest_depth); }

// False for an iteration outside the nest.
static bool find_bit(const int64_t *iteration, uint32_t **word, uint32_t *mask) {
  uint64_t number = 0;
  for (uint32_t i = 0; i < nest_depth; i++) {
    if (iteration[i] < 0 || iteration[i] >= counts[i])
      return false;
    number = number * counts[i] + iteration[i];
  }
  *word = posted_bits() + number / 32;
  *mask = 1U << number % 32;
  return true;
}

// A team of one runs the iterations in order, and needs none of this.
EXTERN void __kmpc_doacross_init(const struct ident *loc, int32_t gtid, int32_t depth,
                                 const struct doacross_dimension *dimensions) {
  struct team team = current_team();
  if (team.slots == 1)
    return;
  uint64_t iterations = 1;
  for (int32_t i = 0; i < depth; i++)
    iterations = saturating_product(iterations, dimensions[i].count > 0 ? dimensions[i].count : 0);
  uint64_t words = iterations / 32 + 1;
  if (team.thread == 0) {
    counts = allocate_or_stop(depth * sizeof *counts + words * sizeof(uint32_t), "a doacross loop");
    nest_depth = (uint32_t)depth;
    for (int32_t i = 0; i < depth; i++)
      counts[i] = dimensions[i].count;
  }
  team_barrier(team.slots);
  for (uint64_t word = team.thread; word < words; word += team.size)
    posted_bits()[word] = 0;
  team_barrier(team.slots);
}

EXTERN void __kmpc_doacross_wait(const struct ident *loc, int32_t gtid, const int64_t *iteration) {
  uint32_t *word, mask;
  if (current_team().slots == 1 || !find_bit(iteration, &word, &mask))
    return;
  while (!(__kmpc_impl_atomic_load(word, SCOPE_TEAM) & mask))
    __ompwave_wait_for_thread();
  __kmpc_impl_acquire(SCOPE_TEAM);
}

EXTERN void __kmpc_doacross_post(const struct ident *loc, int32_t gtid, const int64_t *iteration) {
  uint32_t *word, mask;
  if (current_team().slots == 1 || !find_bit(iteration, &word, &mask))
    return;
  __kmpc_impl_release(SCOPE_TEAM);
  __kmpc_impl_atomic_or(word, mask, SCOPE_TEAM);
}

EXTERN void __kmpc_doacross_fini(const struct ident *loc, int32_t gtid) {
  struct team team = current_team();
  team_barrier(team.slots);
  if (team.slots != 1 && team.thread == 0)
    global_free(counts);
}
