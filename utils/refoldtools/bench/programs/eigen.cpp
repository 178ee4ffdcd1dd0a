// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Dense products and a factorisation, and small fixed-size geometry.
#include <Eigen/Geometry>
#include <Eigen/LU>

#include "workload.h"

int main(int, char **Arguments) {
  Eigen::MatrixXd Dense = Eigen::MatrixXd::NullaryExpr(
      64, 64, [](Eigen::Index Row, Eigen::Index Column) {
        return Row == Column ? 70.0 : double((Row * 7 + Column * 13) % 11) / 11;
      });
  for (int Round = 60 * atoi(Arguments[1]); Round > 0; --Round) {
    Eigen::MatrixXd Square = Dense * Dense;
    Eigen::VectorXd Solution =
        Square.partialPivLu().solve(Dense.col(Round % 64));
    mix(unsigned(Solution.norm() * 1e6));

    Eigen::Affine3f Pose = Eigen::Affine3f::Identity();
    for (int Step = 0; Step < 1000; ++Step)
      Pose = Pose.inverse() * Eigen::Translation3f(1, 0, 0.5F) *
             Eigen::AngleAxisf(0.001F * Step, Eigen::Vector3f::UnitY());
    mix(unsigned(Pose.translation().norm() * 100));
  }
  return printChecksum();
}
