! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! C and Fortran call each other on the device. The C part also tries all entry points for loops, most of
! which the passes keep out of flang's own code.
! RUN: %offload -O2 -c %S/Inputs/loop-entry-points.c -o c.o
! RUN: %flang-offload -O2 %s c.o -o %t && %t
include 'checks.f90'

module both
  use iso_c_binding
  interface
    integer(c_int) function c_twice(x) bind(c)
      import
      !$omp declare target
      integer(c_int), value :: x
    end function

    integer(c_int) function count_misplaced(of_teams, of_threads) bind(c)
      import
      integer(c_int), value :: of_teams, of_threads
    end function
  end interface
contains
  integer(c_int) function fortran_code(team, thread) bind(c)
    !$omp declare target
    integer(c_int), value :: team, thread
    fortran_code = 1000 + c_twice(5*team) + thread
  end function
end module

program with_c
  use checks
  use both
  integer :: chunks(4) = [0, 1, 3, 100], i, j
  do i = 1, 4
    do j = 1, 4
      call expect(count_misplaced(chunks(i), chunks(j)) == 0, 'chunks')
    end do
  end do
  call finish_on_device()
end program
