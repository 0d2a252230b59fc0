// This nvcc cannot read <format>, which its own gccs lack. <chrono> would bring it in.
// <version> is read now, so that it cannot claim <format> later.
//
// Fails without it: CUDA 12.0, gcc 15, c++20
//   #include <chrono>
#if __CUDA_HDRFIX_NVCC < 1204
#define _GLIBCXX_FORMAT 1
#define _GLIBCXX_CHRONO_IO_H 1
#if _GLIBCXX_RELEASE >= 13 && __cplusplus >= 202002L
#include <version>
#undef __cpp_lib_format
#undef __cpp_lib_format_uchar
#endif
#endif
