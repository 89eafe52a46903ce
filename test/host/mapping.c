// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The map clause: reference counts, modifiers, members, pointers and `declare target` variables,
// with small maps in either of their two places.
//
// clang emits invalid code for some map clauses under UBSan.
// RUN: %compile -fno-sanitize=undefined -fopenmp-extensions -fopenmp-version=52
// RUN: env OMPWAVE_SMALL_MAPS=device %t
// RUN: env OMPWAVE_SMALL_MAPS=host %t
// SWEEP: clang
// TIDY: -fopenmp-extensions -fopenmp-version=52
#include "check.h"

#include <stdint.h>
#include <stdlib.h>

#define PRESENT(address) omp_target_is_present(address, omp_get_default_device())

enum { N = 100, LARGE = 40000 };

static void directions(int n) {
  int *in = calloc(n, sizeof *in), *out = calloc(n, sizeof *out), *both = calloc(n, sizeof *both);
  in[n - 1] = 3;
  both[n - 1] = 4;
#pragma omp target map(to : in[0 : n]) map(from : out[n - 1 : 1]) map(tofrom : both[0 : n])
  {
    out[n - 1] = in[n - 1] + both[n - 1];
    both[0] = 5;
    in[0] = 6;
  }
  EXPECT_EQ(out[n - 1], 7);
  EXPECT_EQ(both[0], 5);
  EXPECT_EQ(in[0], 0);
  EXPECT(!PRESENT(in) && !PRESENT(out + n - 1) && !PRESENT(both));
  free(in);
  free(out);
  free(both);
}

static void reference_counts(void) {
  int a[N] = {1};
#pragma omp target enter data map(to : a)
#pragma omp target enter data map(to : a[0 : 10])
  a[0] = 2;
#pragma omp target map(tofrom : a)
  a[1] = a[0] + 10;
  EXPECT_EQ(a[1], 0);
#pragma omp target exit data map(from : a)
  EXPECT_EQ(a[1], 0);
#pragma omp target exit data map(from : a)
  EXPECT_EQ(a[1], 11);
  EXPECT(!PRESENT(a));

  // Two names for the same storage count once.
  int *p = a, *q = a;
#pragma omp target enter data map(to : p[0 : N], q[0 : N])
#pragma omp target exit data map(release : p[0 : 0])
  EXPECT(!PRESENT(a));
}

static void modifiers(void) {
  int x = 1;
#pragma omp target enter data map(to : x)
#pragma omp target enter data map(to : x)
  x = 2;
#pragma omp target map(always, present, tofrom : x)
  x *= 10;
  EXPECT_EQ(x, 20);
#pragma omp target exit data map(delete : x)
  EXPECT(!PRESENT(&x));

#pragma omp target data map(ompx_hold, close, tofrom : x)
  {
#pragma omp target exit data map(delete : x)
    EXPECT(PRESENT(&x));
#pragma omp target map(alloc : x)
    x++;
  }
  EXPECT_EQ(x, 21);
  EXPECT(!PRESENT(&x));
}

struct list {
  char tag;
  int count;
  _Alignas(64) double weights[4];
  int *values;
  struct list *next;
};

static void members(void) {
  struct list list = {.tag = 't', .count = 2, .weights = {0, 1.5}};
  uintptr_t address = 1;
#pragma omp target map(to : list.count) map(tofrom : list.weights[1 : 2], address)
  {
    list.weights[2] = list.weights[1] * list.count;
    list.count = 0;
    address = (uintptr_t)list.weights;
  }
  EXPECT(list.weights[2] == 3 && list.count == 2 && list.tag == 't');
  EXPECT_EQ(address % 64, 0);
  EXPECT(!PRESENT(&list.count));
}

static void attached_pointers(void) {
  int first[N] = {1}, second[N] = {2};
  struct list tail = {.values = second}, head = {.count = 5, .values = first, .next = &tail};
#pragma omp target map(head, head.values[0 : N], head.next[0 : 1], head.next->values[0 : N])
  head.next->values[1] = head.values[0] + head.next->values[0] + head.count++;
  EXPECT_EQ(second[1], 8);
  EXPECT(head.values == first && head.next == &tail && tail.values == second && head.count == 6);
  EXPECT(!PRESENT(&head) && !PRESENT(&tail) && !PRESENT(first) && !PRESENT(second));

  // Copying the struct either way leaves each side its own pointer.
#pragma omp target enter data map(to : head)
#pragma omp target enter data map(to : head.values[10 : 5])
  head.count = 7;
#pragma omp target update to(head)
#pragma omp target
  head.values[12] = head.count++;
#pragma omp target update from(head)
  EXPECT(head.values == first && head.count == 8);
#pragma omp target exit data map(from : head.values[10 : 5])
#pragma omp target exit data map(release : head)
  EXPECT_EQ(first[12], 7);
  EXPECT(!PRESENT(&head) && !PRESENT(first + 10));
}

static void rows(void) {
  int storage[3][N] = {{1}, {2}, {3}};
  int *table[3] = {storage[0], storage[1], storage[2]}, **row = table;
#pragma omp target enter data map(to : row[0 : 3])
  for (int i = 0; i < 3; i++) {
#pragma omp target enter data map(to : row[i][0 : N])
  }
#pragma omp target
  row[2][1] = row[0][0] + row[1][0];
  for (int i = 0; i < 3; i++) {
#pragma omp target exit data map(from : row[i][0 : N])
  }
#pragma omp target exit data map(from : row[0 : 3])
  EXPECT_EQ(storage[2][1], 3);
  EXPECT(table[1] == storage[1] && !PRESENT(table) && !PRESENT(storage[2]));

  int *p = storage[0];
#pragma omp target data map(p, p[0 : N])
  EXPECT(PRESENT(&p));
  EXPECT(p == storage[0] && !PRESENT(&p) && !PRESENT(p));
}

static void implicit_maps(void) {
  int a[N] = {0}, unmapped[4];
  int *base = a, *inside = a + 55, *stray = unmapped;
  uintptr_t seen = 0;
#pragma omp target data map(a[50 : 10])
  {
#pragma omp target map(from : seen)
    {
      a[50] = 1;
      base[51] = 2;
      inside[0] = 3;
      seen = (uintptr_t)stray;
    }
  }
  EXPECT(a[50] == 1 && a[51] == 2 && a[55] == 3);
  EXPECT(seen == (uintptr_t)unmapped);
  EXPECT(!PRESENT(a + 50));
}

static void device_addresses(void) {
  int a[N] = {0}, *p = a, device = omp_get_default_device();
#pragma omp target data map(a)
  {
    int *mapped = omp_get_mapped_ptr(a, device);
#pragma omp target data use_device_ptr(p)
    {
      EXPECT(p == mapped);
#pragma omp target is_device_ptr(p)
      p[1] = 1;
    }
#pragma omp target data use_device_addr(a)
    {
      EXPECT(a == mapped);
#pragma omp target has_device_addr(a)
      a[2] = 2;
    }
  }
  EXPECT(p == a && a[1] == 1 && a[2] == 2 && !PRESENT(a));
}

static void private_copies(void) {
  static int large[LARGE];
  struct list list = {.count = 3};
  int sum = 0;
  large[LARGE - 1] = 4;
#pragma omp target enter data map(alloc : list)
#pragma omp target firstprivate(list, large) map(from : sum)
  sum = list.count++ + large[LARGE - 1]++;
#pragma omp target exit data map(release : list)
  EXPECT(sum == 7 && list.count == 3 && large[LARGE - 1] == 4);
}

int resident[4] = {1}, linked[4] = {2}, *pointer;
#pragma omp declare target enter(resident, pointer)
#pragma omp declare target link(linked)

#pragma omp begin declare target
static int from_globals(void) { return resident[0] + linked[0] + pointer[0]; }
#pragma omp end declare target

static void globals(void) {
  int local[N] = {4}, sum = 0;
  EXPECT(PRESENT(resident) && !PRESENT(linked));
  pointer = local;
  resident[0] = 100;
#pragma omp target map(resident, linked, pointer[0 : N]) map(from : sum)
  sum = linked[1] = from_globals();
  EXPECT(sum == 7 && linked[1] == 7);
#pragma omp target exit data map(delete : resident)
#pragma omp target update from(resident)
  EXPECT_EQ(resident[0], 1);
  EXPECT(PRESENT(resident) && !PRESENT(linked) && !PRESENT(local) && pointer == local);
}

int main(void) {
  directions(N);
  directions(LARGE);
  reference_counts();
  modifiers();
  members();
  attached_pointers();
  rows();
  implicit_maps();
  device_addresses();
  private_copies();
  globals();
  return finish_on_device();
}
