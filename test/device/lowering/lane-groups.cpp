// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The lanes of a group share a simd loop, and the results are those of one thread.
// RUN: %compile -Wno-pass-failed %if passes %{ -Rpass=ompwave -Rpass-missed=ompwave %} 2> remarks
// RUN: %if simulator %{ env OMPWAVE_SIM_CUS=2 %} %t
// RUN: %if passes && toolchain %{ FileCheck %s < remarks %}
// REQUIRES: passes
// SWEEP: wave, clang
// FULL-SWEEP: arch
#include "check.h"

#include <vector>

template <typename T> static std::vector<T> samples(long count) {
  std::vector<T> values(count + 1);
  for (long i = 0; i <= count; i++)
    values[i] = static_cast<T>(i * 7 % 13);
  return values;
}

template <typename T> static T scaled(T value) { return 2 * value + 1; }

template <typename Index, typename T> static void elements(Index rows, Index columns) {
  const long count = static_cast<long>(rows) * columns;
  const std::vector<T> input = samples<T>(count);
  std::vector<T> output(count + 1);
  const T *in = input.data();
  T *out = output.data();
  // CHECK-DAG: :[[#@LINE+3]]:{{.*}} the lanes of a group share this loop
#pragma omp target teams distribute parallel for map(to : in[ : count]) map(out[ : count + 1])
  for (Index row = 0; row < rows; row++)
#pragma omp simd
    for (Index column = 0; column < columns; column++)
      out[row * columns + column] += scaled(in[row * columns + column]);
  // CHECK-DAG: :[[#@LINE+4]]:{{.*}} the lanes of a group share this loop
#pragma omp target map(to : in[ : count]) map(out[ : count + 1])
#pragma omp teams loop
  for (Index row = 0; row < rows; row++)
#pragma omp loop
    for (Index column = columns; column > 0; column--)
      out[row * columns + column - 1] += in[row * columns + column - 1];
  for (long i = 0; i <= count; i++)
    EXPECT(out[i] == (i < count ? 3 * in[i] + 1 : 0));
}

static void sums_and_stores(int rows, int columns, int threads) {
  const int count = rows * columns;
  const std::vector<double> input = samples<double>(count);
  std::vector<double> values = input;
  std::vector<double> totals(rows + 1, 1);
  double *a = values.data();
  double *sums = totals.data();
  double total = 0;
  int last = -1;
#pragma omp target teams distribute parallel for map(a[ : count], sums[ : rows]) map(last)         \
    reduction(+ : total) lastprivate(last) thread_limit(threads)
  for (int row = 0; row < rows; row++) {
    double *cells = a + static_cast<long>(row) * columns;
    const double first = cells[0];
    double sum = 0;
    double most = -1;
    int odd = 0;
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} the lanes of a group share this loop
#pragma omp simd reduction(+ : sum, odd) reduction(max : most)
    for (int k = 0; k < columns; k++) {
      cells[k] -= first;
      sum += cells[k];
      most = cells[k] > most ? cells[k] : most;
      if (k % 2 == 1)
        odd++;
    }
    sums[row] += sum + most + odd + cells[columns - 1];
    total += sums[row];
    last = row;
  }
  for (int row = 0; row < rows; row++) {
    const double *cells = &input[static_cast<long>(row) * columns];
    double expected = 1 + (columns >> 1) + cells[columns - 1] - cells[0];
    double most = -1;
    for (int k = 0; k < columns; k++) {
      expected += cells[k] - cells[0];
      most = cells[k] - cells[0] > most ? cells[k] - cells[0] : most;
    }
    EXPECT(sums[row] == expected + most);
    total -= sums[row];
  }
  EXPECT(total == 0 && last == rows - 1);
}

// A simd loop may read an element before a later iteration writes it.
static void shifts(int rows, int columns, int distance) {
  const int count = rows * (columns + distance);
  const std::vector<int> input = samples<int>(count);
  std::vector<int> values = input;
  int *a = values.data();
#pragma omp target teams distribute parallel for map(a[ : count])
  for (int row = 0; row < rows; row++) {
    int *cells = a + static_cast<long>(row) * (columns + distance);
#pragma omp simd
    for (int k = 0; k < columns; k++)
      cells[k] = cells[k + distance] + 1;
  }
  for (int i = 0; i < count; i++)
    EXPECT_EQ(a[i], i % (columns + distance) < columns ? input[i + distance] + 1 : input[i]);
}

// The same through an index, which cannot be compared ahead of the loop.
static void gathers(int rows, int columns) {
  const int count = rows * columns;
  const std::vector<int> input = samples<int>(count);
  std::vector<int> values = input;
  std::vector<int> indices(count + 1);
  for (int i = 0; i < count; i++)
    indices[i] = i % columns + 1 < columns ? i + 1 : i;
  int *a = values.data();
  const int *from = indices.data();
  // CHECK-DAG: :[[#@LINE+3]]:{{.*}} the lanes of a group share this loop
#pragma omp target teams distribute parallel for map(a[ : count]) map(to : from[ : count])
  for (int row = 0; row < rows; row++)
#pragma omp simd
    for (int k = 0; k < columns; k++)
      a[row * columns + k] = a[from[row * columns + k]] + 1;
  for (int i = 0; i < count; i++)
    EXPECT_EQ(a[i], input[from[i]] + 1);
}

// A nested region has one thread, so its loop may even carry a value forward in memory.
static void nested(int rows, int columns, int distance) {
  const int count = rows * (columns + distance);
  std::vector<int> expected = samples<int>(count);
  std::vector<int> values = expected;
  int *a = values.data();
  long total = 0;
#pragma omp target teams distribute parallel for map(a[ : count]) reduction(+ : total)
  for (int row = 0; row < rows; row++) {
    int *cells = a + static_cast<long>(row) * (columns + distance);
    double sum = 0;
    // CHECK-DAG: :[[#@LINE+1]]:{{.*}} the lanes of a group share this loop
#pragma omp parallel for reduction(+ : sum)
    for (int k = 0; k < columns; k++)
      sum += cells[k + distance] = cells[k] + 1;
    total += static_cast<long>(sum);
  }
  for (int i = 0; i < count; i++)
    if (i % (columns + distance) < columns)
      total -= expected[i + distance] = expected[i] + 1;
  EXPECT(total == 0 && values == expected);
}

// Without a reduction clause, that thread also rounds in order.
static void nested_sum_of_reals() {
  float sums[2] = {};
  std::vector<float> values(100, 1);
  values[0] = 1e8F;
  const float *a = values.data();
#pragma omp target teams distribute parallel for map(sums) map(to : a[ : 100])
  for (int row = 0; row < 2; row++) {
    float sum = 0;
#pragma omp parallel for
    for (int k = 0; k < 100; k++)
      sum += a[k];
    sums[row] = sum;
  }
  EXPECT(sums[1] == 1e8F);
}

static void down_to(long low) {
  std::vector<int> values = samples<int>(200);
  int *a = values.data();
#pragma omp target teams loop map(a[ : 200])
  for (int row = 1; row < 4; row++)
#pragma omp loop
    for (long k = 49; k >= low; k--)
      a[row * 50 + static_cast<int>(k)] = a[static_cast<int>(k)] + row;
  EXPECT(a[199] == a[49] + 3 && a[50 + low] == a[low] + 1);
}

static void local_array(int columns) {
  int sums[100] = {0};
  int results[5];
  // CHECK-DAG: the lanes would have to share a local array
#pragma omp target teams distribute parallel for map(sums, results)
  for (int row = 0; row < 5; row++) {
    int cells[100];
#pragma omp simd
    for (int k = 0; k < columns; k++)
      cells[k] = sums[k] + k;
    results[row] = cells[row] + cells[columns - 1];
  }
  EXPECT_EQ(results[4], 3 + columns);
#pragma omp target teams distribute parallel for map(sums)
  for (int row = 0; row < 1; row++) {
    int cells[100];
#pragma omp simd
    for (int k = 0; k < columns; k++) {
      cells[k] = sums[k] + 3 * k;
      sums[k] = cells[k] - cells[k > 0 ? k - 1 : 0];
    }
  }
  EXPECT(sums[1] == 3 && sums[columns - 1] == 3);
}

int main() {
  const int shapes[][2] = {{1, 1}, {3, 1100}, {70, 27}, {600, 3}, {40, 130}};
  for (const auto &shape : shapes) {
    elements<int, double>(shape[0], shape[1]);
    elements<unsigned, float>(shape[0], shape[1]);
    elements<long, int>(shape[0], shape[1]);
    for (const int threads : {1, 24, 100, 256})
      sums_and_stores(shape[0], shape[1], threads);
    shifts(shape[0], shape[1], 1);
    gathers(shape[0], shape[1]);
    for (const int distance : {0, 1, shape[1]})
      nested(shape[0], shape[1], distance);
  }
  elements<int, double>(5, 0);
  shifts(3, 300, 300);
  nested_sum_of_reals();
  down_to(5);
  local_array(90);
  return finish_on_device();
}
