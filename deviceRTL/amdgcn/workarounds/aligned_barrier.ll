; SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
; Fault: OpenMPOpt reasons across a barrier, and removes it, only if the call carries this
; assumption. C can state one only with -fopenmp-simd, under which clang 19 takes the library's
; locals off the stack.
; Compilers: clang 19 and 22.
; Test: test/device/openmp-opt.c
define hidden void @__kmpc_impl_aligned_s_barrier() alwaysinline convergent nounwind {
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  ret void
}

declare void @llvm.amdgcn.s.barrier()
