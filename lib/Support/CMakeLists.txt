# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  AtExit.cpp
  Bisect.cpp
  Options.cpp
  RuleGate.cpp
  Rules.cpp
  Trace.cpp
)
