; The library carries a summary, so that even a link at -O0 drops what the program does not use.
; These flags, which clang -flto would add, keep the linker from taking it for one of ThinLTO.
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"ThinLTO", i32 0}
!1 = !{i32 1, !"EnableSplitLTOUnit", i32 1}
