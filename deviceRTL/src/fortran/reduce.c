// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The intrinsic `reduce`, whose operation is a function of the program's. It takes its arguments by
// reference or by value.
#include "fortran/numbers.h"

typedef const struct descriptor *argument;

static _Noreturn void stop_without_identity(void) {
  __ompwave_stop("reduce has no elements and no IDENTITY");
}

#define BY_Ref(value) (&(value))
#define BY_Value(value) (value)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PARAMETERS(type, parameter)                                                                \
  argument array, type (*operation)(parameter, parameter), SOURCE_LINE, int dim, argument mask,    \
      const type *identity, bool is_ordered

#define DEFINE_WAY(name, type, way, parameter)                                                     \
  INLINE type line_of_##name##way(argument array, struct line each,                                \
                                  type (*operation)(parameter, parameter), argument mask,          \
                                  const type *identity) {                                          \
    type total = 0;                                                                                \
    bool has_any = false;                                                                          \
    for (int64_t i = 0, element = each.first; i < each.length; i++, element += each.step)          \
      if (!mask || whole_at(mask, element)) {                                                      \
        type next = *(const type *)__ompwave_element(array, element);                              \
        total = has_any ? operation(BY_##way(total), BY_##way(next)) : next;                       \
        has_any = true;                                                                            \
      }                                                                                            \
    if (!has_any && !identity)                                                                     \
      stop_without_identity();                                                                     \
    return has_any ? total : *identity;                                                            \
  }                                                                                                \
  EXTERN type _FortranAReduce##name##way(PARAMETERS(type, parameter)) {                            \
    return line_of_##name##way(array, (struct line){0, 1, __ompwave_element_count(array)},         \
                               operation, mask, identity);                                         \
  }                                                                                                \
  EXTERN void _FortranAReduce##name##Dim##way(struct descriptor *result,                           \
                                              PARAMETERS(type, parameter)) {                       \
    int dimension = dimension_for(dim, array->rank);                                               \
    __ompwave_establish_like(result, array, array->rank - 1);                                      \
    __ompwave_allocate_for_lines(result, array, dimension);                                        \
    for (int64_t i = 0, count = __ompwave_element_count(result); i < count; i++)                   \
      ((type *)result->base)[i] = line_of_##name##way(array, __ompwave_line(array, dimension, i),  \
                                                      operation, mask, identity);                  \
  }
#define DEFINE_REDUCE(name, type)                                                                  \
  DEFINE_WAY(name, type, Ref, const type *) DEFINE_WAY(name, type, Value, type)
// NOLINTEND(bugprone-macro-parentheses)
#define OF_WHOLES(name)                                                                            \
  DEFINE_REDUCE(name##1, int8_t)                                                                   \
  DEFINE_REDUCE(name##2, int16_t) DEFINE_REDUCE(name##4, int32_t) DEFINE_REDUCE(name##8, int64_t)
OF_WHOLES(Integer)
OF_WHOLES(Logical)
DEFINE_REDUCE(Real4, float)
DEFINE_REDUCE(Real8, double)
