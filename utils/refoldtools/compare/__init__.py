# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""refold-compare: what Refold does to a user's own files."""
