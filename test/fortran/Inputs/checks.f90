! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! What the Fortran tests share. A test includes it.
module checks
  use omp_lib
  implicit none
  integer :: failures = 0
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print '(2a)', 'wrong: ', what
    failures = failures + 1
  end subroutine

  ! Results of the device and of the host, which may differ by a relative `tolerance`.
  subroutine expect_same(device, host, tolerance, what)
    real(8), intent(in) :: device(:), host(:), tolerance
    character(*), intent(in) :: what
    integer :: i
    do i = 1, size(host)
      if (abs(device(i) - host(i)) <= tolerance*abs(host(i))) cycle
      print *, 'wrong: ', what, i, device(i), host(i)
      failures = failures + 1
    end do
  end subroutine

  subroutine finish_on_device()
    logical :: on_host
    on_host = .true.
    !$omp target map(from: on_host)
    on_host = omp_is_initial_device()
    !$omp end target
    call expect(.not. on_host, 'regions ran on the host')
    if (failures > 0) error stop
  end subroutine
end module
