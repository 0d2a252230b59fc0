// Options: -std=c++17 -I$CCCL/include/cccl
#include <cstdio>
#include <cuda/atomic>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>

__global__ void count(cuda::std::span<unsigned> row) { row[0] = cuda::std::popcount(row[1]) + cuda::std::countl_zero(row[2]); }

int main() {
    cuda::std::tuple<int, cuda::std::optional<int>> pair(3, 4);
    std::printf("%g %d", cuda::std::abs(cuda::std::complex<double>(cuda::std::get<0>(pair), *cuda::std::get<1>(pair))), cuda::std::popcount(7u));
}
