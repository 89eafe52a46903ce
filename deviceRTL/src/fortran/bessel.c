// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// bessel_jn and bessel_yn for a range of orders. flang computes the two at the end from which the
// recurrence is stable.
#include "fortran/numbers.h"

struct orders {
  int8_t type;
  int first, last;
};

static int64_t allocate_values(struct descriptor *result, struct orders orders) {
  __ompwave_establish(result, orders.type, orders.type == TYPE_REAL_4 ? 4 : 8, 1);
  set_extent(result, 0, (int64_t)orders.last - orders.first + 1);
  __ompwave_allocate_elements(result);
  return extent_of(result, 0);
}

static NOINLINE void recur(struct descriptor *result, struct orders orders, bool is_downwards,
                           double x, double value, double next) {
  for (int64_t i = 0, count = allocate_values(result, orders); i < count; i++) {
    int64_t element = is_downwards ? count - 1 - i : i;
    __ompwave_store_number(result, element, (struct number){.real = value});
    int64_t next_order = orders.first + element + (is_downwards ? -1 : 1);
    double after_next = 2 * (double)next_order / x * next - value;
    value = next;
    next = after_next;
  }
}

static NOINLINE void at_zero(struct descriptor *result, struct orders orders, double of_order_zero,
                             double of_others) {
  for (int64_t i = 0, count = allocate_values(result, orders); i < count; i++)
    __ompwave_store_number(result, i,
                           (struct number){.real = orders.first + i ? of_others : of_order_zero});
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PARAMETERS struct descriptor *result, int first, int last
#define ORDERS(kind) ((struct orders){TYPE_REAL_##kind, first, last})
#define DEFINE_RANGES(kind, real)                                                                  \
  EXTERN void _FortranABesselJn_##kind(PARAMETERS, real x, real value, real next, SOURCE_LINE) {   \
    recur(result, ORDERS(kind), true, x, value, next);                                             \
  }                                                                                                \
  EXTERN void _FortranABesselYn_##kind(PARAMETERS, real x, real value, real next, SOURCE_LINE) {   \
    recur(result, ORDERS(kind), false, x, value, next);                                            \
  }                                                                                                \
  EXTERN void _FortranABesselJnX0_##kind(PARAMETERS, SOURCE_LINE) {                                \
    at_zero(result, ORDERS(kind), 1, 0);                                                           \
  }                                                                                                \
  EXTERN void _FortranABesselYnX0_##kind(PARAMETERS, SOURCE_LINE) {                                \
    at_zero(result, ORDERS(kind), -__builtin_inf(), -__builtin_inf());                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_RANGES(4, float)
DEFINE_RANGES(8, double)
