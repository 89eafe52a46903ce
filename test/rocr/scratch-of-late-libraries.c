// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scratch that is kept for the first library leaves room for one that is loaded later.
// REQUIRES: rocr
// RUN: %offload -O2 -shared -fPIC -DFRAME=1024 %s -o small.so
// RUN: %offload -O2 -shared -fPIC -DFRAME=16384 %s -o large.so
// RUN: %offload -O2 -shared -fPIC -DFRAME=40000 %s -o huge.so
// RUN: %cc %s -o interpreter && ./interpreter ./small.so 4 ./large.so 4 ./huge.so 4
// RUN: %cc %s -Wl,--no-as-needed ./small.so -o linked && ./linked ./small.so 1 ./large.so 4
#ifdef FRAME
enum { LAUNCHES = 20 };

int count_wrong(int threads) {
  int wrong = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : wrong)
  for (int i = 0; i < LAUNCHES; i++) {
#pragma omp target map(wrong)
    {
      volatile char frame[FRAME];
      frame[i] = 5;
      wrong += frame[i] != 5;
    }
  }
  return wrong;
}
#else
#include <dlfcn.h>
#include <stdlib.h>

// The arguments are pairs of a library and the number of threads that use it.
int main(int argc, char **argv) {
  for (int i = 1; i + 1 < argc; i += 2) {
    void *library = dlopen(argv[i], RTLD_NOW);
    int (*count_wrong)(int) = library ? (int (*)(int))dlsym(library, "count_wrong") : NULL;
    if (!count_wrong || count_wrong((int)strtol(argv[i + 1], NULL, 10)))
      return 1;
  }
  return 0;
}
#endif
