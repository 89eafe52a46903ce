# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Both plugins and what they share. Neither links a vendor's library: each opens its own at first
# use.
add_library(
  ompwave_plugins OBJECT
  amdgpu/agents.c
  amdgpu/call_graph.c
  amdgpu/code_object.c
  amdgpu/copy.c
  amdgpu/device.c
  amdgpu/dispatch.c
  amdgpu/hardware_queue.c
  amdgpu/held_copy.c
  amdgpu/hip.c
  amdgpu/image.c
  amdgpu/memory.c
  amdgpu/msgpack.c
  amdgpu/queue.c
  amdgpu/register_budget.c
  amdgpu/rocr.c
  amdgpu/scratch.c
  amdgpu/table.c
  amdgpu/target_id.c
  amdgpu/work.c
  cuda/cubin.c
  cuda/device.c
  cuda/image.c
  cuda/launch.c
  cuda/libcuda.c
  cuda/memory.c
  cuda/queue.c
  cuda/table.c
  common/driver.c
  common/elf_image.c
  common/status.c)
target_include_directories(ompwave_plugins PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ompwave_plugins PUBLIC ompwave::headers elfutils::elf Threads::Threads
                                             ${CMAKE_DL_LIBS} PRIVATE HSA::headers)
