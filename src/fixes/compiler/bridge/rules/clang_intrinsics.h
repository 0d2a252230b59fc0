// clang cannot run a wrapper as gcc does, so this note has front-end.sh hide its intrinsics.
//
// Fails without it: CUDA 12.9, clang 23, c++17
//   #include <immintrin.h>
#if defined(__clang__)
struct __cuda_hdrfix_hide_intrinsics;
#endif
