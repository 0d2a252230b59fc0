// libstdc++ 16 uses C++23's explicit object parameters in earlier dialects too, where nvcc has none.
//
// Fails without it: CUDA 12.9, gcc 16, c++20
//   #include <functional>
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#undef _GLIBCXX_EXPLICIT_THIS_PARAMETER
#endif
