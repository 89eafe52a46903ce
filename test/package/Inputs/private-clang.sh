#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Makes $2 a prefix with a copy of the clang in the folder $1, so that a test may write beside it.
set -eu
mkdir -p "$2/bin" "$2/lib"
for file in "$1"/*; do
  case $file in
  */clang | */clang++ | */flang* | *.cfg) ;;
  *) ln -s "$file" "$2/bin/" ;;
  esac
done
cp "$1/clang" "$2/bin/clang"
ln -s clang "$2/bin/clang++"
ln -s "$1/../lib/clang" "$2/lib/"
