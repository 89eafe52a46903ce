# Both plugins and what they share. Neither links a vendor's library: each opens its own at first
# use.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(ompwave_plugins OBJECT ${sources})
target_include_directories(ompwave_plugins PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ompwave_plugins PUBLIC ompwave::headers elfutils::elf Threads::Threads
                                             ${CMAKE_DL_LIBS} PRIVATE HSA::headers)
