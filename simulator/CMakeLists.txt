# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The simulator, built as a library that stands in for ROCr, and as one that stands in for the kernel
# driver under the real ROCr.

# Kernels race by design, and waves run at full speed in a sanitised build too.
add_compile_options(-fno-sanitize=thread)

add_subdirectory(isa)

add_library(sim_gpu OBJECT
  checks/annotations.c checks/barriers.c checks/bounds.c checks/checks.c checks/findings.c checks/heaps.c
  checks/races.c checks/uninitialised.c
  gpu/access.c gpu/backtrace.c gpu/code_object.c gpu/copy.c gpu/dispatch.c gpu/front_end.c
  gpu/inspector.c
  gpu/queue.c gpu/report.c gpu/scheduler.c gpu/shuffle.c gpu/slice.c gpu/spin.c gpu/stale_cache.c
  gpu/units.c gpu/wave_run.c gpu/workgroup_start.c
  memory/host_ranges.c memory/junk.c memory/regions.c memory/written.c memory/zones.c
  machine/chips.c machine/machine.c
  support/basics.c support/event.c)
target_include_directories(sim_gpu PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sim_gpu PUBLIC sim_isa HSA::headers elfutils::elf elfutils::dw
                                     Threads::Threads m)

# The sources, and the list of exports, are in `folder`.
function(add_front_end target name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
  add_library(${target} SHARED ${sources})
  target_link_libraries(${target} PRIVATE sim_gpu sim_isa)
  # Its threads never end, so dlclose must leave it mapped.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1 LINK_DEPENDS ${exports}
                                             LIBRARY_OUTPUT_DIRECTORY ${OMPWAVE_SIM_DIR})
endfunction()

add_front_end(ompwave_sim hsa-runtime64 hsa agents.c callbacks.c copy_rings.c executables.c memory.c
              pools.c queues.c runtime.c signal_objects.c signals.c)

# The headers must have the layouts of ROCr 6.1, as those from 5.2 to 6.1 do.
find_path(HSAKMT_INCLUDE_DIR hsakmt.h HINTS "${OMPWAVE_DEPS_DIR}/libhsakmt-dev/usr/include"
          PATH_SUFFIXES hsakmt)
if(HSAKMT_INCLUDE_DIR)
  include(CheckTypeSize)
  set(CMAKE_EXTRA_INCLUDE_FILES "${HSAKMT_INCLUDE_DIR}/hsakmt.h")
  check_type_size(HsaNodeProperties HSAKMT_NODE_BYTES)
endif()
if(HSAKMT_NODE_BYTES EQUAL 356)
  add_front_end(ompwave_sim_driver hsakmt driver code.c events.c memory.c queues.c rebind.c sdma.c
                topology.c unsupported.c)
  target_include_directories(ompwave_sim_driver SYSTEM PRIVATE "${HSAKMT_INCLUDE_DIR}")
else()
  message(STATUS "ompwave: no OMPWAVE_SIM_ROCR, for want of libhsakmt's headers, 5.2 to 6.1")
endif()
