! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The two flags that promise a thread for each iteration give a kernel execution mode 6. It is right
! even where the promise does not hold.
! RUN: %flang-offload -fopenmp-assume-teams-oversubscription -fopenmp-assume-threads-oversubscription \
! RUN:   -O2 %s -o %t && %t && OMP_NUM_TEAMS=2 %t
! RUN: %if full %{ %flang-offload -fopenmp-assume-teams-oversubscription -O0 %s -o %t && %t %}
! RUN: %if full %{ %flang-offload -fopenmp-assume-threads-oversubscription -O0 %s -o %t && %t %}
! RUN: %if full %{ %flang-offload -fopenmp-assume-{teams,threads}-oversubscription -O0 %s -o %t && %t %}
include 'checks.f90'

program oversubscription
  use checks
  integer :: a(5000), i
  a = 0
  !$omp target teams distribute parallel do
  do i = 1, 4999
    a(i) = a(i) + i
  end do
  call expect(all(a == [(i, i=1, 4999), 0]), 'each iteration once')
  call finish_on_device()
end program
