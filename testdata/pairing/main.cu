// Prints its facts and "a long enough string 42 thrown across", and with a GPU a checksum.
#include <algorithm>
#include <cstdio>
#include <cuda_fp16.h>
#include <random>
#include <stdexcept>

#include "facts.h"

__device__ Hash device_facts = FACTS;

__global__ void measure(Padded *, std::array<double, 4> *, std::tuple<char, long> *, std::complex<float> *, std::chrono::seconds *, Hash *facts) {
    *facts = device_facts;
}

__global__ void compute(double *results) {
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    double x = index / 1021.0;
    results[index] = cospi(x) + rsqrt(x + 1) + std::log1p(float(x)) + std::pow(x, 0.3) + __half2float(__float2half(x));
}

static void on_gpu() {
    std::vector<double> results(1 << 20);
    double *memory;
    Hash facts;
    if (cudaMalloc(&memory, results.size() * sizeof(double)) != cudaSuccess) return;
    compute<<<results.size() / 256, 256>>>(memory);
    cudaMemcpy(results.data(), memory, results.size() * sizeof(double), cudaMemcpyDeviceToHost);
    measure<<<1, 1>>>(nullptr, nullptr, nullptr, nullptr, nullptr, reinterpret_cast<Hash *>(memory));
    cudaMemcpy(&facts, memory, sizeof facts, cudaMemcpyDeviceToHost);
    std::string_view bytes(reinterpret_cast<char *>(results.data()), results.size() * sizeof(double));
    std::printf("gpu: %s, facts agree %d, checksum %zx\n", cudaGetErrorName(cudaGetLastError()), facts == FACTS, std::hash<std::string_view>()(bytes));
}

int main() {
    std::mt19937 wide(7);
    std::minstd_rand odd(7);
    double random = std::uniform_real_distribution<>()(wide) + std::uniform_real_distribution<>()(odd);
    if (plain_facts() != FACTS || plain_random() != random || !has_kernel()) return 1;

    auto pick = [](Padded padded) { return std::optional<int>(*padded.maybe + std::get<2>(padded.row)); };
    auto row = extended({{"row", {std::string("a long enough string")}}}, pick)->at("row");
    std::sort(row.rbegin(), row.rend());
    try {
        extended({}, pick);
    } catch (const std::length_error &error) {
        std::printf("%llu\n%s %d %s\n", FACTS, std::get<1>(row[0]).c_str(), std::get<0>(row[1]), error.what());
    }
    on_gpu();
}
