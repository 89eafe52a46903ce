! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! A region ends the program with the text and status that it would on the host, after the host's output.
! RUN: %flang-offload -O2 %s -o %t
! RUN: for i in {1..9}; do %root/test/faults/Inputs/exit-status.sh %t $i; done | FileCheck %s
program main
  character(1) :: text
  integer :: which, i
  call get_command_argument(1, text)
  read (text, *) which
  print '(a, i0)', 'case ', which
  if (which == 9) call count_too_far(65536 + which)
  !$omp target teams distribute parallel do
  do i = 1, 100
    if (i /= 70) cycle
    ! CHECK: case 1
    ! CHECK: Fortran STOP in team
    ! CHECK: exit 0
    if (which == 1) stop
    ! CHECK: case 2
    ! CHECK: Fortran STOP: code 7 in team
    ! CHECK: exit 7
    if (which == 2) stop which + 5
    ! CHECK: case 3
    ! CHECK: Fortran STOP: enough in team
    ! CHECK: exit 0
    if (which == 3) stop 'enough'
    ! CHECK: case 4
    ! CHECK: Fortran ERROR STOP: code 1 in team
    ! CHECK: exit 1
    if (which == 4) error stop
    ! CHECK: case 5
    ! CHECK: Fortran ERROR STOP: code 12 in team
    ! CHECK: exit 12
    if (which == 5) error stop 12
    ! CHECK: case 6
    ! CHECK: Fortran ERROR STOP: bad input in team
    ! CHECK: exit 1
    if (which == 6) error stop 'bad input'
    ! CHECK: case 7
    ! CHECK-NOT: secret
    ! CHECK: exit 1
    if (which == 7) error stop 'secret', quiet=.true.
    ! CHECK: case 8
    ! CHECK: deallocate got a variable that is not allocated
    ! CHECK: exit 1
    if (which == 8) call free_twice()
  end do
  print *, 'went on'
contains
  subroutine free_twice()
    type holder
      integer :: id = 1
      real, allocatable :: v(:)
    end type
    type(holder), allocatable :: object
    allocate (object)
    deallocate (object)
    deallocate (object)
  end subroutine

  ! CHECK: case 9
  ! CHECK: a collapsed loop has 2^32 iterations or more; make its variables integer(8)
  ! CHECK: exit 1
  subroutine count_too_far(n)
    integer :: n, i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, n
      do i = 1, n
      end do
    end do
  end subroutine
end program
