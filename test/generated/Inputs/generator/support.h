// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start of a generated program, in C or C++, with or without OpenMP. A part that begins with
// `// For NAME...:` is left out unless the rest uses one of those names.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#define BROKEN(condition) !(condition)
#else
// The serial build is one team of one thread.
#define BROKEN(condition) 0
#define omp_get_team_num() 0
#define omp_get_num_teams() 1
#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#endif

// For omp_lock_t omp_nest_lock_t omp_event_handle_t omp_depend_t omp_alloc:
#ifndef _OPENMP
typedef int omp_lock_t, omp_nest_lock_t, omp_event_handle_t, omp_depend_t;
#define omp_init_lock(lock) (void)0
#define omp_set_lock(lock) (void)0
#define omp_test_lock(lock) 1
#define omp_unset_lock(lock) (void)0
#define omp_destroy_lock(lock) (void)0
#define omp_init_nest_lock(lock) (void)0
#define omp_set_nest_lock(lock) (void)0
#define omp_test_nest_lock(lock) 1
#define omp_unset_nest_lock(lock) (void)0
#define omp_destroy_nest_lock(lock) (void)0
#define omp_fulfill_event(event) (void)0
#define omp_alloc(size, allocator) malloc(size)
#define omp_free(pointer, allocator) free(pointer)
#endif

enum { INPUTS = 4096 };

#define OPAQUE(type, value)                                                                        \
  ({                                                                                               \
    volatile type hidden = value;                                                                  \
    (type) hidden;                                                                                 \
  })
// Unlike the atomic directive, this may stand in a teams region and in a loop construct.
#define ADD(cell, value) __atomic_fetch_add(&(cell), value, __ATOMIC_RELAXED)

// For FILL:
#define FILL(type, array, value)                                                                   \
  for (size_t at = 0; at < sizeof(array) / sizeof(type); at++)                                     \
  ((type *)(array))[at] = value

#pragma omp begin declare target

// For FOLD:
#define FOLD(number) fold((long long)(number))
static inline unsigned fold(unsigned long long number) { return number + (number >> 32) * 31; }

// For HASH:
#define HASH(object) hash_bytes(&(object), sizeof(object))
static inline unsigned hash_bytes(const void *start, size_t size) {
  unsigned hash = 0;
  for (size_t i = 0; i < size; i++)
    hash = hash * 31 + ((const unsigned char *)start)[i];
  return hash;
}

// For best: the largest value, and the first key that has it.
struct best {
  double value;
  int key;
};
static inline void best_merge(struct best *into, double value, int key) {
  if (value > into->value || (value == into->value && key < into->key))
    into->value = value, into->key = key;
}
static inline void best_add(struct best *into, unsigned value, int key) {
  best_merge(into, value % 1000, key);
}
static inline unsigned best_read(const struct best *best) {
  return FOLD(best->value) + 1000 * best->key;
}
#pragma omp declare reduction(best : struct best : best_merge(&omp_out, omp_in.value, omp_in.key)) \
    initializer(omp_priv = omp_orig)

// For moments:
struct moments {
  int count;
  float sum;
  unsigned squares;
};
static inline void moments_merge(struct moments *into, const struct moments *from) {
  into->count += from->count, into->sum += from->sum, into->squares += from->squares;
}
static inline void moments_add(struct moments *into, unsigned value, int key) {
  const struct moments one = {1, (float)(value % 8), value * value + key};
  moments_merge(into, &one);
}
static inline unsigned moments_read(const struct moments *moments) { return HASH(*moments); }
#pragma omp declare reduction(merge : struct moments : moments_merge(&omp_out, &omp_in))           \
    initializer(omp_priv = {0, 0, 0})

// For bytes:
struct bytes {
  unsigned char byte[3];
};
static inline void bytes_merge(struct bytes *into, const struct bytes *from) {
  for (int i = 0; i < 3; i++)
    into->byte[i] += from->byte[i];
}
static inline void bytes_add(struct bytes *into, unsigned value, int key) {
  into->byte[key % 3] += value;
}
static inline unsigned bytes_read(const struct bytes *bytes) { return HASH(bytes->byte); }
#pragma omp declare reduction(merge : struct bytes : bytes_merge(&omp_out, &omp_in))               \
    initializer(omp_priv = {{0, 0, 0}})

// For Vector:
#ifdef __cplusplus
template <typename T, int N> struct Vector {
  T part[N];
  Vector() : part() {}
  void add(unsigned value, int key) { part[key % N] += value % 16; }
  unsigned read() const { return HASH(part); }
  Vector &operator+=(const Vector &other) {
    for (int i = 0; i < N; i++)
      part[i] += other.part[i];
    return *this;
  }
};
#pragma omp declare reduction(+ : Vector<float, 3>, Vector<double, 2>,                             \
                                  Vector<long, 5> : omp_out += omp_in)
#endif

// For Counted Owner objects: a destructor spoils the sum, so that a use after it shows.
#ifdef __cplusplus
static int objects; // constructions less destructions
struct Counted {
  volatile unsigned sum;
  Counted() : sum(0) { ADD(objects, 1); }
  Counted(const Counted &other) : sum(other.sum) { ADD(objects, 1); }
  ~Counted() { sum = 0xdead, ADD(objects, -1); }
  Counted &operator=(const Counted &) = default;
  void add(unsigned value, int) { sum = sum + value; }
  unsigned read() const { return sum; }
};
struct Owner {
  Counted *owned;
  Owner() : owned(new Counted) {}
  Owner(const Owner &other) : owned(new Counted(*other.owned)) {}
  ~Owner() { delete owned; }
  Owner &operator=(const Owner &other) { return *owned = *other.owned, *this; }
  void add(unsigned value, int key) { owned->add(value, key); }
  unsigned read() const { return owned->read(); }
};
#pragma omp declare reduction(+ : Counted, Owner : omp_out.add(omp_in.read(), 0))
#endif

#pragma omp end declare target

// For objects_left:
#ifdef __cplusplus
static inline int objects_left() {
  int left = 0;
#pragma omp target map(from : left)
  left = objects, objects = 0;
  return left;
}
#endif

// For check_owners: `owners` says who ran each iteration of `loops` loops. Leaves only the number
// that broke the schedule: a chunk has one owner or, if `chunk` is 0, an owner has one chunk.
static inline void check_owners(unsigned *owners, int loops, int trips, int chunk) {
  unsigned broken = 0;
  for (int i = 0; i < loops * trips; i++) {
    if (i % trips == 0 || owners[i] == owners[i - 1])
      continue;
    if (chunk)
      broken += i % trips % chunk != 0;
    else
      for (int earlier = i - i % trips; earlier < i; earlier++)
        broken += owners[earlier] == owners[i];
  }
  memset(owners, 0, sizeof *owners * loops * trips);
  owners[0] = broken;
}

// For add_up: leaves only the sum of the cells.
static inline void add_up(unsigned *cells, int count) {
  for (int i = 1; i < count; i++)
    cells[0] += cells[i], cells[i] = 0;
}

struct kernel {
  const char *name;
  void (*run)(unsigned *out, const unsigned *in, int cells);
  int cells;
};

static inline void run_kernel(const struct kernel *kernel, const unsigned *in) {
  const char *seconds = getenv("KERNEL_SECONDS");
  unsigned *out = (unsigned *)calloc(kernel->cells, sizeof *out);
  alarm(seconds ? strtoul(seconds, NULL, 10) : 0);
  kernel->run(out, in, kernel->cells);
  unsigned long long checksum = 0;
  const bool print_cells = getenv("PRINT_CELLS");
  for (int i = 0; i < kernel->cells; i++) {
    checksum = (checksum + out[i] + 1) * 0x9e3779b97f4a7c15;
    checksum ^= checksum >> 32;
    if (print_cells)
      printf("out[%d] = %u\n", i, out[i]);
  }
  printf("%s %016llx\n", kernel->name, checksum);
  fflush(stdout);
  free(out);
}

// Runs the kernels that the arguments name, or else all.
static inline int run_kernels(const struct kernel *kernels, int count, int argc, char **argv) {
#ifdef _OPENMP
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  if (on_host)
    return fputs("target regions ran on the host\n", stderr), 1;
#endif
  static unsigned in[INPUTS];
  unsigned long long state = 1;
  for (int i = 0; i < INPUTS; i++)
    in[i] = (state = state * 6364136223846793005 + 1) >> 32;

  for (int i = 0; argc == 1 && i < count; i++)
    run_kernel(&kernels[i], in);
  for (int argument = 1; argument < argc; argument++) {
    int i = 0;
    while (i < count && strcmp(kernels[i].name, argv[argument]) != 0)
      i++;
    if (i == count)
      return fprintf(stderr, "this program has no kernel %s\n", argv[argument]), 1;
    run_kernel(&kernels[i], in);
  }
  return 0;
}
