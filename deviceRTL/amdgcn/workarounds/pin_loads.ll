; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Fault: the back end sinks a scalar load to its first use, past fences and barriers.
; Compilers: clang 19 and 22.
; Test: test/device/read-before-barrier.c
;
; It does not pass assembly that may store. The attributes, which C cannot state, tell the optimiser
; that this does nothing.
define hidden void @__kmpc_impl_pin_loads() alwaysinline nounwind {
  call void asm sideeffect "", "~{memory}"() #0
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
                  "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable,omp_no_openmp" }
