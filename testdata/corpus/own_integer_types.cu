// Options: -std=c++17
#include <stdio.h>

typedef unsigned long long uint64_t;

__host__ __device__ uint64_t rotated(uint64_t value) { return value << 13 | value >> 51; }

int main() { printf("%llu\n", rotated(1ULL << 60)); }
