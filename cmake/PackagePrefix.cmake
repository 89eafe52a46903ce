# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# CPack reads this for each kind of package. The .deb stays out of /usr, where LLVM's files of the
# same names are; the tarball can be unpacked anywhere.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/ompwave)
endif()
