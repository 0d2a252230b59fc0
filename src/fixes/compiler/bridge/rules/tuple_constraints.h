// This nvcc takes a tuple's unmet constraint for an error. Without consteval, libstdc++ has the tuple
// of its release 13. The headers that <tuple> needs come first, so that they stay as they are.
//
// Fails without it: CUDA 12.0, gcc 14, c++20
//   #include <thread>
//   int main() { int count; std::thread([&] { count = 1; }).join(); }
#if _GLIBCXX_RELEASE >= 14 && __cplusplus >= 202002L && (__CUDA_HDRFIX_NVCC < 1204 || defined(__clang__) && __CUDA_HDRFIX_NVCC < 1206)
#include <bits/ranges_util.h>
#include <utility>
#pragma push_macro("__cpp_consteval")
#undef __cpp_consteval
#include <tuple>
#pragma pop_macro("__cpp_consteval")
#endif
