// With clang, this nvcc ignores [[no_unique_address]] on the GPU before C++20. So std::tuple is made
// to hold an empty member as a base, which libstdc++ keeps to the same layout.
//
// Fails without it: CUDA 12.4, clang 19, c++17
//   #include <memory>
//   static_assert(sizeof(std::unique_ptr<int>) == sizeof(int *), "");
#if defined(__clang__) && defined(__GLIBCXX__) && __CUDA_HDRFIX_NVCC < 1209 && __cplusplus >= 201103L && __cplusplus < 202002L
#include <utility>
#define __no_unique_address__ __cuda_hdrfix_no_such_attribute__
#include <tuple>
#undef __no_unique_address__
#endif
