// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ways in which applications move their classes and containers to a device.
// clang 22 emits invalid IR for these maps under -fsanitize=undefined.
// RUN: %compile -fno-sanitize=undefined && %t
// RUN: %if full %{ %compile -fno-sanitize=undefined -O0 && %t %}
#include "check.h"
#include <array>
#include <vector>

enum { N = 40 };

static bool is_mapped(const void *address) {
  return omp_target_is_present(address, omp_get_default_device());
}

// Keeps its elements on the device for as long as it lives.
template <class T> struct Field {
  int size;
  T *data;

  explicit Field(int n) : size(n), data(new T[n]()) {
#pragma omp target enter data map(to : this[ : 1], data[ : n])
  }
  ~Field() {
#pragma omp target exit data map(delete : data[ : size], this[ : 1])
    delete[] data;
  }
  void resize(int n) {
    const T *old = data; // through the member, clang 19 would release the object too
#pragma omp target exit data map(release : old[ : size])
    delete[] old;
    data = new T[size = n]();
#pragma omp target update to(size)
#pragma omp target enter data map(to : data[ : n])
  }
  void add(T amount) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < size; i++)
      data[i] += amount;
  }
  T at(int i) {
#pragma omp target update from(data[i : 1])
    return data[i];
  }
};

static void class_that_maps_itself() {
  const void *object, *elements;
  {
    Field<double> field(N);
    field.add(2);
    field.add(3);
    EXPECT_EQ(field.at(N - 1), 5);
    field.resize(3 * N);
    field.add(4);
    EXPECT_EQ(field.at(3 * N - 1), 4);
    object = &field;
    elements = field.data;
  }
  EXPECT(!is_mapped(object) && !is_mapped(elements));
}

template <class Body> static void for_all(int n, Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
  for (int i = 0; i < n; i++)
    body(i);
}

template <class Body> static void for_all_mapped(int n, Body body) {
#pragma omp target teams distribute parallel for map(to : body)
  for (int i = 0; i < n; i++)
    body(i);
}

static void portability_layer() {
  std::vector<int> vector(N, 1);
  std::array<int, 3> weights = {1, 2, 3};
  int *values = vector.data(), scale = 2;
#pragma omp target data map(values[ : N])
  {
    for_all_mapped(N, [=](int i) { values[i] *= scale * weights[i % 3]; });
#pragma omp target data use_device_ptr(values)
    for_all(N, [=](int i) { values[i]++; });
  }
  EXPECT(vector[0] == 3 && vector[2] == 7 && values == vector.data());
}

static void rows_behind_pointers() {
  std::vector<std::vector<int>> matrix(4, std::vector<int>(N, 1));
  int **rows = new int *[4];
#pragma omp target enter data map(alloc : rows[ : 4])
  for (int r = 0; r < 4; r++) {
    rows[r] = matrix[r].data();
#pragma omp target enter data map(to : rows[r][ : N])
  }
#pragma omp target teams distribute parallel for collapse(2)
  for (int r = 0; r < 4; r++)
    for (int i = 0; i < N; i++)
      rows[r][i] += r;
  for (int r = 0; r < 4; r++) {
#pragma omp target exit data map(from : rows[r][ : N])
  }
  EXPECT(is_mapped(rows));
#pragma omp target exit data map(release : rows[ : 4])
  EXPECT(matrix[0][0] == 1 && matrix[3][N - 1] == 4 && !is_mapped(rows) && !is_mapped(rows[3]));
  delete[] rows;
}

struct Sparse {
  int rows;
  int *starts, *columns;
  double *values, *unused;
};
struct Level {
  long id;
  Sparse matrix, *coarse;
};

static void structs_of_pointers() {
  int starts[] = {0, 1, 3}, columns[] = {0, 0, 1};
  double values[] = {1, 2, 3}, coarse_values[] = {10}, y[2];
  Sparse coarse = {1, starts, columns, coarse_values, nullptr};
  Level level = {7, {2, starts, columns, values, nullptr}, &coarse}, *l = &level;
#pragma omp target data map(to : l[ : 1])                                                          \
    map(to : l -> matrix.starts[ : 3], l->matrix.columns[ : 3], l->matrix.unused[ : 0])            \
    map(l->matrix.values[ : 3])
#pragma omp target data map(to : l->coarse[ : 1])
#pragma omp target data map(to : l->coarse->values[ : 1])
#pragma omp target teams distribute parallel for map(from : y)
  for (int r = 0; r < l->matrix.rows; r++) {
    y[r] = l->coarse->values[0] + (l->matrix.unused != nullptr);
    for (int k = l->matrix.starts[r]; k < l->matrix.starts[r + 1]; k++)
      y[r] += l->matrix.values[k]++ * (l->matrix.columns[k] + 1);
  }
  EXPECT(y[0] == 11 && y[1] == 18 && values[2] == 4 && level.matrix.values == values);
  EXPECT(!is_mapped(l) && !is_mapped(&coarse) && !is_mapped(values) && !is_mapped(coarse_values));
}

static void swapped_buffers_with_halos() {
  std::vector<int> first(N + 2, 0), second(N + 2, 0);
  int *old = first.data() + 1, *next = second.data() + 1;
#pragma omp target data map(old[-1 : N + 2], next[-1 : N + 2])
  for (int step = 1; step <= 3; step++) {
    old[-1] = step;
#pragma omp target update to(old[-1 : 1])
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      next[i] = old[i - 1];
    std::swap(old, next);
  }
  EXPECT(old[0] == 3 && old[1] == 2 && old[2] == 1 && old[3] == 0);
}

static void pipeline_with_host_tasks() {
  int values[8 * N], sums[8] = {0};
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int block = 0; block < 8; block++) {
    int at = block * N;
#pragma omp task depend(out : values[at]) shared(values)
    for (int i = 0; i < N; i++)
      values[at + i] = block;
#pragma omp target enter data map(to : values[at : N]) depend(inout : values[at])                  \
    nowait if (block != 5)
#pragma omp target teams distribute parallel for map(values[at : N]) depend(inout : values[at])    \
    nowait if (target : block != 5)
    for (int i = at; i < at + N; i++)
      values[i] += 1 + omp_is_initial_device();
#pragma omp target exit data map(from : values[at : N]) depend(inout : values[at])                 \
    nowait if (block != 5)
#pragma omp task depend(in : values[at]) shared(values, sums)
    for (int i = 0; i < N; i++)
      sums[block] += values[at + i];
  }
  for (int block = 0; block < 8; block++)
    EXPECT_EQ(sums[block], N * (block + 1 + (block == 5)));
}

static void reductions_in_flight() {
  long sums[6] = {0};
#pragma omp taskgroup
  for (int k = 0; k < 6; k++) {
    long *sum = &sums[k];
#pragma omp target teams distribute parallel for num_teams(3) reduction(+ : sum[ : 1]) nowait
    for (int i = 0; i < 900; i++)
      *sum += k;
  }
  for (int k = 0; k < 6; k++)
    EXPECT_EQ(sums[k], 900 * k);
}

static void scalar_that_stays_on_the_device() {
  double dot = 0;
#pragma omp target data map(alloc : dot)
  for (int step = 1; step <= 2; step++) {
    dot = step;
#pragma omp target update to(dot) nowait depend(out : dot)
#pragma omp target teams distribute parallel for reduction(+ : dot) nowait depend(inout : dot)
    for (int i = 0; i < N; i++)
      dot += 1;
#pragma omp target update from(dot) depend(in : dot)
    EXPECT_EQ(dot, N + step);
  }
}

#pragma omp begin declare target
double *table;
struct Settings {
  int steps;
  double *weights;
} settings;
#pragma omp end declare target

static void globals_that_point_to_the_heap() {
  std::vector<double> entries(N, 3), weights(N, 2);
  double result = 0;
  table = entries.data();
  settings = {5, weights.data()};
#pragma omp target update to(settings)
#pragma omp target enter data map(to : table[ : N], settings.weights[ : N])
  settings.steps = 6;
#pragma omp target update to(settings)
#pragma omp target map(from : result)
  result = table[N - 1] * settings.weights[N - 1] * settings.steps;
#pragma omp target update from(settings)
#pragma omp target exit data map(delete : table[ : N], settings.weights[ : N])
  EXPECT_EQ(result, 36);
  EXPECT(settings.weights == weights.data() && !is_mapped(entries.data()));
}

static void one_array_under_two_names() {
  int storage[2 * N] = {0};
  int *in = storage, *out = storage, *empty = nullptr;
#pragma omp target map(to : in[ : 2 * N]) map(from : out[ : 2 * N]) map(empty[ : 0])
  for (int i = 0; i < 2 * N; i++)
    out[i] = in[i] + 1 + (empty != nullptr);
  EXPECT_EQ(storage[2 * N - 1], 1);
}

int main() {
  class_that_maps_itself();
  portability_layer();
  rows_behind_pointers();
  structs_of_pointers();
  swapped_buffers_with_halos();
  pipeline_with_host_tasks();
  reductions_in_flight();
  scalar_that_stays_on_the_device();
  globals_that_point_to_the_heap();
  one_array_under_two_names();
  return finish_on_device();
}
