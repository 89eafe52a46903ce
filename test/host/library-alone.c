// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program that knows nothing of OpenMP opens an offloading library, and opens it again.
//
// RUN: %clangxx --offload-arch=%arch -O2 -shared -fPIC %S/Inputs/library.cpp -DNAME=opened -DSTART=100 -o libopened.so
// RUN: %cc %s -o %t && %t
#include "check.h"

#include <dlfcn.h>

int main(void) {
  for (int round = 0; round < 2; round++) {
    void *library = dlopen("./libopened.so", RTLD_NOW);
    if (!library)
      return puts(dlerror());
    int values[2] = {1, 2};
    ((void (*)(int *, int))dlsym(library, "opened"))(values, 2);
    EXPECT(values[0] == 202 && values[1] == 4);
    dlclose(library);
  }
  return finish();
}
