// These macros tell libstdc++ and glibc that the compiler has _Float32 and its kin.
#if __CUDA_HDRFIX_NVCC < 1204 && __GNUC__ >= 13
#undef __FLT16_DIG__
#undef __FLT32_DIG__
#undef __FLT64_DIG__
#undef __FLT128_DIG__
#undef __FLT32X_DIG__
#undef __FLT64X_DIG__
#if __has_include(<bits/floatn.h>)
#include <bits/floatn.h>
#undef __HAVE_FLOAT16
#define __HAVE_FLOAT16 0
#undef __HAVE_FLOAT32
#define __HAVE_FLOAT32 0
#undef __HAVE_FLOAT64
#define __HAVE_FLOAT64 0
#undef __HAVE_FLOAT128
#define __HAVE_FLOAT128 0
#undef __HAVE_FLOAT32X
#define __HAVE_FLOAT32X 0
#undef __HAVE_FLOAT64X
#define __HAVE_FLOAT64X 0
#undef __HAVE_DISTINCT_FLOAT128
#define __HAVE_DISTINCT_FLOAT128 0
#undef __HAVE_FLOAT128_UNLIKE_LDBL
#define __HAVE_FLOAT128_UNLIKE_LDBL 0
#endif
#endif
#if __CUDA_HDRFIX_NVCC < 1206 && __GNUC__ >= 10 && defined(__aarch64__) && !defined(_MATH_H)
#include <features.h>
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 238
/* math-vector.h names each once, and that use undefines it, so arm_neon.h never sees them. */
#pragma push_macro("__Float32x4_t")
#define __Float32x4_t _Pragma("pop_macro(\"__Float32x4_t\")") struct __cuda_hdrfix_vector
#pragma push_macro("__Float64x2_t")
#define __Float64x2_t _Pragma("pop_macro(\"__Float64x2_t\")") struct __cuda_hdrfix_vector
#pragma push_macro("__SVFloat32_t")
#define __SVFloat32_t _Pragma("pop_macro(\"__SVFloat32_t\")") struct __cuda_hdrfix_vector
#pragma push_macro("__SVFloat64_t")
#define __SVFloat64_t _Pragma("pop_macro(\"__SVFloat64_t\")") struct __cuda_hdrfix_vector
#pragma push_macro("__SVBool_t")
#define __SVBool_t _Pragma("pop_macro(\"__SVBool_t\")") struct __cuda_hdrfix_vector
#endif
#endif
