! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The threads of a team share a procedure's dummy arguments, and their team's copy of an
! allocatable array. Such regions also link with -g -O2.
! RUN: %flang-offload -g -O2 %s -o %t && %t
include 'checks.f90'

module procedures
  use checks
contains
  subroutine read_twice(flag, total)
    !$omp declare target
    integer :: flag, total
    total = flag
    !$omp barrier
    if (omp_get_thread_num() == 0) flag = 7
    !$omp barrier
    total = total + flag
  end subroutine

  subroutine step(next, previous)
    !$omp declare target
    integer :: next, previous
    next = previous + 1
  end subroutine

  subroutine add_sum(a, n)
    !$omp declare target
    integer :: a(n), n, total
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, n
      total = total + a(i)
    end do
    !$omp parallel do
    do i = 1, n
      a(i) = a(i) + total
    end do
  end subroutine
end module

program sharing
  use procedures
  integer :: flag, totals(70), rows(4, 50), steps(50, 2), j
  integer, allocatable :: work(:)
  flag = 1; totals = 8; rows = 1
  !$omp target parallel num_threads(70) map(flag)
  call read_twice(flag, totals(omp_get_thread_num() + 1))
  !$omp end target parallel
  call expect(all(totals == 8), 'what another thread stored before a barrier')

  !$omp target teams distribute num_teams(2)
  do j = 1, 4
    call add_sum(rows(j, :), 50)
  end do
  call expect(all(rows == 51), 'a temporary that a region of the callee reads')

  steps = 0
  !$omp target teams distribute parallel do
  do j = 1, 2
    !$omp parallel do
    do i = 2, 50
      call step(steps(i, j), steps(i - 1, j))
    end do
  end do
  call expect(all(steps(50, :) == 49), 'arguments that are distinct only within each call')

  allocate (work(0:49))
  !$omp target teams distribute num_teams(2) private(work)
  do j = 1, 4
    !$omp parallel do
    do i = 0, 49
      work(i) = j
    end do
    totals(j) = sum(work)
  end do
  call expect(all(totals(:4) == [50, 100, 150, 200]), 'a private allocatable array')
  call finish_on_device()
end program
