// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program may define functions of the C library for the device, before or after it calls them.
// RUN: %compile -fno-builtin && %t
// RUN: %compile -fno-builtin -O0 && %t
// RUN: %clangxx --offload-arch=%arch -O2 -x c++ %s -fno-builtin -o %t && %t
// FULL-SWEEP: clang
#include "check.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// C++ takes them, but calls ompwave's complex functions.
#ifdef __cplusplus
#define OWN(mark) 0
#else
#define OWN(mark) (mark)
#endif

#pragma omp begin declare target
double cabs(double _Complex z) { return __real__ z + 100; }
static double call_early(double _Complex z) { return carg(z); }
double exported(double _Complex z) { return call_early(z) + cimag(z); }
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
    EXPECT_EQ(cabs(1), 1 + OWN(100));
    // A call that comes before the definition may go to ompwave's.
    EXPECT(exported(1) == 0 || exported(1) == 201 + 301);
    EXPECT(creal(1) == 1 || creal(1) == 401);
    EXPECT_EQ(strspn("a", "a"), 500);
    EXPECT_EQ(strtod("1", NULL), 600);
    EXPECT_EQ(fdim(3, 1), 2);
  }
  return finish_on_device();
}

#pragma omp begin declare target
double carg(double _Complex z) { return __real__ z + 200; }
double cimag(double _Complex z) { return __real__ z + 300; }
#if defined(__AMDGCN__) || defined(__NVPTX__) // the host's runtime needs the real ones
size_t strspn(const char *text, const char *set) { return 500; }
double strtod(const char *text, char **end) { return 600; }
#endif
double fdim(double x, double y) { return x > y ? x - y : 0; }
#pragma omp end declare target
double creal(double _Complex z) { return __real__ z + 400; }
