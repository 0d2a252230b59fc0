// The program with which cuda-hdrfix proves that nvcc, or clang, builds.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#include <variant>
#endif

// With a struct on the GPU, the fixes' script has to find the host compiler.
struct Wave { double *x; };
__global__ void wave(Wave w) { w.x[threadIdx.x] = sinpi(*w.x) + rsqrt(*w.x) + std::exp(float(*w.x)); }

#if defined(__CUDA__) && __cplusplus >= 201703L
// For clang as the CUDA compiler: libstdc++ checks the preconditions of both.
__global__ void clamp(int *x) { *x = std::clamp(std::array<int, 2>{1, 2}[*x], x[1], x[2]); }
#endif

int main(int count, char **words) {
    auto lengths = std::make_shared<std::vector<double>>();
    std::function<double(const char *)> length = [](const char *word) { return std::string(word).size(); };
    std::transform(words, words + count, std::back_inserter(*lengths), length);
    std::mt19937 generator;
    lengths->push_back(std::uniform_real_distribution<>()(generator));
    std::sort(lengths->begin(), lengths->end());
    std::unordered_map<std::string, int> seen;
    if (!std::all_of(words, words + count, [&](const char *word) { return !seen[word]++; })) return 1;

    double *memory;
    if (cudaMalloc(&memory, sizeof(double)) != cudaSuccess) return 1;
    cudaMemcpy(memory, lengths->data(), sizeof(double), cudaMemcpyHostToDevice);
    wave<<<1, 1>>>(Wave{memory});
    return cudaDeviceSynchronize();
}
