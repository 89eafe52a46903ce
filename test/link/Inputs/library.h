// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the libraries of the link tests offer.
#ifndef LIBRARY_H
#define LIBRARY_H

// 4950 times `factor`, if it is computed on a device.
int amplified_total(int factor);

// Calls amplified_total, and says whether it was right.
int total_is_right(void);

#endif
