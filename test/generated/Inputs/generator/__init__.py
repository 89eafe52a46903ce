# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A generator of race-free OpenMP programs. See docs/testing.md."""
