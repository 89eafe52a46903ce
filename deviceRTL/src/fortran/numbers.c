// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads and stores an element by its descriptor's type.
#include "fortran/numbers.h"

DEVICE NOINLINE struct number __ompwave_load_number(const struct descriptor *array,
                                                    int64_t element) {
  const void *place = __ompwave_element(array, element);
  if (is_whole(array->type)) {
    size_t size = array->element_size;
    int64_t whole = size == 1   ? *(const int8_t *)place
                    : size == 2 ? *(const int16_t *)place
                    : size == 4 ? *(const int32_t *)place
                                : *(const int64_t *)place;
    return whole_number(is_logical(array->type) ? whole != 0 : whole);
  }
  const float *floats = place;
  const double *doubles = place;
  switch (array->type) {
  case TYPE_REAL_4:
    return (struct number){0, floats[0], 0};
  case TYPE_REAL_8:
    return (struct number){0, doubles[0], 0};
  case TYPE_COMPLEX_4:
    return (struct number){0, floats[0], floats[1]};
  case TYPE_COMPLEX_8:
    return (struct number){0, doubles[0], doubles[1]};
  default:
    __ompwave_stop("on the device, this Fortran intrinsic or print statement takes only integers "
                   "and logicals of up to 8 bytes, and reals and complex numbers of kinds 4 and 8");
  }
}

DEVICE NOINLINE void __ompwave_store_number(const struct descriptor *array, int64_t element,
                                            struct number value) {
  void *place = __ompwave_element(array, element);
  float *floats = place;
  double *doubles = place;
  switch (array->type) {
  case TYPE_COMPLEX_4:
    floats[1] = (float)value.imaginary;
    __attribute__((fallthrough));
  case TYPE_REAL_4:
    floats[0] = (float)value.real;
    break;
  case TYPE_COMPLEX_8:
    doubles[1] = value.imaginary;
    __attribute__((fallthrough));
  case TYPE_REAL_8:
    doubles[0] = value.real;
    break;
  default: { // GPUs keep the low bytes first
    int64_t whole = is_logical(array->type) ? value.whole != 0 : value.whole;
    __ompwave_copy_element(place, (const char *)&whole, MIN(array->element_size, sizeof whole));
  }
  }
}
