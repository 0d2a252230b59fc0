// Options: -std=c++17 -I$LIBS/include
#include <cstdio>
#include <cuda.h>
#include <glm/glm.hpp>
#include <xsimd/xsimd.hpp>

__global__ void unit(glm::vec3 *v) { *v = glm::normalize(*v); }

int main() { std::printf("%g %g", glm::length(glm::vec2(3, 4)), xsimd::reduce_add(xsimd::batch<float, xsimd::sse2>(1, 2, 3, 4))); }
