// A library uses any builtin that the host compiler claims, but it is nvcc that must parse it. So only
// those in builtins.txt are claimed, which the lines before this rule mark.
//
// Fails without it: CUDA 12.9, gcc 15, c++17
//   #include <vector>
#undef __has_builtin
#define __CUDA_HDRFIX_SECOND(first, second, ...) second
#define __CUDA_HDRFIX_ANSWER(...) __CUDA_HDRFIX_SECOND(__VA_ARGS__)
#define __CUDA_HDRFIX_LOOK_UP(name) __CUDA_HDRFIX_ANSWER(__CUDA_HDRFIX##name, 0, ~)
#define __has_builtin(name) __CUDA_HDRFIX_LOOK_UP(name)
