// Every header of the standard library, Thrust and CUB, and some use of each.
#include <bits/stdc++.h>

#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

__global__ void sum(int *values) {
    using Reduce = cub::BlockReduce<int, 32>;
    __shared__ Reduce::TempStorage storage;
    values[0] = Reduce(storage).Sum(values[threadIdx.x]);
}

int total(std::vector<int> values) {
    char digits[32];
    values.push_back(std::to_chars(digits, digits + sizeof digits, 0.5).ptr - digits);
    values.push_back(std::async([] { return std::filesystem::path("a/b").string().size(); }).get());
#if __cplusplus >= 202002L
    std::ranges::sort(values);
    values.push_back(std::span(values).size() + std::popcount(7u) + (values < std::vector<int>{1}));
#endif
    thrust::device_vector<int> copy(values.begin(), values.end());
    return thrust::reduce(copy.begin(), copy.end());
}
