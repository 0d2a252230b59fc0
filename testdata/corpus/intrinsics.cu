// Options: -std=c++17
#include <cstdio>
#include <immintrin.h>

__global__ void clear(float *x) { x[threadIdx.x] = 0; }

__attribute__((target("avx2,fma"))) static int with_avx2(const int *row) {
    __m256i lanes = _mm256_loadu_si256((const __m256i *)row);
    return _mm256_extract_epi32(_mm256_permute4x64_epi64(_mm256_mullo_epi32(lanes, lanes), 0x1b), 1);
}

__attribute__((target("avx512f"))) static int with_avx512(const int *row) {
    return _mm512_reduce_add_epi32(_mm512_maskz_slli_epi32(0x00ff, _mm512_loadu_si512(row), 1));
}

int main() {
    int row[16] = {1, 2, 3, 4, 5, 6, 7, 8};
    _mm_prefetch((const char *)row, _MM_HINT_T0);
    __m128 roots = _mm_sqrt_ps(_mm_set_ps(1, 4, 9, 16));
    std::printf("%g", _mm_cvtss_f32(_mm_add_ps(roots, _mm_shuffle_ps(roots, roots, 1))));
    if (__builtin_cpu_supports("avx2")) std::printf(" %d", with_avx2(row));
    if (__builtin_cpu_supports("avx512f")) std::printf(" %d", with_avx512(row));
}
