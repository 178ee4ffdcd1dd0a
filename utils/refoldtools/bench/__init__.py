# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmark: stock against Refold on real programs."""
