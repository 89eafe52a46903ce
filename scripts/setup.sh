# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# The set-up that scripts/quickstart, scripts/test and scripts/lint share. It removes no package.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
deps=${OMPWAVE_DEPS_DIR:-$build/deps}
gfx_targets=all # and those of this machine's GPUs

build_packages=(cmake ninja-build g++ clang-22 clang-tools-22 lld-22 llvm-22-dev clang-19
  clang-tools-19 lld-19 llvm-19-dev rocm-device-libs libelf-dev libdw-dev)
# Debian's HSA headers bring an old ROCr with them, which must not come before an installed ROCm's.
[[ -e /opt/rocm/include/hsa/hsa.h ]] || build_packages+=(libhsa-runtime-dev)
# These conflict with each other and with any other libomp, so they are unpacked, not installed. Of
# libhsakmt the simulator needs only the headers.
unpacked_packages=(libomp5-19 libomp-19-dev libomp-22-dev libhsakmt-dev)

fail() {
  echo "ompwave: $*" >&2
  exit 1
}

# Gives the command prefix that runs apt-get as root, or fails if there is none.
find_root_prefix() {
  as_root=()
  ((EUID == 0)) && return
  as_root=(sudo)
  command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }
}

update_package_lists() {
  if [[ ! ${lists_updated-} ]]; then
    # One unreachable source makes this fail, but it need not be a source of these packages.
    "${as_root[@]}" apt-get -qq update || true
    lists_updated=1
  fi
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    fail "there is no apt-get here. Install what Debian calls $* and ${unpacked_packages[*]}," \
      "then build with CMake as docs/install.md describes."
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  find_root_prefix || fail "packages are missing, and installing them needs root:" \
    $'\n'"  apt-get install --no-remove --no-install-recommends ${missing[*]}"
  echo "Installing ${missing[*]}"
  update_package_lists
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-remove \
    --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "apt-get could not install ${missing[*]}. docs/install.md describes a build without them."
}

download_package() (
  cd "$1" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$2"
)

unpack_packages() {
  local package partial=$deps/.partial
  for package; do
    [[ -d $deps/$package ]] && continue
    echo "Unpacking $package into $deps"
    rm -rf "$partial"
    mkdir -p "$partial"
    download_package "$partial" "$package" 2>/dev/null ||
      { find_root_prefix && update_package_lists && download_package "$partial" "$package"; } ||
      fail "apt-get could not download $package. Run apt-get update as root, and try again."
    dpkg-deb -x "$partial"/*.deb "$partial/files"
    mv "$partial/files" "$deps/$package"
    rm -r "$partial"
  done
}

# Prints the architectures of this machine's GPUs, one on a line.
gpus() {
  amdgpu-arch-22 2>/dev/null || true
  nvptx-arch-22 2>/dev/null || true
}

# Builds in the folder $1. The other arguments go to CMake; settings of an earlier run are kept.
build_project() {
  local folder=$1 log=$1/build.log first=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    first=(-G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
      "-DOMPWAVE_CLANGS=clang-22;clang-19"
      "-DOMPWAVE_GFX_TARGETS=$gfx_targets$(gpus | sed -n 's/^gfx\(9..\|1...\)$/;&/p' | tr -d '\n')")
  fi
  echo "Building in $folder"
  mkdir -p "$folder"
  if ! cmake -S "$root" -B "$folder" -DOMPWAVE_DEPS_DIR="$deps" "${first[@]}" "$@" >"$log" 2>&1; then
    cat "$log" >&2
    fail "CMake could not configure the build."
  fi
  if [[ -t 1 ]]; then
    cmake --build "$folder"
  elif ! cmake --build "$folder" >>"$log" 2>&1; then
    tail -n 50 "$log" >&2
    fail "the build failed. Its whole output is in $log."
  fi
}

# The arguments are packages that the caller needs beyond those of the build.
set_up() {
  install_packages "${build_packages[@]}" "$@"
  unpack_packages "${unpacked_packages[@]}"
}
