# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The code behind the commands in utils/."""
