! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! atomic, critical, single, masked, locks and workshare.
! RUN: %flang-offload -O2 -Rpass=ompwave %s -o %t 2>&1 | grep -c 'atomic sum is one instruction' | grep -x 3
! RUN: %t
! RUN: %flang-offload -O0 %s -o %t && %t
include 'checks.f90'

program synchronisation
  use checks
  implicit none
  integer, parameter :: n = 150
  integer :: i, count, tickets(n), singles, locked
  integer(omp_lock_kind) :: lock
  real(8) :: up, before(n)
  real :: down, after(n), largest, a(n), b(n)
  complex :: z

  count = 0; up = 0; down = n; largest = 0; z = 0
  !$omp target teams distribute parallel do map(count, up, down, largest, z)
  do i = 1, n
    !$omp atomic capture
    count = count + 1
    tickets(i) = count
    !$omp end atomic
    !$omp atomic capture
    before(i) = up
    up = 2 + up
    !$omp end atomic
    !$omp atomic capture
    down = down - 1
    after(i) = down
    !$omp end atomic
    !$omp atomic
    largest = max(largest, real(i))
    !$omp atomic
    z = z + (1, 2)
    !$omp atomic
    up = up + 0
  end do
  call expect(sum(tickets) == n*(n + 1)/2 .and. largest == n .and. z == cmplx(n, 2*n), 'atomic')
  call expect(up == 2*n .and. sum(before) == n*(n - 1) .and. down == 0 .and. sum(after) == n*(n - 1)/2, &
              'atomic sums of reals')

  count = 0; up = 0; singles = 0
  !$omp target teams distribute parallel do map(count, up, singles)
  do i = 1, n
    if (mod(i, 3) > 0) then
      !$omp critical
      count = count + 1
      !$omp critical(inner)
      up = up + 1
      !$omp end critical(inner)
      !$omp end critical
    end if
    if (singles < 0) then
      !$omp critical
      error stop
      !$omp end critical
    end if
  end do
  call expect(count == 100 .and. up == 100, 'critical')

  singles = 0; locked = 0; count = 0
  !$omp target map(singles, locked, count)
  call omp_init_lock(lock)
  !$omp parallel num_threads(5)
  !$omp single
  singles = singles + 1
  !$omp end single
  call omp_set_lock(lock)
  locked = locked + singles
  call omp_unset_lock(lock)
  !$omp masked filter(3)
  count = omp_get_thread_num()
  !$omp end masked
  !$omp end parallel
  !$omp end target
  call expect(locked == 5 .and. count == 3, 'single, a lock and masked')

  a = 1; b = [(i, i=1, n)]
  !$omp target parallel map(largest)
  !$omp workshare
  a = a + b
  a = a(n:1:-1)
  largest = a(1)
  !$omp end workshare
  !$omp end target parallel
  call expect(all(a == b(n:1:-1) + 1) .and. largest == n + 1, 'workshare')
  call finish_on_device()
end program
