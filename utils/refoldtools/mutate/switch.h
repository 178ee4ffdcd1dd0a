// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Included ahead of every source file of the plugin that holds all mutants.

#include "Support/Trace.h"
#include <cstdio>
#include <cstdlib>

/// Whether REFOLD_MUTANT names mutant \p Number. Ask only where the mutant
/// would make a difference: under REFOLD_REACHED, that is logged.
inline bool isMutant(int Number) {
  static const char *Chosen = std::getenv("REFOLD_MUTANT");
  static const char *Log = std::getenv("REFOLD_REACHED");
  static bool Logged[4096];
  if (Log && !Logged[Number]) {
    Logged[Number] = true;
    std::FILE *File = std::fopen(Log, "a");
    std::fprintf(File, "%d\n", Number);
    std::fclose(File);
  }
  return Chosen && std::atoi(Chosen) == Number;
}

template <int Number> bool declineIf(bool Illegal, const char *Why) {
  return refold::declineIf(Illegal && !isMutant(Number), Why);
}

template <int Number> bool require(bool Legal, const char *Why) {
  return refold::require(Legal || isMutant(Number), Why);
}
