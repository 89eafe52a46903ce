# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# ompwave-info has its own copy of the plugins and of the host runtime's parsers, so that
# libomptarget.so exports nothing for its sake.
set(host ${PROJECT_SOURCE_DIR}/libomptarget)
add_executable(ompwave-info main.c devices.c program.c ${host}/images/entry_table.c
                            ${host}/images/offload_binary.c)
target_include_directories(ompwave-info PRIVATE ${host})
target_link_libraries(ompwave-info PRIVATE ompwave_plugins HSA::headers)
target_compile_definitions(ompwave-info PRIVATE OMPWAVE_VERSION="${PROJECT_VERSION}"
                                                LIBRARY_FOLDER="../${OMPWAVE_INSTALL_LIBDIR}")
