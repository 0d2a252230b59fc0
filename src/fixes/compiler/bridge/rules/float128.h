// With this macro libstdc++ calls the builtins for _Float128 without a test.
//
// Fails without it: CUDA 11.8, gcc 16, c++17
//   #include <cmath>
#if __CUDA_HDRFIX_NVCC < 1200
#undef _GLIBCXX_HAVE_FLOAT128_MATH
#endif
