// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A simd reduction keeps the value of a variable that clang has moved off the stack.
// REQUIRES: passes
// DEFINE: %{lengths} = %if nvptx %{ -DCONSTANT_LENGTHS %}
// RUN: %compile %{lengths} -Wno-pass-failed && %t
// RUN: %compile %{lengths} -g -O0 && %t
// SWEEP: clang
#include "check.h"

#pragma omp begin declare target
static int alive;

struct Range {
  int low = 100, high = -100;
  Range() { alive++; }
  Range(const Range &) = delete;
  ~Range() { alive--; }
  void add(int least, int most) {
    low = least < low ? least : low;
    high = most > high ? most : high;
  }
};
#pragma omp declare reduction(widen:Range : omp_out.add(omp_in.low, omp_in.high))

template <typename T> __attribute__((noinline)) static void escape(T & /*variable*/) {}

static void numbers(int n) {
  int sum = 5, most = 50, all = 0;
  double product = 3;
  double _Complex z = 2;
  escape(sum), escape(most), escape(all), escape(product), escape(z);
#pragma omp simd reduction(+ : sum, z) reduction(max : most) reduction(* : product)                \
    reduction(&& : all) if (n > 3)
  for (int i = 0; i < n; i++) {
    sum += i;
    z += i;
    most = i > most ? i : most;
    product *= 2;
    all = all && i >= 0;
  }
  EXPECT(sum == 5 + n * (n - 1) / 2 && z == sum - 3 && most == 50 && product == 3 << n && !all);
}

static void arrays(int n) {
  unsigned bins[3] = {1, 2, 3};
  short bits[2][2] = {{1, 1}, {1, 8}};
#pragma omp simd reduction(+ : bins) reduction(| : bits) collapse(2) safelen(4)
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++) {
      bins[k] += k;
      bits[1][1] |= 2;
    }
#pragma omp loop bind(thread) reduction(+ : bins)
  for (int i = 0; i < n; i++)
    bins[0]++;
#pragma omp simd reduction(+ : bins[1 : 2])
  for (int i = 0; i < n; i++)
    bins[2] += 10;
  bins[2] -= 10 * n;
  EXPECT(bins[0] == 1U + n && bins[1] == 2U + n && bins[2] == 3U + 2 * n);
  EXPECT(bits[0][0] == 1 && bits[1][1] == 10);
}

#ifndef CONSTANT_LENGTHS
static void sections(int n) {
  int bins[8] = {1, 2, 3};
  long rows[4][2] = {{5, 6}, {7, 8}};
  double _Complex points[2] = {1, 2};
#pragma omp simd reduction(+ : bins[0 : n], points)
  for (int i = 0; i < 12; i++) {
    bins[i % 2] += 1;
    points[i % 2] += 1;
  }
#pragma omp simd reduction(+ : rows[0 : 2][0 : 2])
  for (int i = 0; i < 12; i++)
    rows[1][i % 2] += 1;
  EXPECT(bins[0] == 7 && bins[1] == 8 && bins[2] == 3 && points[0] == 7 && points[1] == 8);
  EXPECT(rows[0][1] == 6 && rows[1][0] == 13 && rows[1][1] == 14);
}
#endif

static void objects(int n) {
  Range range;
  range.add(-7, 0);
  escape(range);
#pragma omp simd reduction(widen : range)
  for (int i = 0; i < n; i++)
    range.add(i, i);
  EXPECT(range.low == -7 && range.high == n - 1 && alive == 1);
}

static void no_reduction(int n) {
  int cells[4] = {0}, twice = 0;
  escape(twice);
#pragma omp simd
  for (int i = 0; i < 4; i++)
    cells[i] = i + n;
  cells[0] = cells[0] + cells[0];
  twice = n;
  twice = twice + twice;
  EXPECT(cells[0] == 2 * n && twice == 2 * n);
}
#pragma omp end declare target

struct Count {
  int value = 0;
  Count &operator+=(const Count &other) {
    value += other.value;
    return *this;
  }
};
static Count operator+(Count left, const Count &right) { return left += right; }

static void operators_and_elements(int n) {
  Count count = {100};
  int cells[4] = {1, 2, 3, 4};
#pragma omp simd reduction(+ : count, cells[2])
  for (int i = 0; i < n; i++) {
    count += Count{1};
    cells[2] += 2;
  }
  EXPECT((count + Count{}).value == 100 + n && cells[0] == 1 && cells[2] == 3 + (2 * n));
}

int main() {
  for (int n : (int[]){2, 6}) {
#pragma omp target
    {
      numbers(n);
      arrays(n);
#ifndef CONSTANT_LENGTHS
      sections(n);
#endif
      objects(n);
      operators_and_elements(n);
      no_reduction(n);
      EXPECT_EQ(alive, 0);
    }
  }
  int sum = 0;
#pragma omp target teams num_teams(1) map(sum)
  {
    int own = 7;
    escape(own);
#pragma omp distribute simd reduction(+ : own)
    for (int i = 0; i < 5; i++)
      own += i;
    sum = own;
  }
  EXPECT_EQ(sum, 17);
  return finish_on_device();
}
