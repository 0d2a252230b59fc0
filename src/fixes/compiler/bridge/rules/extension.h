// nvcc does not take this keyword before `using`. It only silences -pedantic.
//
// Fails without it: CUDA 11.8, gcc 12, c++17
//   #include <random>
#if __CUDA_HDRFIX_NVCC < 1200
#define __extension__
#endif
