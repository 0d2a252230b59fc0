// Computes on the host and, if there is a GPU, in a kernel. With an argument, it breaks a precondition there.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

__host__ __device__ __noinline__ int pick(int index, int most) {
    std::array<int, 4> squares{0, 1, 4, 9};
    return std::clamp(squares[index], 1, most);
}

__global__ void compute(double *results, int index) {
    double quarter = 0.25 * index / 3;
    results[0] = pick(index, 7);
    results[1] = rsqrt(quarter) + rsqrtf(float(quarter));
    results[2] = sinpi(quarter) * cospi(quarter);
}

int main(int count, char **words) {
    std::string mode = count > 1 ? words[1] : "";
    if (mode == "abort") std::abort();
    std::printf("host %d\n", pick(mode == "overrun-on-host" ? 4 : 3, 7));

    double *memory, results[3];
    if (cudaMalloc(&memory, sizeof results) != cudaSuccess) return 0;
    compute<<<1, 1>>>(memory, mode == "overrun" ? 4 : 3);
    cudaError_t status = cudaMemcpy(results, memory, sizeof results, cudaMemcpyDeviceToHost);
    if (status != cudaSuccess) return std::printf("gpu %s\n", cudaGetErrorName(status)), 1;
    std::printf("gpu %.6f %.6f %.6f\n", results[0], results[1], results[2]);
}
