# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
target_sources(RefoldObjects PRIVATE
  InterferenceGraph.cpp
  ColorMap.cpp
  Preferences.cpp
  Recolor.cpp
  Search.cpp
)
