// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Holds the heap to a model, under seeded random allocations and frees that often fill it.
// UNSUPPORTED: checked-heap
// RUN: %compile
// RUN: seq %if full %{ 20 %} %else %{ 1 %} | env LIBOMPTARGET_HEAP_SIZE=1M xargs -n1 %t
#include "check.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { HEAP = 1 << 20, PAGE = 4096, PAGES = HEAP / PAGE };
enum { SLOTS = 192, STEPS = 1500, ROUNDS = 4, STEPS_IN_ROUND = 6 };

#pragma omp begin declare target
struct block {
  uintptr_t address; // 0 for none
  uint32_t size;
};

static uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 33);
}

static uint32_t random_size(uint64_t *state) {
  uint32_t limit = 16U << next_random(state) % 14;
  return 4 + next_random(state) % limit / 4 * 4;
}

// Frees the slot's block if it has one, and else gives it one. Its ends hold `mark`.
static void step(struct block *slot, uint32_t size, uint32_t mark) {
  uint32_t *words = (uint32_t *)slot->address;
  if (words) {
    EXPECT(words[0] == mark && words[slot->size / 4 - 1] == mark);
    free(words);
    slot->address = 0;
    return;
  }
  words = malloc(size);
  *slot = (struct block){(uintptr_t)words, size};
  if (words)
    words[0] = words[size / 4 - 1] = mark;
}
#pragma omp end declare target

// The model: sizes go up in steps of 2^n and 1.5 * 2^n to half a page, and then in pages. A page
// holds blocks of one size.
static uint32_t rounded(uint32_t size) {
  if (size > PAGE / 2)
    return (size + PAGE - 1) / PAGE * PAGE;
  uint32_t power = 16;
  while (power < size)
    power *= 2;
  return power > 32 && size <= power / 4 * 3 ? power / 4 * 3 : power;
}

static bool model_has_room(const struct block *slots, uintptr_t base, uint32_t size) {
  uint32_t used[PAGES] = {0};
  uint32_t block_size[PAGES] = {0};
  for (int i = 0; i < SLOTS; i++)
    for (uint32_t at = 0; slots[i].address && at < slots[i].size; at += PAGE) {
      uintptr_t page = (slots[i].address - base + at) / PAGE;
      block_size[page] = rounded(slots[i].size);
      used[page] += block_size[page];
    }
  size = rounded(size);
  for (uint32_t page = 0, free_bytes = 0; page < PAGES; page++) {
    free_bytes = used[page] ? 0 : free_bytes + PAGE;
    if (free_bytes >= size || (block_size[page] == size && used[page] + size <= PAGE))
      return true;
  }
  return false;
}

static void expect_alone(const struct block *slots, int slot, uintptr_t base) {
  struct block block = slots[slot];
  if (!block.address)
    return;
  EXPECT(block.address % 16 == 0 && block.address - base <= HEAP - block.size);
  for (int i = 0; i < SLOTS; i++)
    EXPECT(i == slot || !slots[i].address || slots[i].address + slots[i].size <= block.address ||
           block.address + block.size <= slots[i].address);
}

// Frees all blocks. The whole heap must then be one block again; returns its address.
static uintptr_t empty_heap(struct block *slots) {
  uintptr_t base = 0;
#pragma omp target teams distribute parallel for num_teams(2) map(slots[ : SLOTS])
  for (int i = 0; i < SLOTS; i++)
    if (slots[i].address)
      step(&slots[i], 0, i);
#pragma omp target map(from : base)
  {
    void *volatile all = malloc(HEAP);
    void *volatile more = malloc(1);
    EXPECT(!more);
    base = (uintptr_t)all;
    free(all);
  }
  EXPECT(base);
  return base;
}

// One thread gets null exactly when the model has no room.
static void one_thread(struct block *slots, uintptr_t base, uint64_t seed) {
  static struct {
    int slot;
    struct block result;
  } trace[STEPS];
#pragma omp target map(from : trace) map(slots[ : SLOTS]) firstprivate(seed)
  for (int i = 0; i < STEPS; i++) {
    int slot = (int)(next_random(&seed) % SLOTS);
    step(&slots[slot], random_size(&seed), slot);
    trace[i].slot = slot;
    trace[i].result = slots[slot];
  }
  struct block model[SLOTS] = {0};
  int refusals = 0;
  for (int i = 0; i < STEPS; i++) {
    struct block result = trace[i].result;
    if (!model[trace[i].slot].address) {
      EXPECT_EQ(result.address != 0, model_has_room(model, base, result.size));
      refusals += !result.address;
    }
    model[trace[i].slot] = result;
    expect_alone(model, trace[i].slot, base);
  }
  EXPECT(refusals > 0);
}

static void all_threads(struct block *slots, uintptr_t base, uint64_t seed) {
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp target teams distribute parallel for num_teams(3) map(slots[ : SLOTS])
    for (int i = 0; i < SLOTS; i++) {
      uint64_t state = (seed * ROUNDS + round) * SLOTS + i;
      int slot = (i + round * 37) % SLOTS; // so that others free a block than made it
      for (uint32_t left = 1 + next_random(&state) % STEPS_IN_ROUND; left > 0; left--)
        step(&slots[slot], random_size(&state) / 16 * 4 + 4, slot);
    }
    for (int i = 0; i < SLOTS; i++)
      expect_alone(slots, i, base);
  }
}

int main(int argc, char **argv) {
  uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  struct block slots[SLOTS] = {0};
  uintptr_t base = empty_heap(slots);
  one_thread(slots, base, seed);
  EXPECT_EQ(empty_heap(slots), base);
  all_threads(slots, base, seed);
  EXPECT_EQ(empty_heap(slots), base);
  return finish_on_device();
}
