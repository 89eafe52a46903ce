# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_library(sim_isa OBJECT
  alu_decode.c alu_table.c buffer.c chip.c control.c conversion.c cross_lane.c decode.c matrix.c
  matrix_decode.c memory.c memory_decode.c number.c operations_32.c operations_64.c run.c
  scalar_alu.c small_float.c statement.c taint.c transfer.c vector_alu.c)
target_include_directories(sim_isa PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sim_isa PUBLIC LLVM::disassembler Threads::Threads m)

target_compile_options(sim_isa PRIVATE
  # An instruction rounds where its manual says, so the compiler may fuse nothing.
  -ffp-contract=off -fno-math-errno -fno-trapping-math
  # A group of lanes must stay a loop until it is vectorised. Those that call libm never are.
  -fopenmp-simd -fno-unroll-loops $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
