! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The mathematical intrinsics agree with the host's, for both kinds of real.
! RUN: %flang-offload -O0 -DK=4 %s -o %t && %t
! RUN: %flang-offload -O2 -DK=8 %s -o %t && %t
! RUN: %if full %{ %flang-offload -O2 -DK=4 %s -o %t && %t %}
! RUN: %if full %{ %flang-offload -O0 -DK=8 %s -o %t && %t %}
include 'checks.f90'

module formulas
contains
  subroutine compute(x, r, c)
    !$omp declare target
    real(K) :: x, y
    real(8) :: r(:)
    complex(K) :: c(:), z
    integer :: n
    integer(8) :: m
    y = 3*x; z = cmplx(x, 0.4, K); n = int(10*x); m = n
    r(1:10) = [sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, y), sinh(x), cosh(x), tanh(x)]
    r(11:20) = [asinh(x), acosh(y), atanh(x), exp(x), log(x), log10(x), sqrt(x), x**y, x**n, x**(-n)]
    r(21:27) = [erf(x), erfc(x), gamma(x), log_gamma(x), hypot(x, y), erfc_scaled(x), erfc_scaled(40*x)]
    r(28:33) = [bessel_j0(x), bessel_j1(x), bessel_y0(x), bessel_y1(x), abs(z), dim(y, x)]
    r(34:40) = [mod(-y, x/2.3_K), modulo(-y, x/2.3_K), modulo(y, -x/2.3_K), aint(y), anint(y), sign(x, -y), max(x, y)]
    r(41:47) = [nint(y), floor(-y), ceiling(y), n**n, exponent(40*x), modulo(-n, 3), int(nint(-y, 8))]
    r(48:54) = [fraction(y), spacing(y), rrspacing(y), scale(y, n), set_exponent(y, n), nearest(y, x) - y, &
                nearest(y, -x) - y]
    r(55:60) = [sind(y), cosd(y), tand(y), asind(x), sinpi(x), atan2d(x, y)]
    r(61:65) = [popcnt(n), leadz(n), trailz(n), ishftc(n, 2, 4), int(m**m)]
    r(66:71) = [bessel_jn(n, x), bessel_jn(n, 20*x), bessel_jn(n, -9*x), bessel_jn(n - 7, x), &
                bessel_yn(n, y), bessel_yn(n - 6, y)]
    r(72:80) = [bessel_jn(2, n - 2, y), bessel_yn(0, n - 5, y), bessel_jn(0, 1, x - x)]
    r(81:83) = [merge(1, 0, bessel_yn(0, 1, x - x) < -huge(x)), int(exponent(y))]
    c(1:10) = [z*z, z/(z + 1), exp(z), log(z), sqrt(z), z**n, z**(-m), z**z, z**x, conjg(z)]
    c(11:22) = [sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z), asin(z), acos(z), atan(z), asinh(z), &
                acosh(z), atanh(z)]
  end subroutine
end module

program mathematics
  use checks
  use formulas
  real(K) :: x
  real(8) :: r(83), host_r(83)
  complex(K) :: c(22), host_c(22)
  x = 0.73_K
  call compute(x, host_r, host_c)
  !$omp target map(to: x) map(from: r, c)
  call compute(x, r, c)
  !$omp end target
  call expect_same(r, host_r, 200d0*epsilon(x), 'real')
  call expect_same(dble(c), dble(host_c), 200d0*epsilon(x), 'real part')
  call expect_same(dble(aimag(c)), dble(aimag(host_c)), 200d0*epsilon(x), 'imaginary part')
  call finish_on_device()
end program
