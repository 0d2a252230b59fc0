// Options: -std=c++17 --expt-relaxed-constexpr -I$LIBS/include/eigen3
#include <Eigen/Core>
#include <Eigen/LU>
#include <iostream>

__global__ void turn(Eigen::Vector3f *v) { *v = Eigen::Matrix3f::Identity() * *v; }

int main() {
    Eigen::Matrix2d matrix;
    matrix << 2, 1, 1, 3;
    std::cout << (matrix.inverse() * Eigen::Vector2d(5, 10)).transpose() << matrix.determinant();
}
