# Both plugins and what they share. Neither links a vendor's library: each opens its own at first
# use.
find_package(Threads REQUIRED)
find_library(LIBELF_LIBRARY elf REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(ompwave_plugins OBJECT ${sources})
target_include_directories(ompwave_plugins PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                  ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ompwave_plugins PUBLIC ${LIBELF_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
