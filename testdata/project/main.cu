// A program that needs no GPU, but has a kernel that calls into another file.
#include <iostream>
#include <memory>
#include <numeric>
#include <vector>

__host__ __device__ double halve(double x);

__global__ void halve_all(double *values) { values[threadIdx.x] = halve(values[threadIdx.x]); }

int main(int count, char **) {
    auto digits = std::make_unique<std::vector<int>>(10);
    std::iota(digits->begin(), digits->end(), 0);
    if (count > 1) halve_all<<<1, 1>>>(nullptr);
    std::cout << "total " << std::accumulate(digits->begin(), digits->end(), 0) << ", halves " << halve(5) << '\n';
}
