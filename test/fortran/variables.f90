! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Assignment, allocation, pointers, automatic arrays and strings in a region.
! RUN: %flang-offload -O0 %s -o %t && %t
! RUN: %flang-offload -O2 %s -o %t && %t
include 'checks.f90'

module variables
  type point
    integer :: id = 7
    real :: x(2) = [1, 2]
  end type
  type bag
    integer :: n = 3
    real, allocatable :: v(:)
  end type
  type shelf
    type(bag) :: bags(2)
    type(bag), allocatable :: spare
  end type
contains
  subroutine assign(a, r)
    !$omp declare target
    real(8) :: a(:, :), r(:), small(2, 2), column(4)
    real :: single(3)
    a(2:, :) = a(:3, :)
    a(:, 1) = a(4:1:-1, 2)
    a(1, :) = 5
    where (a > 6) a = -a
    r(1:12) = [a]
    small = a(2:3, 2:3)
    small = small(2:1:-1, :)
    single = real(a(1:3, 2))
    single(1:2) = single(2:3)
    column = a(:, 3)
    column(2:4) = column(1:3)
    r(1:11) = r(1:11) + 100*[small, column, dble(single)]
  end subroutine

  subroutine allocations(n, r)
    !$omp declare target
    real(8) :: r(:), automatic(n, 2)
    real(8), allocatable :: a(:), b(:, :), c(:)
    real(8), pointer :: p(:), q(:)
    integer :: status, i
    automatic = 2
    allocate (a(-1:n), source=3d0)
    allocate (b, mold=automatic)
    b = automatic
    c = a
    a = [(i, i=1, 2*n)]
    r(1:5) = [sum(b), sum(a), dble(lbound(c)), dble(lbound(a)), dble(size(a))]
    call move_alloc(a, c)
    allocate (c(3), stat=status)
    r(6:8) = [merge(1, 0, allocated(a)), size(c), min(status, 1)]
    deallocate (a, stat=status)
    r(9) = min(status, 1)
    allocate (p(n))
    p = 4
    q => p(::2)
    r(10:12) = [sum(q), merge(1d0, 0d0, associated(q, p)), merge(1d0, 0d0, associated(q, p(::2)))]
    call double(q, size(q))
    r(13) = sum(p)
    deallocate (p)
    allocate (a(2_8**40), stat=status)
    r(14) = merge(1, 0, allocated(a) .eqv. status == 0)
  end subroutine

  subroutine double(a, n)
    !$omp declare target
    real(8) :: a(n)
    a = 2*a
  end subroutine

  subroutine types(r)
    !$omp declare target
    real(8) :: r(:)
    type(point) :: one, row(3)
    type(point), allocatable :: more(:)
    type(shelf) :: here, there
    one%id = 9
    row(2) = one
    allocate (more(2))
    r(1:3) = [more(2)%id, row(2)%id, row(3)%id]
    more = row
    here%bags(2)%v = [1, 2, 3]
    allocate (here%spare)
    here%spare%v = [4, 5]
    there = here
    here%bags(2)%v = 0
    deallocate (here%spare)
    r(4:7) = [real(sum(more%id)), sum(there%bags(2)%v), sum(there%spare%v), real(there%spare%n)]
    here%bags(1)%v = [6]
    here%bags = merge(here%bags, there%bags, [.true., .false.])
    r(8) = sum(here%bags(1)%v) + sum(here%bags(2)%v)
  end subroutine

  subroutine strings(word, r)
    !$omp declare target
    character(*) :: word
    real(8) :: r(:)
    character(12) :: line, lines(2)
    character(:), allocatable :: text, copy
    character(6), allocatable :: padded(:)
    character(:), pointer :: pointer
    integer :: status
    line = '  '//word
    lines = word
    text = trim(adjustl(line))//repeat('!', 2)
    line = adjustr(line)
    r(1:6) = [len(text), len_trim(lines(2)), index(text, 'av'), scan(text, 'wv', .true.), verify(line, ' '), &
              index(text, 'z')]
    r(7:8) = merge(1, 0, [lines(1) == word, text < word])
    allocate (character(len(word)) :: copy, stat=status)
    allocate (character(len(word) + status) :: pointer)
    copy(:) = repeat(word(2:2), len(word))
    padded = [word, copy]
    r(9:11) = [len_trim(padded(2)), index(padded(2), 'a', .true.), count(transfer(word, 1_1, len(pointer) - 1) > 100)]
    deallocate (pointer)
  end subroutine

  ! Each of these has to save its values, or its variables, before it assigns any.
  subroutine saved(order, r)
    !$omp declare target
    integer :: order(3), i
    real(8) :: r(:)
    real(8), target :: b(8)
    real(8), pointer :: p(:), q(:)
    b = [(i, i=1, 8)]
    forall (i=1:3) b(order(i):order(i) + i) = 2*b(1:1 + i)
    r(1:8) = b
    forall (i=1:2) order(order(i):3) = 4 - i
    r(9:11) = order
    allocate (p, source=b)
    allocate (q, mold=p)
    call inquire_any_rank(r(3:7:2), r(12:))
    r(17:19) = [real(8) :: sum(p), size(q), lbound(p, min(order(1), 1))]
    deallocate (p, q)
  end subroutine

  subroutine inquire_any_rank(a, r)
    !$omp declare target
    real(8) :: a(..), r(:)
    r(1:4) = [shape(a), lbound(a), ubound(a), size(a, rank(a))]
    r(5) = 0
    select rank (a)
    rank (*)
      r(5) = 1
    rank (1)
      r(5) = 2
    end select
  end subroutine

  subroutine compute(a, r)
    !$omp declare target
    real(8) :: a(:, :), r(:)
    integer :: order(3)
    order = [2, 1, 3]
    call saved(order, r(46:))
    call assign(a, r(1:))
    call allocations(size(a), r(13:))
    call types(r(27:))
    call strings('wave', r(35:))
  end subroutine
end module

program main
  use checks
  use variables
  real(8) :: a(4, 3), b(4, 3), r(64), host(64)
  a = reshape([(i, i=1, 12)], shape(a))
  b = a
  call compute(b, host)
  !$omp target map(to: a) map(from: r)
  call compute(a, r)
  !$omp end target
  call expect_same(r, host, 0d0, 'result')

  ! What to write in place of a private object, which flang does not prepare.
  !$omp target parallel do
  do i = 1, 4
    block
      type(bag) :: own
      own%v = [i, own%n]
      r(i) = sum(own%v)
    end block
  end do
  call expect(all(r(:4) == [4, 5, 6, 7]), 'objects of a block')
  call finish_on_device()
end program
