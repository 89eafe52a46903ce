# The simulator, built as a library that stands in for ROCr.

# Kernels race by design, and waves run at full speed in a sanitised build too.
add_compile_options(-fno-sanitize=thread)

add_subdirectory(isa)

file(GLOB sources CONFIGURE_DEPENDS gpu/*.c hsa/*.c memory/*.c support/*.c)
add_library(ompwave_sim SHARED ${sources})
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
