#include <cmath>

__host__ __device__ double halve(double x) { return x * rsqrt(4.0) * sinpi(0.5); }
