// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef NORM_H
#define NORM_H

// The Euclidean length of x, computed on the default device. x may already be mapped there.
double norm(const double *x, int n);

#endif
