! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Reductions of each type and of arrays, within and across teams.
! RUN: %flang-offload -O0 %s -o %t && %t
! RUN: %flang-offload -O2 %s -o %t && %t
include 'checks.f90'

program reductions
  use checks
  implicit none
  integer, parameter :: n = 1500
  real(8) :: total, largest
  complex :: z
  logical :: all_small
  integer(1) :: bits
  integer :: i, count, fixed(3), bins(0:19)
  integer, allocatable :: tally

  total = 1; largest = 0; z = 0; all_small = .true.; bits = 0
  !$omp target teams distribute parallel do reduction(+:total, z) reduction(max:largest) &
  !$omp   reduction(.and.:all_small) reduction(ior:bits)
  do i = 1, n
    total = total + i
    z = z + cmplx(1, mod(i, 2))
    largest = max(largest, dble(i))
    all_small = all_small .and. i /= 777
    bits = ior(bits, int(ishft(1, mod(i, 5)), 1))
  end do
  call expect(total == 1125751 .and. largest == n .and. z == cmplx(n, n/2), 'numbers')
  call expect(.not. all_small .and. bits == 31, 'logicals and bits')

  count = 0
  !$omp target teams distribute parallel do reduction(+:count) num_threads(70) if(parallel: total > 0)
  do i = 1, n
    count = count + 1
  end do
  !$omp target teams distribute reduction(+:count) num_teams(5)
  do i = 1, 20
    count = count + 1
  end do
  call expect(count == n + 20, 'teams of other sizes')

  fixed = 1; count = 0
  !$omp target teams distribute parallel do reduction(+:fixed, count) num_teams(3) thread_limit(70)
  do i = 1, n
    fixed(mod(i, 3) + 1) = fixed(mod(i, 3) + 1) + 1
    count = count + 1
  end do
  call expect(all(fixed == 501) .and. count == n, 'an array')

  bins = 0; tally = 0
  !$omp target teams distribute reduction(+:bins) num_teams(3)
  do i = 1, 40
    bins(mod(i, 20)) = bins(mod(i, 20)) + 1
  end do
  !$omp target parallel do reduction(+:bins, tally) num_threads(9)
  do i = 1, 40
    tally = tally + 1
    bins(mod(i, 20)) = bins(mod(i, 20)) + 1
  end do
  call expect(all(bins == 4) .and. tally == 40, 'arrays in teams or in one team')
  call finish_on_device()
end program
