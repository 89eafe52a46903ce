// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Pageable arrays larger than the pinned buffers arrive whole, in both directions and from several
// host threads at once.
//
// RUN: %compile-and-run
#include "check.h"

#include <stdlib.h>

enum { STRIDE = 4099 };

static void round_trip(size_t size) {
  unsigned char *block = malloc(size + 1), *bytes = block + 1;
  for (size_t i = 0; i < size; i++)
    bytes[i] = (unsigned char)(i % 251);
#pragma omp target teams distribute parallel for map(tofrom : bytes[0 : size])
  for (size_t i = 0; i < size; i += STRIDE)
    bytes[i]++;
  size_t wrong = 0;
  for (size_t i = 0; i < size; i++)
    wrong += bytes[i] != i % 251 + (i % STRIDE == 0);
  EXPECT_EQ(wrong, 0);
  free(block);
}

int main(void) {
  const size_t sizes[] = {300001, (4 << 20) + 1, (17 << 20) - 3, 41 << 20};
  for (int i = 0; i < 4; i++)
    round_trip(sizes[i]);
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++)
    round_trip(sizes[i]);
  return finish_on_device();
}
