# The lane loops rely on `omp simd`, which those that call libm cannot honour. An instruction rounds
# where the manual says, so the compiler may fuse nothing.
set(options -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=off
            $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)

add_library(sim_isa OBJECT
  alu_decode.c alu_table.c chip.c control.c cross_lane.c decode.c memory.c memory_decode.c number.c
  operations_32.c operations_64.c run.c scalar_alu.c statement.c transfer.c vector_alu.c)
target_compile_options(sim_isa PRIVATE ${options})
target_include_directories(sim_isa PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sim_isa PUBLIC LLVM::disassembler Threads::Threads m)
