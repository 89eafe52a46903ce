! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! A constant chunk size decides who runs each iteration, although flang drops it on the device.
! RUN: %flang-offload -O2 %s -o %t && %t
! RUN: %if full %{ %flang-offload -O0 %s -o %t && %t %}
include 'checks.f90'

program schedules
  use checks
  implicit none
  integer, parameter :: n = 50
  integer :: a(0:n - 1), b(0:n - 1), c(0:n - 1), row(0:9), i, j, total
  integer(8) :: long

  !$omp target parallel num_threads(4)
  if (n > omp_get_num_threads()) then
    !$omp do schedule(static, 3)
    do i = 0, n - 1
      a(i) = omp_get_thread_num()
    end do
  end if
  !$omp do schedule(dynamic, 2)
  do i = 0, n - 1
    b(i) = a(n - 1 - i)
  end do
  !$omp do schedule(static, 5)
  do long = 0, n - 1
    c(long) = omp_get_thread_num()
  end do
  !$omp end target parallel
  call expect(all(a == [(mod(i/3, 4), i=0, n - 1)]) .and. all(b == a(n - 1:0:-1)) .and. &
              all(c == [(mod(i/5, 4), i=0, n - 1)]), 'each loop of a region')

  !$omp target teams distribute dist_schedule(static, 2) num_teams(4) private(row)
  do i = 0, n - 1
    !$omp parallel do schedule(static, 4) num_threads(2)
    do j = 0, 9
      row(j) = omp_get_thread_num()
    end do
    a(i) = 10*omp_get_team_num() + sum(row)
  end do
  call expect(all(a == [(10*mod(i/2, 4) + 4, i=0, n - 1)]), 'teams, and threads within')

  total = 0
  !$omp target teams distribute parallel do dist_schedule(static, 7) schedule(static, 2) &
  !$omp   num_teams(3) num_threads(2) reduction(+:total)
  do i = 0, n - 1
    a(i) = 10*omp_get_team_num() + omp_get_thread_num()
    total = total + i
  end do
  call expect(all(a == [(10*mod(i/7, 3) + mod(mod(i, 7)/2, 2), i=0, n - 1)]) .and. total == 1225, 'both')

  total = 0
  !$omp target parallel do ordered schedule(static, 2) num_threads(3) map(total)
  do i = 0, n - 1
    !$omp ordered
    a(total) = omp_get_thread_num()
    total = total + 1
    !$omp end ordered
  end do
  call expect(all(a == [(mod(i/2, 3), i=0, n - 1)]), 'ordered')

  total = 5
  !$omp target teams num_teams(1) thread_limit(total) map(from: j)
  !$omp parallel
  if (omp_get_thread_num() == 0) j = omp_get_num_threads()
  !$omp end parallel
  !$omp end target teams
  call expect(j == 5, 'thread_limit')
  call finish_on_device()
end program
