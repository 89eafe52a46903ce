// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libstdc++'s constant objects. clang defines no `inline constexpr` variable for a device unless it
// is declare target, and without optimisation the references remain. Most are empty: only the
// address is used.
#include "target_common.h"

#define CONSTANT(type, symbol, value)                                                              \
  LIBC const type symbol;                                                                          \
  const type symbol = value;

CONSTANT(size_t, _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4nposE, SIZE_MAX)
CONSTANT(size_t, _ZNSt17basic_string_viewIcSt11char_traitsIcEE4nposE, SIZE_MAX)
CONSTANT(size_t, _ZNSt7__cxx1112basic_stringIwSt11char_traitsIwESaIwEE4nposE, SIZE_MAX)
CONSTANT(size_t, _ZNSt17basic_string_viewIwSt11char_traitsIwEE4nposE, SIZE_MAX)

// Each name has its length in front, as in a symbol.
// clang-format off
#define TAGS(X)                                                                                    \
  X(13allocator_arg) X(16default_sentinel) X(6ignore) X(8in_place) X(7nothrow) X(7nullopt)         \
  X(19piecewise_construct) X(20unreachable_sentinel)
#define PLACEHOLDERS(X)                                                                            \
  X(2_1) X(3_10) X(2_2) X(2_3) X(2_4) X(2_5) X(2_6) X(2_7) X(2_8) X(2_9)
#define CUSTOMISATION_POINTS(X)                                                                    \
  X(5begin) X(6cbegin) X(5cdata) X(4cend) X(7crbegin) X(5crend) X(4data) X(5empty) X(3end)         \
  X(9iter_move) X(9iter_swap) X(6rbegin) X(4rend) X(4size) X(5ssize) X(4swap)
#define ORDERS(X) \
  X(30compare_partial_order_fallback) X(29compare_strong_order_fallback) \
  X(27compare_weak_order_fallback) X(13partial_order) X(12strong_order) X(10weak_order)
#define ELEMENTS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define VIEWS(X)                                                                                   \
  X(3all) X(6common) X(7counted) X(4drop) X(10drop_while) X(6filter) X(4iota) X(4join) X(4keys)    \
  X(10lazy_split) X(7reverse) X(6single) X(5split) X(4take) X(10take_while) X(9transform)          \
  X(6values)
#define ALGORITHMS(X)                                                                              \
  X(13adjacent_find) X(7advance) X(6all_of) X(6any_of) X(13binary_search) X(5clamp)                \
  X(12construct_at) X(4copy) X(13copy_backward) X(7copy_if) X(6copy_n) X(5count) X(8count_if)      \
  X(7destroy) X(10destroy_at) X(9destroy_n) X(8distance) X(5equal) X(11equal_range) X(4fill)       \
  X(6fill_n) X(4find) X(8find_end) X(13find_first_of) X(7find_if) X(11find_if_not) X(8for_each)    \
  X(10for_each_n) X(8generate) X(10generate_n) X(8includes) X(13inplace_merge) X(7is_heap)         \
  X(13is_heap_until) X(14is_partitioned) X(14is_permutation) X(9is_sorted) X(15is_sorted_until)    \
  X(11lower_bound) X(9make_heap) X(3max) X(11max_element) X(5merge) X(3min) X(11min_element)       \
  X(6minmax) X(14minmax_element) X(8mismatch) X(4move) X(13move_backward) X(4next)                 \
  X(16next_permutation) X(7none_of) X(11nth_element) X(12partial_sort) X(17partial_sort_copy)      \
  X(9partition) X(14partition_copy) X(15partition_point) X(8pop_heap) X(4prev)                     \
  X(16prev_permutation) X(9push_heap) X(6remove) X(11remove_copy) X(14remove_copy_if)              \
  X(9remove_if) X(7replace) X(12replace_copy) X(15replace_copy_if) X(10replace_if) X(7reverse)     \
  X(12reverse_copy) X(6rotate) X(11rotate_copy) X(6sample) X(6search) X(8search_n)                 \
  X(14set_difference) X(16set_intersection) X(24set_symmetric_difference) X(9set_union)            \
  X(7shuffle) X(4sort) X(9sort_heap) X(16stable_partition) X(11stable_sort) X(11swap_ranges)       \
  X(9transform) X(18uninitialized_copy) X(20uninitialized_copy_n) X(18uninitialized_fill)          \
  X(20uninitialized_fill_n) X(18uninitialized_move) X(20uninitialized_move_n) X(6unique)           \
  X(11unique_copy) X(11upper_bound)
// clang-format on

#define IN_STD(name) CONSTANT(char, _ZSt##name, 0)
#define IN_PLACEHOLDERS(name) CONSTANT(char, _ZNSt12placeholders##name##E, 0)
#define IN_RANGES(name) CONSTANT(char, _ZNSt6ranges##name##E, 0)
#define IN_VIEWS(name) IN_RANGES(5views##name)
// libstdc++ 14 renamed their inline namespace.
#define IN_INLINE_NAMESPACE(name) IN_RANGES(6__cust##name) IN_RANGES(4_Cpo##name)
#define IN_ORDERS(name)                                                                            \
  CONSTANT(char, _ZNSt9__cmp_alg##name##E, 0) CONSTANT(char, _ZNSt4_Cpo##name##E, 0)
#define IN_ELEMENTS(index) IN_VIEWS(8elementsILm##index##EE)
#define IN_PLACE_INDEX(index) IN_STD(14in_place_indexILm##index##EE)

ORDERS(IN_ORDERS)
ELEMENTS(IN_PLACE_INDEX)
ELEMENTS(IN_ELEMENTS)
TAGS(IN_STD)
PLACEHOLDERS(IN_PLACEHOLDERS)
CUSTOMISATION_POINTS(IN_INLINE_NAMESPACE)
VIEWS(IN_VIEWS)
ALGORITHMS(IN_RANGES)
CONSTANT(char, _ZNSt8__detail11__synth3wayE, 0)

// <numbers> has each as a double, and as a template.
#define NUMBER(name, template, value)                                                              \
  CONSTANT(double, _ZNSt7numbers##name##E, value)                                                  \
  CONSTANT(double, _ZNSt7numbers##template##IdEE, value)                                           \
  CONSTANT(float, _ZNSt7numbers##template##IfEE, value##F)
NUMBER(1e, 3e_v, 2.71828182845904523536)
NUMBER(5log2e, 7log2e_v, 1.44269504088896340736)
NUMBER(6log10e, 8log10e_v, 0.43429448190325182765)
NUMBER(2pi, 4pi_v, 3.14159265358979323846)
NUMBER(6inv_pi, 8inv_pi_v, 0.31830988618379067154)
NUMBER(10inv_sqrtpi, 12inv_sqrtpi_v, 0.56418958354775628695)
NUMBER(3ln2, 5ln2_v, 0.69314718055994530942)
NUMBER(4ln10, 6ln10_v, 2.30258509299404568402)
NUMBER(5sqrt2, 7sqrt2_v, 1.41421356237309504880)
NUMBER(5sqrt3, 7sqrt3_v, 1.73205080756887729353)
NUMBER(9inv_sqrt3, 11inv_sqrt3_v, 0.57735026918962576451)
NUMBER(6egamma, 8egamma_v, 0.57721566490153286061)
NUMBER(3phi, 5phi_v, 1.61803398874989484820)
