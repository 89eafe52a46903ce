! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Components, module variables and sections reach the device, and messages name them.
! RUN: %flang-offload -O2 %s -o %t
! RUN: LIBOMPTARGET_INFO=-1 %t 2>&1 | FileCheck %s
! RUN: %if full %{ %flang-offload -O0 -g %s -o %t && %t %}
! CHECK-DAG: mapping created: offsets (400 bytes)
! CHECK-DAG: copy to host: cube(:,j,k) (16 bytes)
! CHECK-DAG: mapping created: weights (12 bytes)
include 'checks.f90'

module fields
  use checks
  type field
    integer :: n
    real(8), allocatable :: v(:)
    real(8), pointer :: p(:) => null()
  end type
  integer, allocatable :: offsets(:)
  !$omp declare target(offsets)
contains
  subroutine scale(a, factor)
    real(8) :: a(:), factor
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i)*factor
    end do
  end subroutine

  subroutine components()
    type(field) :: f
    real :: weights(3)
    f%n = 100; weights = 1
    allocate (f%v(100), f%p(100), source=2d0)
    allocate (offsets(100), source=5)
    !$omp target enter data map(to: f, f%v, f%p) map(always, to: offsets)
    !$omp target teams distribute parallel do map(to: weights)
    do i = 1, f%n
      f%v(i) = f%v(i) + f%p(i) + offsets(i)*weights(2)
    end do
    call scale(f%v, 2d0)
    call expect(all(f%v == 2), 'the host keeps its values')
    !$omp target exit data map(from: f%v) map(release: f%p)
    !$omp target exit data map(delete: f)
    call expect(all(f%v == 18), 'components')
  end subroutine

  subroutine of_explicit_shape(a, n, j, k)
    integer :: a(n, 0:n, n + 2)
    !$omp target update from(a(:, j, k))
  end subroutine

  subroutine of_assumed_shape(a, j, k)
    integer :: a(:, 0:, :)
    !$omp target update from(a(2:3, j, k))
    !$omp target update from(a(:, 4:4, 2:2))
  end subroutine

  ! flang itself would take each dimension with a single subscript for one of extent 1.
  subroutine sections(j, k)
    integer, allocatable :: cube(:, :, :), expected(:, :, :)
    allocate (cube(4, 0:4, 6), expected(4, 0:4, 6), source=1)
    !$omp target enter data map(to: cube)
    cube = 0; expected = 0
    !$omp target update from(cube(:, j, k))
    !$omp target update from(cube(j, k, 5))
    call of_explicit_shape(cube, 4, j + 1, k + 1)
    call of_assumed_shape(cube, j - 1, k + 3)
    expected(:, j, k) = 1; expected(j, k, 5) = 1
    expected(:, j + 1, k + 1) = 1; expected(2:3, j - 1, k + 3) = 1
    expected(:, 4, 2) = 1
    call expect(all(cube == expected), 'sections')
    !$omp target exit data map(delete: cube)
  end subroutine
end module

program mapping
  use fields
  call components()
  call sections(2, 3)
  call finish_on_device()
end program
