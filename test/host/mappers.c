// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// User-defined mappers: over one struct and over arrays, nested, named, with the map's modifiers
// and in `target update`. Afterwards nothing is left mapped.
//
// clang cannot instrument a mapper for UBSan.
// RUN: %compile -fno-sanitize=undefined && %t
// SWEEP: clang
#include "check.h"

#include <stdlib.h>

#define PRESENT(address) omp_target_is_present(address, omp_get_default_device())

struct vector {
  int length;
  int *data;
};
#pragma omp declare mapper(struct vector v) map(v, v.data[0 : v.length])
#pragma omp declare mapper(data_only : struct vector v) map(v.data[0 : v.length])

struct pair {
  int id;
  struct vector *vectors;
};
#pragma omp declare mapper(struct pair p) map(p, p.vectors[0 : 2])

// More components than the 16 bits of a map type can number.
enum { MANY = 25000, LENGTH = 3 };
static int storage[MANY][LENGTH];
static struct vector vectors[MANY];

static void reset(void) {
  for (int i = 0; i < MANY; i++) {
    vectors[i] = (struct vector){i < 100 || i == MANY - 1 ? LENGTH : 0, storage[i]};
    storage[i][0] = i;
    storage[i][1] = 0;
  }
}

static void expect_unmapped(void) {
  for (int i = 0; i < MANY; i++)
    EXPECT(!PRESENT(&vectors[i]) && !PRESENT(storage[i]) && vectors[i].data == storage[i]);
}

static void array_of_structs(int count) {
  struct vector *v = vectors;
#pragma omp target map(v[0 : count])
  for (int i = 0; i < count; i++)
    if (v[i].length)
      v[i].data[1] = v[i].data[0] + v[i].length;
  EXPECT_EQ(storage[0][1], LENGTH);
  EXPECT_EQ(storage[count - 1][1], count - 1 + LENGTH);
}

static void one_element(void) {
  struct vector *v = vectors;
#pragma omp target map(v[7 : 1])
  v[7].data[1] = 70;
  EXPECT_EQ(storage[7][1], 70);
}

static void nested_and_named(void) {
  struct pair pair = {5, vectors};
#pragma omp target
  pair.vectors[1].data[1] = pair.id++;
  EXPECT(storage[1][1] == 5 && pair.id == 6 && pair.vectors == vectors && !PRESENT(&pair));

  struct vector v = vectors[2];
#pragma omp target map(mapper(data_only), tofrom : v)
  v.data[1] = 20;
  EXPECT(storage[2][1] == 20 && v.data == storage[2] && !PRESENT(&v.data));
}

static void modifiers_and_update(void) {
  struct vector *v = vectors;
#pragma omp target enter data map(to : v[0 : 4])
#pragma omp target enter data map(to : v[0 : 4])
  storage[3][0] = 30;
#pragma omp target map(always, tofrom : v[0 : 4])
  v[3].data[1] = v[3].data[0] + 1;
  EXPECT_EQ(storage[3][1], 31);
  storage[2][0] = 20;
#pragma omp target update to(v[0 : 4])
#pragma omp target
  v[2].data[1] = v[2].data[0] + 1;
#pragma omp target update from(v[0 : 4])
  EXPECT_EQ(storage[2][1], 21);
#pragma omp target exit data map(delete : v[0 : 4])
}

int main(void) {
  reset();
  array_of_structs(5);
  array_of_structs(MANY);
  one_element();
  nested_and_named();
  modifiers_and_update();
  expect_unmapped();
  return finish_on_device();
}
