# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Mutation testing of the rules, the tests and the checker."""
