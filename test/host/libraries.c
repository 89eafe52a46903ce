// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Offload code in a static archive, a linked library and one that is opened after the first kernel,
// closed and opened again, all with one mapping table.
//
// RUN: %clangxx --offload-arch=%arch -g -O1 -c %S/Inputs/library.cpp -DNAME=archived -DSTART=1 -o archived.o
// RUN: llvm-ar rcs libarchived.a archived.o
// RUN: %clangxx --offload-arch=%arch -O2 -shared -fPIC %S/Inputs/library.cpp -DNAME=linked -DSTART=10 -o liblinked.so
// RUN: %clangxx --offload-arch=%arch -O2 -shared -fPIC %S/Inputs/library.cpp -DNAME=opened -DSTART=100 -o libopened.so
// RUN: %compile -L. -larchived -llinked -Wl,-rpath,. && %t
#include "check.h"

#include <dlfcn.h>

typedef void library_function(int *values, int count);
library_function archived, linked;

enum { N = 70 };
static int values[N];

static int result_of(library_function *function) {
#pragma omp target
  values[0] = 0;
  function(values, N);
  EXPECT_EQ(values[0], 0);
#pragma omp target update from(values)
  int result = values[0];
  values[0] = 0;
  return result;
}

int main(void) {
#pragma omp target enter data map(to : values)
  for (int round = 0; round < 3; round++) {
    EXPECT_EQ(result_of(archived), 2 * (1 + round));
    void *library = dlopen("./libopened.so", RTLD_NOW);
    if (!library)
      return puts(dlerror());
    // Each load has fresh device variables.
    EXPECT_EQ(result_of((library_function *)dlsym(library, "opened")), 200);
    EXPECT_EQ(result_of((library_function *)dlsym(library, "opened")), 202);
    dlclose(library);
    EXPECT_EQ(result_of(linked), 2 * (10 + round));
  }
#pragma omp target exit data map(release : values)
  return finish_on_device();
}
