# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The generator of C functions whose arms are nearly identical and differ in one promise."""
