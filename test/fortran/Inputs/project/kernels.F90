! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Needs the preprocessor, and flang's runtime on the device.
integer(c_int) function third() bind(c)
  use iso_c_binding
  use omp_lib
  integer :: a(3)
  a = [1, 2, 3]
#ifdef _OPENMP
  !$omp target map(a)
  if (.not. omp_is_initial_device()) a(1:1) = pack(a, a > 2)
  !$omp end target
#endif
  third = a(1)
end function
