! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! A seven-point stencil on a resident cube of doubles of side SIZE, with collapse(3).
include 'timing.f90'

module stencil_workload
  use timing
  implicit none
  integer :: side
  real(real64), allocatable :: values(:), result(:)
contains
  subroutine apply(n, u, out)
    integer, intent(in) :: n
    real(real64) :: u(n, n, n), out(n, n, n)
    integer :: i, j, k
    !$omp target teams distribute parallel do collapse(3)
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          out(i, j, k) = u(i, j, k - 1) + u(i, j, k + 1) + u(i, j - 1, k) + u(i, j + 1, k) + &
                         u(i - 1, j, k) + u(i + 1, j, k) - 6*u(i, j, k)
        end do
      end do
    end do
  end subroutine

  subroutine check(n, u, out)
    integer, intent(in) :: n
    real(real64), intent(in) :: u(n, n, n), out(n, n, n)
    integer :: j, k
    do k = 2, n - 1
      do j = 2, n - 1
        call require(all(out(2:n - 1, j, k) == u(2:n - 1, j, k - 1) + u(2:n - 1, j, k + 1) + &
                         u(2:n - 1, j - 1, k) + u(2:n - 1, j + 1, k) + u(:n - 2, j, k) + &
                         u(3:, j, k) - 6*u(2:n - 1, j, k)), 'the stencil')
      end do
    end do
  end subroutine

  subroutine run()
    call apply(side, values, result)
  end subroutine
end module

program main
  use stencil_workload
  implicit none
  side = int(size_argument())
  call make_samples(values, int(side, int64)**3, 3)
  call make_samples(result, int(side, int64)**3, 0)
  !$omp target data map(to: values) map(from: result)
  call measure(run)
  !$omp end target data
  call check(side, values, result)
end program
