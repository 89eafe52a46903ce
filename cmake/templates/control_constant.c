// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One of the constants by which ROCm's device-libs learn what they are compiled for.
// TIDY: -DNAME=constant -DVALUE=1
__attribute__((visibility("hidden"), address_space(4))) const int NAME = VALUE;
