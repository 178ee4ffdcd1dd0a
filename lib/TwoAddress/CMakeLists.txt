target_sources(RefoldObjects PRIVATE
  History.cpp
  Improver.cpp
  Liveness.cpp
  LowerSubregs.cpp
  LowerTies.cpp
  OtherForms.cpp
  Preference.cpp
  Reorder.cpp
  Replacement.cpp
  TwoAddress.cpp
  ValueFlow.cpp
  X86Forms.cpp
)
