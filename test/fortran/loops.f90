! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Each nesting of constructs runs every iteration once, and its threads share what they should.
! RUN: %flang-offload -O0 %s -o %t && %t
! RUN: %flang-offload -O2 %s -o %t && %t
include 'checks.f90'

module nestings
  use checks
contains
  subroutine combined(n)
    integer :: a(0:n + 1), i, threads
    integer(8) :: long
    a = 0
    !$omp target teams distribute parallel do
    do i = n, 1, -1
      a(i) = a(i) + i
    end do
    !$omp target teams distribute parallel do num_threads(5) map(from: threads)
    do long = 1, n, 2
      a(long) = -a(long)
      if (long == 1) threads = omp_get_num_threads()
    end do
    call expect(all(a == [0, (merge(-i, i, mod(i, 2) == 1), i=1, n), 0]), 'combined')
    if (n > 0) call expect(threads == 5, 'num_threads')
  end subroutine

  subroutine collapsed(a)
    integer :: a(:, :, :), i, j, k
    a = 0
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, size(a, 3)
      do j = 1, size(a, 2)
        do i = 1, size(a, 1)
          a(i, j, k) = a(i, j, k) + i + size(a, 1)*(j - 1 + size(a, 2)*(k - 1))
        end do
      end do
    end do
    call expect(all([a] == [(i, i=1, size(a))]), 'collapse')
  end subroutine

  subroutine variables_of_a_team(n)
    integer :: r(n), i, j, total, row(70)
    !$omp target teams distribute private(total, row) map(from: r)
    do j = 1, n
      total = 0
      !$omp parallel do
      do i = 1, 70
        row(i) = i*j
      end do
      !$omp parallel do reduction(+:total)
      do i = 1, 70
        total = total + row(71 - i)
      end do
      r(j) = total
    end do
    call expect(all(r == [(2485*j, j=1, n)]), 'variables of a team')
  end subroutine

  subroutine sequential_code()
    integer :: runs, a(200), b(200), i, order
    runs = 0; a = 0; order = 0
    !$omp target map(runs, a, b, order)
    runs = runs + 1
    !$omp parallel
    !$omp do
    do i = 1, 200
      a(i) = i*runs
    end do
    !$omp do
    do i = 1, 200
      b(i) = a(201 - i)
    end do
    !$omp end parallel
    !$omp end target
    call expect(runs == 1 .and. all(b == [(i, i=200, 1, -1)]), 'sequential code and barriers')
    !$omp target parallel do ordered map(order)
    do i = 1, 40
      !$omp ordered
      if (order == i - 1) order = i
      !$omp end ordered
    end do
    call expect(order == 40, 'ordered')
    !$omp target teams num_teams(3) map(runs, a)
    !$omp atomic
    runs = runs + 1
    !$omp distribute parallel do
    do i = 1, 200
      a(i) = a(i) + 1
    end do
    !$omp end target teams
    call expect(runs == 4 .and. all(a == [(i + 1, i=1, 200)]), 'code before a combined loop')
  end subroutine

  subroutine opens_region(n, total, threads)
    !$omp declare target
    integer :: n, total, threads, automatic(n), i
    !$omp parallel do
    do i = 1, n
      automatic(i) = i
      if (i == 1) threads = omp_get_num_threads()
    end do
    total = 0
    do i = 1, n
      total = total + automatic(i)
    end do
  end subroutine
end module

program loops
  use nestings
  integer :: cube(7, 5, 9), total, threads
  call combined(1000)
  call combined(0)
  call collapsed(cube)
  call variables_of_a_team(5)
  call sequential_code()
  !$omp target map(from: total, threads)
  call opens_region(100, total, threads)
  !$omp end target
  call expect(total == 5050 .and. threads > 1, 'a region in a subroutine')
  call finish_on_device()
end program
