# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  AtExit.cpp
  Bisect.cpp
  FunctionOptions.cpp
  MergedCallLocation.cpp
  Options.cpp
  RuleGate.cpp
  RuleNames.cpp
  Rules.cpp
  Trace.cpp
  Witness.cpp
)
