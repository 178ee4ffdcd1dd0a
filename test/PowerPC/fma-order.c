// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A block with a regrouped sum starts its longest paths first.
// RUN: clang --target=powerpc64le-linux-gnu -mcpu=pwr9 -O2 -ffast-math \
// RUN:   -fno-slp-vectorize -c -emit-llvm %s -o %t.bc
// RUN: %llc %t.bc -stop-before=dead-mi-elimination,1 -o - | FileCheck %s
// RUN: %llc %t.bc -stop-before=dead-mi-elimination,1 -o - \
// RUN:   -refold-disable=ppc-fma-chains | FileCheck %s --check-prefix=OFF

#define P(I) A[I] * A[I + 8]
#define SUM(Name, Qualified)                                                   \
  double Name(double Qualified Out, const double *A, double X) {               \
    *Out = X;                                                                  \
    return P(0) + P(1) + P(2) + P(3) + P(4) + P(5) + P(6) + P(7);              \
  }

// CHECK-LABEL: name: apart
// CHECK: DFLOADf64
// CHECK: DFSTOREf64
// CHECK-NOT: DFLOADf64
// OFF-LABEL: name: apart
// OFF-NOT: DFLOADf64
// OFF: DFSTOREf64
SUM(apart, *restrict)

// CHECK-LABEL: name: may_alias
// CHECK-NOT: DFLOADf64
// CHECK: DFSTOREf64
SUM(may_alias, *)

// CHECK-LABEL: name: ordered
// CHECK-NOT: DFLOADf64
// CHECK: DFSTOREf64
SUM(ordered, volatile *restrict)
