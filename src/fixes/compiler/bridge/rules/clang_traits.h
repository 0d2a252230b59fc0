// With clang, libstdc++ also uses a trait that is merely a keyword.
//
// Fails without it: CUDA 12.4, clang 19, c++20
//   #include <type_traits>
#if defined(__clang__)
#define _GLIBCXX_DO_NOT_USE_BUILTIN_TRAITS 1
#endif
