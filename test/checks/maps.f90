! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! OMPWAVE_CHECK=maps finds a Fortran program's mistakes, and is not misled by descriptors.
! RUN: %flang-offload -O1 -g %s -o %t
! RUN: env OMPWAVE_CHECK=maps %t correct 2>&1 | FileCheck %s --check-prefix=CORRECT --implicit-check-not=ompwave
! RUN: env OMPWAVE_CHECK=maps %root/test/faults/Inputs/exit-status.sh %t | FileCheck %s
! RUN: env OMPWAVE_STATS=1 %t correct 2>&1 | FileCheck %s --check-prefix=STATS
! RUN: not %t device address 2>&1 | FileCheck %s --check-prefix=ADDRESS
! CORRECT: ran on 1
! CHECK: ran on 0
! STATS: Kernels
! STATS: {{ }}5 {{.*}} in {{.*}}add
! STATS: Copies
! STATS: {{ }}lost (
module steps
  implicit none
  integer, parameter :: n = 100
  type grid
    integer :: steps = 0
    real(8), allocatable :: cells(:)
  end type
contains
  ! Each call makes descriptors of its own, which are not mapped.
  subroutine send(x)
    real(8) :: x(:)
    !$omp target update to(x)
  end subroutine

  subroutine fetch(x)
    real(8) :: x(:)
    !$omp target update from(x)
  end subroutine

  subroutine add(x, y)
    real(8) :: x(:), y(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(x)
      y(i) = y(i) + x(i)
    end do
  end subroutine

  subroutine idioms()
    real(8), allocatable :: a(:), work(:), b(:)
    type(grid) :: g
    integer :: step
    allocate (a(n), work(2*n), b(n), g%cells(n), source=1d0)
    !$omp target enter data map(to: a, work, b)
    do step = 1, 2
      a(step) = 5
      call send(a)
      call add(a, work)
      call add(work(:n), b)
    end do
    call fetch(b)
    !$omp target exit data map(delete: a, work, b)
    !$omp target data map(tofrom: g%cells)
    g%steps = 1
    call add(b, g%cells)
    !$omp end target data
    if (g%cells(1) /= 19) error stop
  end subroutine

  subroutine map_device_address()
    use iso_c_binding
    use omp_lib
    real(8), pointer :: there(:)
    call c_f_pointer(omp_target_alloc(8_c_size_t*n, omp_get_default_device()), there, [n])
    ! ADDRESS: [[#@LINE+1]]{{( in .*)?}}: there is in a device's memory, but is mapped as if it were the host's
    !$omp target enter data map(to: there)
  end subroutine
end module

program maps
  use steps
  implicit none
  real(8), allocatable :: stale(:), lost(:), absent(:)
  real(8) :: fixed(n), seen
  logical :: is_correct
  integer :: i
  if (command_argument_count() == 2) call map_device_address()
  is_correct = command_argument_count() == 1
  call idioms()
  allocate (stale(n), lost(n), absent(n), source=1d0)
  fixed = 1

  ! CHECK: [[#@LINE+1]]{{( in .*)?}}: not mapped: this update of absent
  !$omp target update to(absent) if(.not. is_correct)

  ! CHECK: [[#@LINE+1]]{{( in .*)?}}: overwritten changes: the copy of fixed {{.*}} from byte 16 on
  !$omp target data map(tofrom: fixed)
  fixed(3) = 2
  !$omp target update to(fixed) if(is_correct)
  !$omp end target data

  !$omp target enter data map(to: stale, lost)
  stale(2) = 3
  !$omp target update to(stale) if(is_correct)
  ! CHECK: [[#@LINE+1]]{{( in .*)?}}: stale copy: this region uses device 0's copy of stale {{.*}} from byte 8 on
  !$omp target map(from: seen)
  seen = stale(2)
  !$omp end target

  ! CHECK: [[#@LINE+1]]{{( in .*)?}}: lost changes: this region changes lost
  !$omp target teams distribute parallel do
  do i = 1, n
    lost(i) = i
  end do
  !$omp target update from(lost) if(is_correct)
  !$omp target exit data map(delete: stale, lost)
  ! CHECK: found 4 mistakes
  ! CHECK-NEXT: exit 1
  print '(a, i0)', 'ran on ', command_argument_count()
end program
