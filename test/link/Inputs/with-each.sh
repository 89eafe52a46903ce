#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Builds flags.c with the command $@ and each line of flags on the standard input, and runs it.
set -eu
while read -ra flags; do
  [[ ${flags-#} == \#* ]] && continue
  echo "with ${flags[*]}"
  "$@" -O2 "${flags[@]}" -c "${0%/*}/flags.c" -o flags.o
  "$@" -O2 "${flags[@]}" flags.o -o flags
  [[ ${flags[*]} != *coverage* ]] || rm -f flags.gcda # of another build
  ./flags </dev/null
done
