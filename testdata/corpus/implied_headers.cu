// Options: -std=c++17
#include <cstdio>
#include <memory>

__host__ __device__ uint8_t narrowed(uint16_t value) { return value & UINT8_MAX; }

int main() { std::printf("%d\n", *std::make_unique<uint8_t>(narrowed(0x12a))); }
