# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The simulator, built as a library that stands in for ROCr.

# Kernels race by design, and waves run at full speed in a sanitised build too.
add_compile_options(-fno-sanitize=thread)

add_subdirectory(isa)

add_library(ompwave_sim SHARED
  hsa/agents.c hsa/executables.c hsa/memory.c hsa/pools.c hsa/queues.c hsa/runtime.c hsa/signals.c
  gpu/access.c gpu/backtrace.c gpu/callbacks.c gpu/code_object.c gpu/copy.c gpu/dispatch.c
  gpu/queue.c gpu/report.c gpu/scheduler.c gpu/shuffle.c gpu/signals.c gpu/slice.c gpu/spin.c
  gpu/stale_cache.c gpu/units.c gpu/wave_run.c gpu/workgroup_start.c
  memory/junk.c memory/regions.c memory/zones.c
  machine/chips.c machine/machine.c
  support/basics.c support/event.c)
target_include_directories(ompwave_sim PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ompwave_sim PRIVATE sim_isa HSA::headers elfutils::elf elfutils::dw
                                          Threads::Threads m)
# Its threads never end, so dlclose must leave it mapped.
target_link_options(ompwave_sim PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(ompwave_sim PROPERTIES
  OUTPUT_NAME hsa-runtime64
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${OMPWAVE_SIM_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
