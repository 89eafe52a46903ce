! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The dot product of SIZE resident doubles.
include 'timing.f90'

module dot_workload
  use timing
  implicit none
  integer(int64) :: length
  real(real64), allocatable :: left(:), right(:)
  real(real64) :: expected
contains
  real(real64) function dot(n, a, b) result(total)
    integer(int64), intent(in) :: n
    real(real64) :: a(n), b(n)
    integer(int64) :: i
    total = 0
    !$omp target teams distribute parallel do reduction(+:total)
    do i = 1, n
      total = total + a(i)*b(i)
    end do
  end function

  subroutine run()
    call require(dot(length, left, right) == expected, 'the dot product')
  end subroutine
end module

program main
  use dot_workload
  implicit none
  length = size_argument()
  call make_samples(left, length, 3)
  call make_samples(right, length, 5)
  expected = dot_product(left, right)
  !$omp target data map(to: left, right)
  call measure(run)
  !$omp end target data
end program
