// nvcc drops "__detail::" from a specialisation when it writes the host's code.
//
// Fails without it: CUDA 12.0, gcc 15, c++20
//   #include <ranges>
#if __CUDA_HDRFIX_NVCC < 1204 && _GLIBCXX_RELEASE >= 14 && __cplusplus >= 202002L
namespace std { namespace ranges { inline namespace __detail {} } }
#endif
