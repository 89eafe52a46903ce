; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; The library carries a summary, so that even a link at -O0 drops what the program does not use.
;
; Fault: the linker takes a module with a summary for one of ThinLTO, unless it has these flags,
; which clang -flto would add and opt does not.
; Compilers: clang 19 and 22.
; Test: test/device/openmp-opt.c
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"ThinLTO", i32 0}
!1 = !{i32 1, !"EnableSplitLTOUnit", i32 1}
