! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! What ../timing.h is to the C programs. Each Fortran program includes it.
module timing
  use iso_fortran_env, only: error_unit, int64, real64
  implicit none
contains
  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    write (error_unit, '(2a)') 'failed: ', what
    stop 1, quiet=.true.
  end subroutine

  ! -1 if it is missing.
  integer(int64) function argument(place)
    integer, intent(in) :: place
    character(32) :: text
    integer :: status
    call get_command_argument(place, text)
    read (text, *, iostat=status) argument
    if (status /= 0) argument = -1
  end function

  integer(int64) function size_argument()
    size_argument = argument(1)
    call require(size_argument >= 0, 'usage: PROGRAM SIZE [RUNS]')
  end function

  real(real64) function now_us()
    integer(int64) :: count, rate
    call system_clock(count, rate)
    now_us = real(count, real64)*(1d6/rate)
  end function

  ! Calls `run` RUNS times, or else until the time budget is spent, and prints the median time.
  subroutine measure(run)
    interface
      subroutine run()
      end subroutine
    end interface
    integer, parameter :: min_runs = 3, max_runs = 4000, time_budget_us = 300000
    real(real64) :: times(max_runs), start, spent
    integer(int64) :: fixed_runs
    integer :: runs, i
    fixed_runs = argument(2)
    spent = 0
    do runs = 1, max_runs
      start = now_us()
      call run()
      times(runs) = now_us() - start
      if (runs > 1) spent = spent + times(runs)
      if (runs == fixed_runs .or. runs == max_runs) exit
      if (fixed_runs <= 0 .and. runs >= min_runs .and. spent >= time_budget_us) exit
    end do
    do i = 1, runs/2
      times(minloc(times(:runs), 1)) = huge(times)
    end do
    print '(f0.2)', minval(times(:runs))
  end subroutine

  ! Small whole numbers, so that every sum is exact in any order.
  subroutine make_samples(values, count, salt)
    real(real64), allocatable, intent(out) :: values(:)
    integer(int64), intent(in) :: count
    integer, intent(in) :: salt
    integer(int64) :: i
    allocate (values(count))
    do i = 1, count
      values(i) = mod((i - 1)*salt, 13_int64) + 1
    end do
  end subroutine
end module
