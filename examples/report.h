// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Ends an example's line of output with where it ran and whether its result is right.
#ifndef OMPWAVE_EXAMPLES_REPORT_H
#define OMPWAVE_EXAMPLES_REPORT_H

#include <omp.h>
#include <stdio.h>

#define STRING(x) #x
#define EXPANDED_STRING(x) STRING(x)

// Gives the exit status. The target region is compiled for each architecture, and names its own.
static inline int report(int right) {
  char where[16] = "";
#pragma omp target map(tofrom : where)
  {
#if defined(__AMDGCN__)
    const char *name = __amdgcn_processor__;
#elif defined(__NVPTX__)
    const char *name = "sm_" EXPANDED_STRING(__CUDA_ARCH__);
#else
    const char *name = "the host";
#endif
    for (int i = 0; name[i]; i++)
      where[i] = name[i];
#ifdef __NVPTX__
    where[sizeof("sm_" EXPANDED_STRING(__CUDA_ARCH__)) - 2] = 0; // 900 stands for sm_90
#endif
  }
  printf(", on %s: %s\n", where, right ? "ok" : "WRONG");
  return !right;
}

#endif
