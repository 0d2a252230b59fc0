// From release 15 on, libstdc++ checks its preconditions wherever there is no -O. nvcc takes the call
// that reports one for unreachable, and drops the kernel's code around it. A program that defines
// _GLIBCXX_ASSERTIONS keeps the checks.
//
// Fails without it: CUDA 12.9, gcc 15, c++17
//   #include <array>
//   #if defined(_GLIBCXX_ASSERTIONS)
//   #error the checks are on
//   #endif
#if !defined(_GLIBCXX_NO_ASSERTIONS)
#define _GLIBCXX_NO_ASSERTIONS 1
#endif
