# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The lines of offload.cfg that keep the host's hardening and profiling flags from device code.

# A config file comes before the command line, and so cannot overrule it in the driver. But what
# -Xclang passes on comes last, and there too the last word counts.
function(ompwave_undo_host_flags version result)
  set(words
    -stack-protector 0 -fcf-protection=none -fno-fat-lto-objects
    -coverage-data-file= -coverage-notes-file= -fno-pseudo-probe-for-profiling
    # No function is in this group. With -fprofile-instrument=none, -fcoverage-mapping would crash.
    -fprofile-function-groups=2 -fprofile-selected-function-group=2
    # The host's profile says of each kernel that it never runs.
    -fprofile-instrument-use-path= -fprofile-sample-use=
    -ftrapv-handler __ompwave_overflow) # see deviceRTL/src/workarounds/host_flags.c
  if(version GREATER 21)
    list(APPEND words -fprofile-instrument-use=none)
  endif()
  foreach(word IN LISTS words)
    list(APPEND lines "-Xopenmp-target=amdgcn-amd-amdhsa -Xclang=${word} \
-Xopenmp-target=nvptx64-nvidia-cuda -Xclang=${word}")
  endforeach()
  list(JOIN lines "\n" lines)
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()
