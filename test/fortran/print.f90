! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! List-directed output in a region reads as it does on the host, and keeps its place among the host's.
! RUN: %flang-offload -O2 %s -o %t
! RUN: %t > %t.device && %t on-host > %t.host && diff %t.host %t.device
! RUN: %if full %{ %flang-offload -O0 %s -o %t && %t > %t.device && diff %t.host %t.device %}
include 'checks.f90'

module items
contains
  subroutine show(singles, doubles, long)
    !$omp declare target
    real :: singles(:)
    real(8) :: doubles(:)
    character(*) :: long
    integer :: i
    print *, 'hello', 3, 1.5, 2d0, .true., -huge(1_8), 1_1, 2_2, (1.0, -2.5), [.false., .true.]
    print *
    write (*, *) '', 1, '', 'a', 'b', ['cd', 'ef'], long
    write (*, *, iostat=i) singles
    flush (6)
    print *, i
    print *, doubles
    do i = 64, 79
      print *, long(:i), 12, 'ab'
      print *, long(:i), 1, 'ab', 0.25
      print *, long(:i), (0.25d0, 1d-3), .true.
    end do
  end subroutine
end module

program main
  use checks
  use items
  real :: singles(50)
  real(8) :: doubles(30)
  character(100) :: long
  long = repeat('0123456789', 10)
  singles = [0., -0., .1, .094, .096, 949999., 950000., 1e-45, tiny(0.), huge(0.), 1/3., 16777216., &
             (sin(real(i))*10.**(i - 19), i=1, 38)]
  doubles = [1d23, 1d14, 1d15, 5d-324, huge(0d0), transfer(2047_8*2_8**52, 0d0), transfer(-1_8, 0d0), &
             (cos(dble(i))*10d0**(2*i - 23), i=1, 23)]
  print *, 'before'
  !$omp target if(command_argument_count() == 0) map(to: singles, doubles, long)
  call show(singles, doubles, long)
  !$omp end target
  print *, 'after'
  call finish_on_device()
end program
