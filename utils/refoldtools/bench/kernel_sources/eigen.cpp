// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Small fixed-size Eigen operations, which compile to straight-line code.

// Clang cannot compile the MMA code of Eigen 3.4.
#define EIGEN_ALTIVEC_DISABLE_MMA
#include <Eigen/Geometry>
#include <Eigen/LU>

#define KERNEL extern "C" __attribute__((flatten))

KERNEL double eigen_determinant(const Eigen::Matrix4d &M) {
  return M.determinant();
}

KERNEL void eigen_quaternion(Eigen::Quaterniond &Out,
                             const Eigen::Quaterniond &A,
                             const Eigen::Quaterniond &B) {
  Out = A * B;
}

KERNEL void eigen_matrix_vector(Eigen::Matrix<double, 6, 1> &Out,
                                const Eigen::Matrix<double, 6, 6> &M,
                                const Eigen::Matrix<double, 6, 1> &V) {
  Out = M.lazyProduct(V);
}
