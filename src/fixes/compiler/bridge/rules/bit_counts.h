// <random> and <atomic> use these two builtins without a test.
//
// Fails without it: CUDA 12.9, gcc 16, c++17
//   #include <random>
//   double draw(std::mt19937 &source) { return std::uniform_real_distribution<>()(source); }
#if _GLIBCXX_RELEASE >= 16 && __CUDA_HDRFIX_NVCC < 1302 && __cplusplus >= 201103L
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_ones(_Bits __x)
{ return __x ? int(__x & 1) + __cuda_hdrfix_ones<_Bits>(__x >> 1) : 0; }
template <class _Bits> __attribute__((host, device)) constexpr int __cuda_hdrfix_zeros(_Bits __x, int __none = 8 * sizeof(_Bits))
{ return __x ? __cuda_hdrfix_zeros<_Bits>(__x >> 1) - 1 : __none; }
#define __builtin_popcountg(...) __cuda_hdrfix_ones(__VA_ARGS__)
#define __builtin_clzg(...) __cuda_hdrfix_zeros(__VA_ARGS__)
#endif
