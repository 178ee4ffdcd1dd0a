# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Generators of random inputs, and the checks that Refold must pass on them."""
