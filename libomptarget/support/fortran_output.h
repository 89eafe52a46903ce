// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// flang's runtime keeps a buffer of its own for standard output. In a program without that runtime
// these do nothing.
#ifndef OMPWAVE_FORTRAN_OUTPUT_H
#define OMPWAVE_FORTRAN_OUTPUT_H

// Before a kernel prints, so that its lines come after the host's.
void flush_fortran_output(void);

// Before the program is ended. It gives up if another thread does not end its print statement.
void rescue_fortran_output(void);

#endif
