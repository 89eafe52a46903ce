! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Heat spreads over a plate that stays on the device: a collapsed loop, and a reduction.
!
!   flang-22 --config=build/flang-22.cfg -fopenmp --offload-arch=gfx90a -O2 heat.f90 -o heat
program heat
  use omp_lib
  implicit none
  integer, parameter :: n = 64, steps = 20
  real(8), allocatable :: old(:, :), new(:, :)
  real(8) :: total
  logical :: on_host
  integer :: i, j, step

  allocate (old(0:n + 1, 0:n + 1), new(n, n), source=0d0)
  old(n/2, n/2) = 1000

  !$omp target data map(to: old) map(alloc: new)
  do step = 1, steps
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, n
      do i = 1, n
        new(i, j) = (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))/4
      end do
    end do
    total = 0
    !$omp target teams distribute parallel do collapse(2) reduction(+:total)
    do j = 1, n
      do i = 1, n
        old(i, j) = new(i, j)
        total = total + new(i, j)
      end do
    end do
  end do
  !$omp end target data

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  ! No heat has reached the edge yet, so none is lost.
  print '(a, f0.1, a, i0, 4a)', 'heat: ', total, ' units are left after ', steps, ' steps, on the ', &
    trim(merge('host  ', 'device', on_host)), ': ', trim(merge('ok   ', 'WRONG', total == 1000))
  if (total /= 1000) error stop
end program
