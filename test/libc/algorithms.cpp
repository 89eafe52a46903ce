// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each function of <algorithm> and <numeric> does in a region what it does on the host.
// RUN: %compile -std=c++20 && %t
// RUN: %if full %{ %compile -std=c++17 -O0 && %t %}
// RUN: %if full %{ %compile -std=c++20 -O0 && %t && %compile -std=c++17 && %t %}
// TIMEOUT: 400
#pragma clang diagnostic ignored "-Wdeprecated-declarations" // inside libstdc++ 12
#include "Inputs/transcript.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#if __cplusplus >= 202002L
#include <bit>
#include <cmath>
#include <ranges>
#include <span>
#endif

enum { SIZE = 20 };

// Two sequences: from a to z, with m between, and from b to y.
struct Data {
  int first[SIZE], second[2 * SIZE];
};

static __attribute__((noinline)) void refill(Data &data, int seed, bool is_sorted) {
  for (int i = 0; i < SIZE; i++) {
    data.first[i] = is_sorted ? i % (SIZE / 2) * (seed + 1) / 2 : (i * i * 7 + seed * i) % 13;
    data.second[i] = data.second[SIZE + i] = data.first[i] + (i > 5 + seed);
  }
}

#define SEQUENCES(is_sorted)                                                                       \
  Data data;                                                                                       \
  [[maybe_unused]] int *a = data.first, *m = a + SIZE / 2, *z = a + SIZE, *b = data.second,        \
                       *y = b + SIZE;                                                              \
  [[maybe_unused]] auto is_odd = [](int value) { return value % 2 != 0; };                         \
  auto reset = [&] { refill(data, seed, is_sorted); };                                             \
  reset()
#define PLACE(call) NOTE(std::call - a)
#define CHANGES(call)                                                                              \
  (void)std::call;                                                                                 \
  NOTE_BYTES(&data, sizeof data);                                                                  \
  reset()

static void reading(int seed, transcript *out) {
  SEQUENCES(false);
  NOTE(std::all_of(a, z, is_odd) + 2 * std::any_of(a, z, is_odd) + 4 * std::none_of(a, z, is_odd));
  NOTE(std::count(a, z, 7) + 100 * std::count_if(a, z, is_odd));
  NOTE(std::equal(a, z, b) + 2 * std::is_permutation(a, z, b) +
       4 * std::is_partitioned(a, z, is_odd));
  NOTE(std::is_sorted(a, z) + 2 * std::is_heap(a, z) +
       4 * std::lexicographical_compare(a, z, b, y));
  NOTE(std::clamp(*m, 3, 9) + std::min({a[1], a[2]}) + std::max(a[3], 4) +
       std::minmax(*m, *y).first);
  NOTE(std::mismatch(a, z, b).first - a + 100 * (std::minmax_element(a, z).second - a));
  PLACE(find(a, z, 7));
  PLACE(find_if(a, z, is_odd));
  PLACE(find_if_not(a, z, is_odd));
  PLACE(find_end(a, z, b, b + 2));
  PLACE(find_first_of(a, z, b + 8, b + 10));
  PLACE(adjacent_find(a, z));
  PLACE(search(a, z, b + 2, b + 4));
  PLACE(search_n(a, z, 2, 5));
  PLACE(min_element(a, z));
  PLACE(max_element(a, z));
  PLACE(is_sorted_until(a, z));
  PLACE(is_heap_until(a, z));
}

static void writing(int seed, transcript *out) {
  SEQUENCES(false);
  CHANGES(for_each(a, z, [](int &value) { value++; }));
  CHANGES(for_each_n(a, 3, [](int &value) { value++; }));
  CHANGES(copy(m, z, b));
  CHANGES(copy_n(m, 3, b));
  CHANGES(copy_if(a, z, b, is_odd));
  CHANGES(copy_backward(a, m, m + 2));
  CHANGES(move(m, z, a + 4));
  CHANGES(move_backward(a, m, z));
  CHANGES(fill(a, m, 3));
  CHANGES(fill_n(a, seed, 0));
  CHANGES(transform(a, z, y, b, std::multiplies<>()));
  CHANGES(generate(a, z, [n = 0]() mutable { return n++; }));
  CHANGES(generate_n(a, 4, [] { return 9; }));
  CHANGES(remove(a, z, 7));
  CHANGES(remove_if(a, z, is_odd));
  CHANGES(remove_copy(a, z, b, 7));
  CHANGES(remove_copy_if(a, z, b, is_odd));
  CHANGES(replace(a, z, 7, 1));
  CHANGES(replace_if(a, z, is_odd, 0));
  CHANGES(replace_copy(a, z, b, 7, 1));
  CHANGES(replace_copy_if(a, z, b, is_odd, 0));
  CHANGES(swap_ranges(m, z, b));
  CHANGES(iter_swap(a, m));
  CHANGES(reverse(a, z));
  CHANGES(reverse_copy(a, z, b));
  CHANGES(rotate(a, a + 3 + seed, z));
  CHANGES(rotate_copy(a, m, z, b));
  CHANGES(unique(a, z));
  CHANGES(unique_copy(a, z, b));
  CHANGES(shuffle(a, z, std::minstd_rand(seed + 1)));
  CHANGES(sample(a, z, b, 4, std::minstd_rand(seed + 1)));
}

static void ordering(int seed, transcript *out) {
  SEQUENCES(false);
  CHANGES(partition(a, z, is_odd));
  CHANGES(partition_copy(a, z, b, y, is_odd));
  CHANGES(stable_partition(a, z, is_odd));
  CHANGES(sort(a, z));
  CHANGES(stable_sort(a, z, [](int left, int right) { return left / 4 < right / 4; }));
  CHANGES(partial_sort(a, m, z));
  CHANGES(partial_sort_copy(a, z, b, b + 5));
  CHANGES(nth_element(a, m, z));
  CHANGES(next_permutation(a, z));
  CHANGES(prev_permutation(a, z));
  std::make_heap(a, m);
  std::push_heap(a, m + 1);
  std::pop_heap(a, m + 1);
  CHANGES(sort_heap(a, m));
}

// Each half is sorted.
static void of_sorted(int seed, transcript *out) {
  SEQUENCES(true);
  PLACE(lower_bound(a, m, 3));
  PLACE(upper_bound(a, m, 3));
  PLACE(equal_range(a, m, 2).second);
  PLACE(partition_point(a, m, [](int value) { return value < 4; }));
  NOTE(std::binary_search(a, m, 4) + 2 * std::includes(a, m, m + 2, z));
  CHANGES(merge(a, m, m, z, b));
  CHANGES(inplace_merge(a, m, z));
  CHANGES(set_union(a, m - 2, m + 3, z, b));
  CHANGES(set_intersection(a, m - 2, m + 3, z, b));
  CHANGES(set_difference(a, m - 2, m + 3, z, b));
  CHANGES(set_symmetric_difference(a, m - 2, m + 3, z, b));
}

static void numeric(int seed, transcript *out) {
  SEQUENCES(false);
  NOTE(std::accumulate(a, z, 0.5) + std::reduce(a, z));
  NOTE(std::inner_product(a, z, b, 0) + std::transform_reduce(a, z, b, 1));
  NOTE(std::gcd(seed + 12, 18) + 100 * std::lcm(seed + 4, 6));
  CHANGES(iota(a, z, seed));
  CHANGES(adjacent_difference(a, z, b));
  CHANGES(partial_sum(a, z, b));
  CHANGES(inclusive_scan(a, z, b));
  CHANGES(exclusive_scan(a, z, b, 1));
  CHANGES(transform_inclusive_scan(a, z, b, std::plus<>(), std::negate<>()));
  CHANGES(transform_exclusive_scan(a, z, b, 0, std::plus<>(), std::negate<>()));
#if __cplusplus >= 202002L
  NOTE(std::midpoint(seed, 9) + std::midpoint(1.0, 4.0 * seed) + std::lerp(0.0, 8.0, seed / 4.0));
  NOTE(std::popcount(seed + 6U) + std::bit_ceil(seed + 5U) + std::bit_cast<int>(seed + 1.0F));
  CHANGES(shift_left(a, z, seed));
  CHANGES(shift_right(a, z, seed));
  CHANGES(ranges::sort(std::span(a, z), std::greater<>()));
  CHANGES(ranges::copy(std::span(a, z) | std::views::filter(is_odd) | std::views::reverse, b));
#endif
}

int main() {
  AGREE(reading, 4);
  AGREE(writing, 4);
  AGREE(ordering, 4);
  AGREE(of_sorted, 4);
  AGREE(numeric, 4);
  return finish_on_device();
}
