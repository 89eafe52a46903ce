# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The host runtime with its plugins. A folder includes only itself and those after it in this list.
add_library(
  omptarget SHARED
  entry/api_copy.c
  entry/api_devices.c
  entry/api_mapping.c
  entry/api_memory.c
  entry/api_memspaces.c
  entry/default_device.c
  entry/directives.c
  entry/interop.c
  entry/refused_entry_points.c
  entry/selection.c
  process/bad_access.c
  process/fault.c
  process/lifetime.c
  process/registration.c
  launch/carrier.c
  launch/grid.c
  launch/helper_threads.c
  launch/launch_environment.c
  launch/libomp.c
  launch/region.c
  launch/target_task.c
  launch/task_chain.c
  mapping/arena.c
  mapping/check_copies.c
  mapping/check_region.c
  mapping/clang_repairs.c
  mapping/construct.c
  mapping/copy_list.c
  mapping/device_addresses.c
  mapping/map_enter.c
  mapping/map_exit.c
  mapping/map_messages.c
  mapping/map_update.c
  mapping/mappers.c
  mapping/storage.c
  mapping/transaction.c
  checks/checks.c
  checks/findings.c
  checks/globals.c
  checks/history.c
  checks/kernel_findings.c
  checks/shadow.c
  images/entry_table.c
  images/image_choice.c
  images/image_globals.c
  images/kernel.c
  images/loader.c
  images/offload_binary.c
  images/placement.c
  images/registry.c
  images/sanitized_image.c
  device/allocation.c
  device/device.c
  device/driver_exit.c
  device/guard_table.c
  device/mapping_table.c
  device/parallel_copy.c
  device/pool.c
  device/queue.c
  device/sanitizer.c
  device/transfer.c
  services/output_drain.c
  services/output_format.c
  services/services.c
  observe/info.c
  observe/observer.c
  observe/ompt_callbacks.c
  observe/ompt_trace.c
  observe/profile.c
  observe/records.c
  observe/stats.c
  observe/stats_tables.c
  support/debugger.c
  support/device_ranges.c
  support/fortran_output.c
  support/host_memory.c
  support/process_state.c
  support/report.c
  support/setting_values.c
  support/settings.c
  support/source_location.c)
target_include_directories(omptarget PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(omptarget PRIVATE ompwave_plugins ompwave::headers libomp::headers
                                        libomp::libomp Threads::Threads)

# A sanitizer calls __cxa_atexit before it is ready for instrumented code.
set_source_files_properties(device/driver_exit.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

# Drivers keep threads and exit handlers that call back into the library, so it is never unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(omptarget PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(omptarget PROPERTIES LINK_DEPENDS ${exports})

# The link step adds this empty library to a program, which then asks for the runtime by its SONAME.
file(CONFIGURE OUTPUT own_name.c CONTENT "")
add_library(ompwave_own_name MODULE ${CMAKE_CURRENT_BINARY_DIR}/own_name.c)
target_link_options(ompwave_own_name PRIVATE LINKER:-soname,libomptarget.so.ompwave)
set_target_properties(ompwave_own_name PROPERTIES PREFIX "" OUTPUT_NAME own-name
                      LIBRARY_OUTPUT_DIRECTORY "${OMPWAVE_PRIVATE_DIR}")
add_dependencies(omptarget ompwave_own_name)

# Programs that were linked against LLVM's runtime ask for the numbered names.
foreach(version ompwave 19.1 20.1 21.1 22.1 23.1)
  add_custom_command(
    TARGET omptarget POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:omptarget>
            $<TARGET_FILE:omptarget>.${version})
endforeach()
