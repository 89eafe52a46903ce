! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The list items that flang gets wrong: parts of objects, strings, device addresses, and arrays
! with gaps.
! RUN: %flang-offload -O2 %s -o %t && %t
! RUN: not %t map 2>&1 | FileCheck %s
! RUN: not %t update 2>&1 | FileCheck %s
! RUN: not %t parts 2>&1 | FileCheck %s --check-prefix=PARTS
! RUN: %if full %{ %flang-offload -O0 -g %s -o %t && %t %}
! CHECK: ompwave: an array that is not contiguous cannot be mapped or updated
! PARTS: ompwave: {{.*}}extend
include 'checks.f90'

module items
  use checks
  use iso_c_binding
  type solver
    integer :: n
    real(8), allocatable :: x(:), y(:)
    real(8) :: factor
  end type
  type grid
    integer :: before
    real :: cells(-1:4, -1:4), edge(0:9)
    integer :: after
  end type
  real(8), allocatable :: global(:)
contains
  subroutine axpy(s)
    type(solver) :: s
    !$omp target teams distribute parallel do
    do i = 1, s%n
      s%y(i) = s%y(i) + s%factor*s%x(i)
    end do
  end subroutine

  subroutine objects(only_parts)
    logical :: only_parts
    type(solver) :: s
    s%n = 70; s%factor = 2
    allocate (s%x(70), s%y(70), source=1d0)
    if (only_parts) then
      !$omp target enter data map(to: s%x)
    end if
    call axpy(s)
    call expect(all(s%y == 3), 'an object that no clause names')
    !$omp target enter data map(to: s%x)
    !$omp target
    s%x(2) = 5
    !$omp end target
    !$omp target exit data map(from: s%x)
    call expect(s%x(2) == 5, 'an object of which a part is present')
  end subroutine

  subroutine lower_bounds(g, k)
    type(grid) :: g
    g%cells = 0; g%edge = 0; g%before = 1; g%after = 2
    !$omp target map(g%edge)
    g%edge(0) = 3
    !$omp end target
    !$omp target map(g%before, g%cells(:, k), g%after)
    g%cells(-1, k) = g%before + g%after
    !$omp end target
    call expect(g%edge(0) == 3 .and. g%cells(-1, k) == 3, 'mapped components with lower bounds')
    !$omp target enter data map(to: g)
    g%cells = 0; g%edge = 0
    !$omp target update from(g%edge, g%cells)
    !$omp target exit data map(delete: g)
    call expect(g%edge(0) == 3 .and. g%cells(-1, k) == 3, 'updated components with lower bounds')
  end subroutine

  subroutine strings(given, empty)
    character(*) :: given, empty
    character(5) :: short
    logical :: same(2)
    short = 'hello'
    !$omp target map(from: same(1:1))
    same(1) = given == 'more than eight' .and. empty == ' ' .and. short == 'hello'
    !$omp end target
    !$omp target nowait map(from: same(2:2))
    same(2) = short == 'hello'
    !$omp end target
    !$omp taskwait
    call expect(all(same), 'strings')
  end subroutine

  subroutine add_one(on_device)
    real(8) :: on_device(:)
    !$omp target teams distribute parallel do has_device_addr(on_device)
    do i = 1, size(on_device)
      on_device(i) = on_device(i) + 1
    end do
  end subroutine

  subroutine of_assumed_shape(a)
    real(8) :: a(:)
    !$omp target data use_device_addr(a)
    call add_one(a)
    !$omp end target data
  end subroutine

  subroutine device_addresses(never)
    logical :: never
    real(8), allocatable, target :: a(:)
    type(c_ptr) :: address
    allocate (a(0:69), source=0d0)
    !$omp target data map(a)
    !$omp target data use_device_addr(a)
    call add_one(a)
    !$omp end target data
    call of_assumed_shape(a)
    !$omp end target data
    !$omp target data map(a) use_device_addr(a)
    call add_one(a)
    !$omp end target data
    call expect(all(a == 3), 'device addresses')
    global = a
    !$omp target data map(global)
    !$omp target data use_device_addr(global)
    call add_one(global)
    !$omp end target data
    !$omp end target data
    !$omp target data map(global) use_device_addr(global)
    call add_one(global)
    !$omp end target data
    call expect(all(global == 5), 'the device address of a module''s array')
    address = c_null_ptr
    !$omp target data map(a) use_device_addr(a) if(never)
    address = c_loc(a)
    !$omp end target data
    call expect(c_associated(address, c_loc(a)), 'the host''s address, if the clause is false')
  end subroutine

  subroutine number(a)
    real :: a(:)
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = i
    end do
  end subroutine

  subroutine fetch(a)
    real :: a(:)
    !$omp target update from(a)
  end subroutine

  subroutine gaps(mode)
    character(*) :: mode
    real :: a(4, 3)
    a = 0
    if (mode == 'map') call number(a(2, :))
    !$omp target data map(a)
    call number(a(2, :))
    if (mode == 'update') call fetch(a(2, :))
    !$omp end target data
    call expect(all(a(2, :) == [1, 2, 3]) .and. sum(a) == 6, 'a row of an array that is present')
  end subroutine
end module

program list_items
  use items
  character(8) :: mode
  type(grid) :: g
  call get_command_argument(1, mode)
  call objects(mode == 'parts')
  call lower_bounds(g, 2)
  call strings('more than eight', '')
  call device_addresses(mode == 'never')
  call gaps(mode)
  call finish_on_device()
end program
