add_library(sim_isa OBJECT chip.c)
target_include_directories(sim_isa PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
