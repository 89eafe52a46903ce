# The host runtime with its plugins.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(omptarget SHARED ${sources})
target_link_libraries(omptarget PRIVATE ompwave_plugins ompwave::headers libomp::headers
                                        libomp::libomp Threads::Threads)

# A sanitizer calls __cxa_atexit before it is ready for instrumented code.
set_source_files_properties(driver_exit.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

# Drivers keep threads and exit handlers that call back into the library, so it is never unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(omptarget PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(omptarget PROPERTIES LINK_DEPENDS ${exports})

# Programs that were linked against LLVM's runtime ask for these names.
foreach(version 19.1 20.1 21.1 22.1)
  add_custom_command(
    TARGET omptarget POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:omptarget>
            $<TARGET_FILE:omptarget>.${version})
endforeach()
