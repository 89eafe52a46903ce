// The host tells the device library where each `declare target indirect` function is.
//
// RUN: %compile -fopenmp-version=51 && %t
// SWEEP: clang
// TIDY: -fopenmp-version=51
#include "check.h"

typedef int operation(int);

#pragma omp begin declare target indirect
int twice(int x) { return 2 * x; }
int negated(int x) { return -x; }
int squared(int x) { return x * x; }
#pragma omp end declare target

// clang does not yet put this call before an indirect one.
#pragma omp begin declare target
#if defined(__AMDGCN__) || defined(__NVPTX__)
void *__llvm_omp_indirect_call_lookup(void *host_address);
#else
static void *__llvm_omp_indirect_call_lookup(void *host_address) { return host_address; }
#endif
#pragma omp end declare target

int main(void) {
  operation *operations[] = {squared, twice, negated};
  int x = 3;
#pragma omp target map(to : operations) map(x)
  for (int i = 0; i < 3; i++)
    x = ((operation *)__llvm_omp_indirect_call_lookup((void *)operations[i]))(x);
  EXPECT_EQ(x, -18);
  return finish_on_device();
}
