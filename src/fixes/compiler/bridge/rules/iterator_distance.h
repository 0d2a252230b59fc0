// nvcc writes this name, undeclared, for the type of the distance between two iterators.
//
// Fails without it: CUDA 12.4, gcc 16, c++17
//   #include <vector>
//   long length(std::vector<int> &row) { return row.end() - row.begin(); }
#if _GLIBCXX_RELEASE >= 16 && __CUDA_HDRFIX_NVCC > 1200 && __CUDA_HDRFIX_NVCC < 1206
namespace __gnu_cxx { typedef __PTRDIFF_TYPE__ __T0; }
#endif
