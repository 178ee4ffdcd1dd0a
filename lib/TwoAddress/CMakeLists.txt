target_sources(RefoldObjects PRIVATE
  History.cpp
  Improver.cpp
  Liveness.cpp
  LowerSubregs.cpp
  LowerTies.cpp
  OtherForms.cpp
  Reorder.cpp
  TwoAddress.cpp
  ValueFlow.cpp
)
