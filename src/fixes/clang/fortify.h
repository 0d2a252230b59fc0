// Only glibc's checks for clang define this function macro. From CUDA 13.1 on, nvcc reads those of level 1.
#if defined(__clang__) && defined(_FORTIFY_SOURCE) && !defined(_STDIO_H) && __has_include(<features.h>)
#include <features.h>
#if defined(__fortify_function_error_function) && __USE_FORTIFY_LEVEL > (__CUDA_HDRFIX_NVCC >= 1301)
// nvcc does not know this attribute, and passes it on. So it takes each overload for the function itself,
// and allows that if the overload is static. clang then sees the overloads again.
#undef __fortify_clang_pass_object_size_n
#define __fortify_clang_pass_object_size_n(type) __attribute__((__pass_dynamic_object_size__(type)))
#undef __attribute_overloadable__
#define __attribute_overloadable__ static __attribute__((__overloadable__))
// These two must then give no storage class of their own.
#undef __fortify_function
#define __fortify_function __always_inline __attribute__((__gnu_inline__, __artificial__))
#undef __fortify_function_error_function
#define __fortify_function_error_function __attribute__((__unused__))
#define __builtin___vfprintf_chk __vfprintf_chk
// nvcc finds the overloads of open ambiguous. They hang on the same switch as those of printf and
// its kin, so that is turned off once those have been read.
#include <stdio.h>
#undef __fortify_use_clang
#define __fortify_use_clang 0
#endif
#endif
