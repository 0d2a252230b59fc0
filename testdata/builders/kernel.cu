#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

__host__ __device__ double wave(double x) { return sinpi(x) + rsqrt(x); }
__global__ void waves(double *x) { x[threadIdx.x] = wave(x[threadIdx.x]); }

extern "C" void report(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::cout << "total " << std::accumulate(numbers.begin(), numbers.end(), 0) << ", wave " << wave(0.25) << std::endl;
}
