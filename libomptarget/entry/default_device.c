// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Wraps libomp's routines for the default device. libomp starts with device 0, which may be an
// integrated GPU that the program was not built for. Until the user chooses 0, it stands for the
// first device that can run the program.
#include "images/image_choice.h"
#include "launch/libomp.h"
#include "support/clang_abi.h"

#include <omp.h>
#include <stdlib.h>

enum { UNDECIDED = -1 };

static atomic_int stand_in = UNDECIDED;

// A library that comes later may not change the answer: data lies on the device by then.
static int stand_in_for_zero(void) {
  if (stand_in == UNDECIDED && newest_library_serial()) {
    const char *chosen = getenv("OMP_DEFAULT_DEVICE");
    // If some caller reaches libomp's routine, all must get its answer.
    bool may_choose = !(chosen && *chosen) && libomp()->is_hidden && device_count() > 1;
    atomic_compare_exchange_strong(&stand_in, &(int){UNDECIDED}, may_choose ? fittest_device() : 0);
  }
  int number = stand_in;
  return number == UNDECIDED ? 0 : number;
}

EXPORT int omp_get_default_device(void) {
  int number = libomp()->get_default_device();
  return number ? number : stand_in_for_zero();
}

EXPORT void omp_set_default_device(int number) {
  if (number == 0)
    stand_in = 0;
  libomp()->set_default_device(number);
}
