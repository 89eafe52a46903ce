! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! STREAM's triad over SIZE resident doubles.
include 'timing.f90'

module triad_workload
  use timing
  implicit none
  integer(int64) :: length
  real(real64), allocatable :: result(:), left(:), right(:)
contains
  subroutine triad(n, a, b, c)
    integer(int64), intent(in) :: n
    real(real64) :: a(n), b(n), c(n)
    integer(int64) :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = b(i) + 3*c(i)
    end do
  end subroutine

  subroutine run()
    call triad(length, result, left, right)
  end subroutine
end module

program main
  use triad_workload
  implicit none
  length = size_argument()
  call make_samples(result, length, 0)
  call make_samples(left, length, 3)
  call make_samples(right, length, 5)
  !$omp target data map(from: result) map(to: left, right)
  call measure(run)
  !$omp end target data
  call require(all(result == left + 3*right), 'the triad')
end program
