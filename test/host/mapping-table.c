// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Under seeded random insertions and removals the mapping table answers as a plain array does, and
// a look-up among 10^5 mappings costs little more than among 10^4.
//
// RUN: %cc %s %root/libomptarget/device/mapping_table.c %root/plugins/common/status.c -Wl,--wrap=tfind -o %t
// RUN: %t
#include "check.h"
#include "device/mapping_table.h"

#include <stdlib.h>

enum { SPACE = 2048, STEPS = 50000 };
typedef int comparison(const void *, const void *);

static char space[SPACE];
static struct mapping *owners[SPACE];
static struct mapping_table table = {PTHREAD_MUTEX_INITIALIZER,
                                     .changed = PTHREAD_COND_INITIALIZER};
static unsigned seed = 1;

static int below(int limit) { return rand_r(&seed) % limit; }

static comparison *real_comparison;
static long comparisons;
static int counted_comparison(const void *left, const void *right) {
  comparisons++;
  return real_comparison(left, right);
}

void *__real_tfind(const void *key, void *const *root, comparison *compare);
void *__wrap_tfind(const void *key, void *const *root, comparison *compare) {
  real_comparison = compare;
  return __real_tfind(key, root, counted_comparison);
}

static struct mapping *insert(char *host, size_t size) {
  struct mapping *mapping;
  if (mapping_create(host, size, NULL, &mapping) || mapping_table_insert(&table, mapping))
    abort();
  return mapping;
}

static void own(struct mapping *mapping, struct mapping *owner) {
  for (size_t i = 0; i < mapping->size; i++)
    owners[mapping->host - space + i] = owner;
}

static struct mapping *model_pointee(int at) {
  int above = at, under = at;
  while (above < SPACE && !owners[above])
    above++;
  while (under >= 0 && !owners[under])
    under--;
  if (above < SPACE && owners[above]->base <= space + at)
    return owners[above];
  if (under >= 0 && (under == at || owners[under]->base >= space + at))
    return owners[under];
  return NULL;
}

static void check_attachments(struct mapping *mapping) {
  bool attached[SPACE] = {false}, changed;
  for (size_t i = 0; i < mapping->size / sizeof(void *); i++) {
    size_t offset = below((int)(mapping->size / sizeof(void *))) * sizeof(void *);
    EXPECT_EQ(mapping_attach(mapping, mapping->host + offset, space, &changed), STATUS_OK);
    EXPECT_EQ(changed, !attached[offset]);
    attached[offset] = true;
  }
  size_t first = below((int)mapping->size), size = 1 + below(20), expected = 0, count;
  for (size_t offset = 0; offset < mapping->size; offset++)
    expected += attached[offset] && offset + sizeof(void *) > first && offset < first + size;
  mapping_attachments_in(mapping, mapping->host + first, size, &count);
  EXPECT_EQ(count, expected);
}

static void step(void) {
  int first = 20 + below(SPACE - 140), size = 1 + below(100);
  EXPECT(mapping_table_find(&table, space + first, 0) == owners[first]);
  EXPECT(mapping_table_find_pointee(&table, space + first) == model_pointee(first));
  struct mapping *found = mapping_table_find(&table, space + first, size);
  bool is_free = true, is_owner = false;
  for (int i = first; i < first + size; i++) {
    is_free &= !owners[i];
    is_owner |= owners[i] == found;
  }
  EXPECT(is_free ? !found : found && is_owner);
  if (!found) {
    struct mapping *mapping = insert(space + first, size);
    mapping->base += below(40) - 20;
    own(mapping, mapping);
    check_attachments(mapping);
  } else if (below(3) == 0) {
    own(found, NULL);
    mapping_table_remove(&table, found);
    mapping_destroy(found);
  }
}

// In ascending order, which is the worst for a tree that does not balance itself.
static long most_comparisons(char *bytes, int from, int count) {
  for (int i = from; i < count; i++)
    insert(bytes + i, 1);
  long most = 0;
  for (int i = 0; i < count; i++) {
    comparisons = 0;
    EXPECT(mapping_table_find(&table, bytes + i, 1));
    most = comparisons > most ? comparisons : most;
  }
  printf("%d mappings: at most %ld comparisons\n", count, most);
  return most;
}

int main(void) {
  for (int i = 0; i < STEPS && !check_failure.line; i++)
    step();
  static char bytes[100000];
  EXPECT(most_comparisons(bytes, 0, 10000) <= 28);
  EXPECT(most_comparisons(bytes, 10000, 100000) <= 34);
  return finish();
}
