# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The LLVM plugin, once for each clang whose headers are there. It links no library: the compiler
# or linker that loads it supplies LLVM.

set(pass_sources
  plugin.cpp
  repair/address_flow.cpp repair/amd_back_end.cpp repair/atomics.cpp repair/callees.cpp repair/captured_global.cpp
  repair/communication.cpp
  repair/conditional_lastprivate.cpp repair/function_pointers.cpp repair/host_atomics.cpp repair/long_double.cpp
  repair/loop_steps.cpp repair/recursion.cpp repair/reductions.cpp repair/relocation.cpp repair/scan.cpp
  repair/pointer_sections.cpp
  repair/shared_variables.cpp repair/simd_reduction.cpp repair/tail_calls.cpp
  repair/task_reduction_of_global.cpp
  repair/team_variables.cpp repair/teams_loop.cpp repair/vector_hints.cpp
  lower/accumulation.cpp lower/array_reduction.cpp lower/captures.cpp lower/collapse.cpp
  lower/critical.cpp lower/flat_loop.cpp lower/inner_loop.cpp lower/lane_groups.cpp lower/lane_loop.cpp lower/lower.cpp
  lower/one_thread.cpp lower/originals.cpp lower/reduced_array.cpp lower/reductions.cpp lower/regions.cpp
  lower/small_teams.cpp lower/static_loop.cpp
  fortran/atomic_sums.cpp fortran/captures.cpp fortran/collapse.cpp fortran/components.cpp
  fortran/contiguity.cpp fortran/critical.cpp fortran/device_addresses.cpp
  fortran/dummy_arguments.cpp fortran/flang.cpp
  fortran/flat_loop.cpp fortran/item_names.cpp fortran/list_items.cpp fortran/loops.cpp
  fortran/lost_clauses.cpp fortran/mathematics.cpp fortran/modes.cpp fortran/neighbours.cpp
  fortran/reductions.cpp fortran/runtime_calls.cpp fortran/sections.cpp fortran/strings.cpp
  fortran/trip_counts.cpp
  link/block_bound.cpp link/check_marks.cpp link/kernel_module.cpp link/lds_budget.cpp link/link.cpp link/needs.cpp
  link/pinned_loads.cpp link/register_budget.cpp link/spin_loops.cpp
  sanitize/accesses.cpp sanitize/globals.cpp sanitize/request.cpp
  support/grid_share.cpp support/openmp_ir.cpp support/reach.cpp support/reduction_call.cpp
  support/remarks.cpp support/tables.cpp support/tidy.cpp)

# A folder is compiled as one file, which spares LLVM's templates. So its static names differ.
foreach(source IN LISTS pass_sources)
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP "group_${folder}")
endforeach()

foreach(version IN LISTS OMPWAVE_PASS_VERSIONS)
  set(target ompwave-passes-${version})
  add_library(${target} MODULE ${pass_sources})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME passes PREFIX "" INSTALL_RPATH ""
                        LIBRARY_OUTPUT_DIRECTORY "${OMPWAVE_PRIVATE_DIR}/clang-${version}"
                        CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                        UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE . "${PROJECT_SOURCE_DIR}/include")
  target_include_directories(${target} SYSTEM PRIVATE "${OMPWAVE_CLANG_${version}_LLVM_HEADERS}")
  # Its own speed counts for less than that of its build, and no sanitizer's runtime is in the process that loads it.
  target_compile_options(${target} PRIVATE -O0 -g0 -DNDEBUG -fno-rtti -fno-exceptions
                                           -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_precompile_headers(${target} PRIVATE support/llvm.h)
  add_dependencies(ompwave-device ${target})
endforeach()
