! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The array intrinsics agree with the host's. At -O2 flang expands many of them itself.
! RUN: %flang-offload -O0 %s -o %t && %t
! RUN: %if full %{ %flang-offload -O2 %s -o %t && %t %}
include 'checks.f90'

module arrays
  integer :: used
  !$omp declare target(used)
contains
  subroutine put(r, values)
    !$omp declare target
    real(8) :: r(:), values(:)
    integer :: i
    do i = 1, size(values)
      r(used + i) = values(i)
    end do
    used = used + size(values)
  end subroutine

  subroutine compute(a, k, r)
    !$omp declare target
    real(8) :: a(:, :), r(:)
    integer :: k(:, :)
    real :: s(4)
    complex(8) :: z(4)
    integer(1) :: bytes(4)
    logical :: odd(4, 3)
    used = 0
    s = real(a(:, 2)); z = cmplx(a(:, 1), a(:, 3), 8); bytes = int(k(:, 1), 1); odd = mod(k, 2) /= 0
    call put(r, [sum(a), product(a(1, :)), maxval(a), minval(a, odd), norm2(a), maxval(a(1:0, 1))])
    call put(r, dble([sum(k, odd), product(k(:, 1)), maxval(k), minval(k), iall(k), iany(k), iparity(k)]))
    call put(r, dble([sum(s), maxval(s), norm2(s), dot_product(s, s), real(minval(bytes))]))
    call put(r, [dble(sum(z)), aimag(product(z)), aimag(dot_product(z, z(4:1:-1))), dot_product(s, a(:, 1))])
    call put(r, dble([count(odd), dot_product(k(:, 1), k(:, 2)), count(odd, 1)]))
    call put(r, merge(1d0, 0d0, [any(odd), all(odd), parity(odd), any(odd, 2), all(odd, 1), &
                                 dot_product(odd(:, 1), odd(:, 2))]))
    call put(r, [sum(a, 1), product(a, 2, odd), maxval(a, 2), minval(a, 1), norm2(a, 1), dble(iany(k, 1))])
    call put(r, dble([maxloc(a), minloc(k, odd), maxloc(k, back=.true.), maxloc(s, 1), minloc(a, 2), &
                      findloc(k, 3), findloc(a, 99d0), findloc(k, 3, 1, back=.true.), findloc(odd, .true.)]))
    call put(r, [matmul(a, transpose(a)), matmul(transpose(a), a), matmul(a, k(1, :)), matmul(s, a)])
    call put(r, dble([matmul(k(1:3, :), k(1:3, :))]))
    call put(r, [reshape(a, [2, 7], [1d0, 2d0], [2, 1]), spread(a(:, 1), 1, 2), spread(a(1, 1), 1, 2)])
    call put(r, [cshift(a, 1, 2), cshift(a(:, 1), -5), cshift(a, k(1, :)), eoshift(a, -1, dim=2), &
                 eoshift(a(:, 1), 2, 7d0), eoshift(a, k(1, :), a(2, :))])
    call put(r, [pack(a, odd), pack(a(1, :), odd(1, :), a(:, 1)), unpack([a], odd, 0d0), &
                 transfer(k(:, 1), a(:, 1)), transfer(s, a(1, 1))])
    call put(r, dble([shape(a), lbound(a), ubound(a), size(a), merge(1, 0, is_contiguous(a))]))
  end subroutine
end module

program array_intrinsics
  use checks
  use arrays
  real(8) :: a(8, 3), r(400), host(400)
  integer :: k(4, 3), i
  a = reshape([(mod(i*7, 11) - 3.5d0, i=1, 24)], shape(a))
  k = reshape([(mod(i*5, 7) - 1, i=1, 12)], shape(k))
  r = 0; host = 0
  call compute(a(::2, :), k, host)
  !$omp target map(to: a, k) map(r)
  call compute(a(::2, :), k, r)
  !$omp end target
  call expect_same(r, host, 1d-6, 'result')
  call finish_on_device()
end program
