// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Exits with 0 if the Fortran library's kernel ran on the device.
int third(void);

int main(void) { return third() != 3; }
