// Without optimisation _mm_prefetch is a macro, so its builtin stands in the program's own code.
//
// Fails without it: CUDA 12.0, gcc 14, c++17
//   #include <xmmintrin.h>
//   void warm(const char *line) { _mm_prefetch(line, _MM_HINT_T0); }
#if __CUDA_HDRFIX_NVCC < 1204 && __GNUC__ >= 13
#define __builtin_ia32_prefetch(address, is_write, locality, is_code) __builtin_prefetch(address, is_write, locality)
#endif
