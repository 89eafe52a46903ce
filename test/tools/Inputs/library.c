// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A shared library with an image of its own.
void offload(void) {
#pragma omp target
  {
  }
}
