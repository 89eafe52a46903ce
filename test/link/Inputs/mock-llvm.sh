#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Makes $1 an LLVM prefix whose clang-linker-wrapper prints its own path and each argument on a line.
set -eu
mkdir -p "$1/bin"
cat >"$1/bin/clang-linker-wrapper" <<'END'
#!/bin/sh
printf '<%s>\n' "$0" "$@"
END
chmod +x "$1/bin/clang-linker-wrapper"
cp "$1/bin/clang-linker-wrapper" "$1/bin/clang"
