// With gcc 12, glibc takes this builtin for _FORTIFY_SOURCE=3. The older one is what gcc 11 gives.
//
// Fails without it: CUDA 11.8, gcc 14, c++17 -O2 -D_FORTIFY_SOURCE=3
//   #include <cstring>
#if __CUDA_HDRFIX_NVCC < 1200
#define __builtin_dynamic_object_size(...) __builtin_object_size(__VA_ARGS__)
#endif
