# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs ompwave's LIT suite on many targets, and packs it for machines with no compiler."""
