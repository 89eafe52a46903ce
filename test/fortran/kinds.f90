! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The runtime has entry points for each kind, and for each pair of kinds. All agree with the host's.
! RUN: %flang-offload -O0 %s -o %t && %t > device && %t on-host | diff - device
! RUN: %if full %{ %flang-offload -O2 %s -o %t && %t > device && %t on-host | diff - device %}
include 'checks.f90'

#define INTEGERS(X) X(i1); X(i2); X(i4); X(i8)
#define REALS(X) X(r4); X(r8)
#define COMPLEXES(X) X(c4); X(c8)
#define LOGICALS(X) X(l1); X(l2); X(l4); X(l8)
#define WITH_NUMBERS(X, a) X(a, i1); X(a, i2); X(a, i4); X(a, i8); X(a, r4); X(a, r8); X(a, c4); X(a, c8)

module kinds
  use omp_lib
  type matrices
    integer(1) :: i1(2, 2)
    integer(2) :: i2(2, 2)
    integer(4) :: i4(2, 2)
    integer(8) :: i8(2, 2)
    real(4) :: r4(2, 2)
    real(8) :: r8(2, 2)
    complex(4) :: c4(2, 2)
    complex(8) :: c8(2, 2)
    logical(1) :: l1(2, 2)
    logical(2) :: l2(2, 2)
    logical(4) :: l4(2, 2)
    logical(8) :: l8(2, 2)
  end type
contains
#define OPERATIONS(name, type, op) \
  pure type function ref_##name(a, b); type, intent(in) :: a, b; ref_##name = a op b; end function; \
  pure type function val_##name(a, b); type, value :: a, b; val_##name = a op b; end function
  OPERATIONS(i1, integer(1), -)
  OPERATIONS(i2, integer(2), -)
  OPERATIONS(i4, integer(4), -)
  OPERATIONS(i8, integer(8), -)
  OPERATIONS(r4, real(4), -)
  OPERATIONS(r8, real(8), -)
  OPERATIONS(l1, logical(1), .neqv.)
  OPERATIONS(l2, logical(2), .neqv.)
  OPERATIONS(l4, logical(4), .neqv.)
  OPERATIONS(l8, logical(8), .neqv.)

  subroutine show(m)
    !$omp declare target
    type(matrices) :: m
! flang takes a function for the device's only if device code calls it.
#define REDUCE(a) print *, ref_##a(m%a(1, 1), m%a(2, 1)), val_##a(m%a(1, 1), m%a(2, 1)), \
      reduce(m%a, ref_##a), reduce(m%a, val_##a, mask=m%l4), reduce(m%a, ref_##a, 1), \
      reduce(m%a, val_##a, 2, .not. m%l4, m%a(2, 2))
    INTEGERS(REDUCE); REALS(REDUCE)
! The host's runtime fails on these.
#define REDUCE_LOGICAL(a) if (.not. all([logical :: ref_##a(m%a(1, 1), m%a(2, 1)) .eqv. val_##a(m%a(1, 1), m%a(2, 1)), \
      reduce(m%a, ref_##a) .eqv. parity(m%a), reduce(m%a, val_##a) .eqv. parity(m%a), \
      reduce(m%a, ref_##a, 1) .eqv. parity(m%a, 1), reduce(m%a, val_##a, 2) .eqv. parity(m%a, 2)])) \
      print *, 'wrong'
    if (.not. omp_is_initial_device()) then
      LOGICALS(REDUCE_LOGICAL)
    end if
    call show_folds(m)
    call show_products(m)
  end subroutine

  subroutine show_folds(m)
    type(matrices) :: m
#define SUMS(a) print *, m%a(1, 2), sum(m%a), product(m%a), dot_product(m%a(:, 1), m%a(:, 2))
    INTEGERS(SUMS); REALS(SUMS); COMPLEXES(SUMS)
#define EXTREMES(a) print *, maxval(m%a), minval(m%a), maxloc(m%a), minloc(m%a)
    INTEGERS(EXTREMES); REALS(EXTREMES)
#define BITS(a) print *, iall(m%a), iany(m%a), iparity(m%a), iall(m%a, 1), iparity(m%a, 2)
    INTEGERS(BITS)
    print *, parity(m%l1, 1), maxloc(m%r4, 2)
  end subroutine

  subroutine show_products(m)
    type(matrices) :: m
#define PRODUCTS(a, b) print *, matmul(m%a, m%b)
#define NUMERIC_PRODUCTS(a) WITH_NUMBERS(PRODUCTS, a)
#define LOGICAL_PRODUCTS(a) PRODUCTS(a, l1); PRODUCTS(a, l2); PRODUCTS(a, l4); PRODUCTS(a, l8)
    INTEGERS(NUMERIC_PRODUCTS); REALS(NUMERIC_PRODUCTS); COMPLEXES(NUMERIC_PRODUCTS)
    LOGICALS(LOGICAL_PRODUCTS)
  end subroutine
end module

program main
  use checks
  use kinds
  integer, parameter :: k(2, 2) = reshape([3, -2, 7, 1], [2, 2])
  type(matrices) :: m
  m = matrices(k, 3*k, 5*k, 7*k, k/2., k/4., k*(1, 2), k*(2, -1), k > 0, k > 1, k /= 7, k < 0)
  !$omp target if(command_argument_count() == 0) map(to: m)
  call show(m)
  !$omp end target
  call finish_on_device()
end program
