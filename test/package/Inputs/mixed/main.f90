! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Calls the library of gain.c from a thread of its own OpenMP.
program main
  use iso_c_binding
  interface
    integer(c_int) function amplified_total(factor) bind(c)
      import
      integer(c_int), value :: factor
    end function
  end interface
  !$omp parallel num_threads(2)
  !$omp single
  if (amplified_total(3) /= 3 * 4950) error stop
  !$omp end single
  !$omp end parallel
end program
