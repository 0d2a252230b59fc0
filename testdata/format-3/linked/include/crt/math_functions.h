/* cuda-hdrfix stamp, format 2 */
/* To undo: cuda-hdrfix revert */
/* original sha256: c8a79613200af3909c119cf9fc7af11d31bbcf6bdf401a1494a37ee76806eab4 */
/* added file: bin/nvcc.hdrfix/bridge.specs */
/* added file: bin/nvcc.hdrfix/cicc */
/* added file: bin/nvcc.hdrfix/cudafe++ */
/* added file: bin/nvcc.hdrfix/gcc-wrapper */
/* fix: newer-gcc */
/* end of cuda-hdrfix stamp, whose sha256 is ac63644669430a371cce05f70688c475ea185c38ecd4152ed5ba322a98ce91bb */
/* cuda-hdrfix stamp, format 1
 * Exception specifications were added to match the C library.
 * To undo: cuda-hdrfix revert
 * original sha256: c8a79613200af3909c119cf9fc7af11d31bbcf6bdf401a1494a37ee76806eab4
 */
#ifndef __CUDA_HDRFIX_NOEXCEPT
#if !defined(__cplusplus)
#define __CUDA_HDRFIX_NOEXCEPT
#elif __cplusplus >= 201103L
#define __CUDA_HDRFIX_NOEXCEPT noexcept(true)
#else
#define __CUDA_HDRFIX_NOEXCEPT throw()
#endif
#endif /* end of cuda-hdrfix stamp */
/* A miniature with the structure of CUDA's math declarations. */
#ifndef MINIATURE_MATH_FUNCTIONS_H
#define MINIATURE_MATH_FUNCTIONS_H

#if defined(__cplusplus) && defined(__CUDACC__)

#include "builtin_types.h"
#include "host_defines.h"

#define BOTH_SIDES __host__ __device__

extern "C" {

extern BOTH_SIDES double sqrt(double x) __THROW;
extern BOTH_SIDES float sqrtf(float x) __THROW;
extern BOTH_SIDES double frexp(double x, int *power) __THROW;

/** Not a declaration: double rsqrt(double x); */
extern BOTH_SIDES double rsqrt(double x) __CUDA_HDRFIX_NOEXCEPT;
extern BOTH_SIDES float rsqrtf(float x) __CUDA_HDRFIX_NOEXCEPT;
extern BOTH_SIDES double sinpi(double x) __CUDA_HDRFIX_NOEXCEPT;
extern BOTH_SIDES float sinpif(float x) __CUDA_HDRFIX_NOEXCEPT;
extern BOTH_SIDES double cospi(double x) __CUDA_HDRFIX_NOEXCEPT;
extern BOTH_SIDES float cospif(float x) __CUDA_HDRFIX_NOEXCEPT;

extern BOTH_SIDES void sincospi(double x, double *sine, double *cosine);
extern BOTH_SIDES double norm4d(double a, double b,
                                double c, double d);

#if defined(_WIN32)
extern BOTH_SIDES long int lround(double x);
#else
extern BOTH_SIDES long int lround(double x) __THROW;
#endif

}

#include <math.h>

namespace std {
extern BOTH_SIDES float sqrt(float x);
template <typename T> BOTH_SIDES T rsqrt(T x);
}

static inline BOTH_SIDES float rsqrt(const float a);
static inline BOTH_SIDES float sinpi(const float a);

#endif

#if !defined(__CUDACC__)

#include <crt/func_macro.h>

__func__(double rsqrt(double a) __CUDA_HDRFIX_NOEXCEPT);
__func__(float rsqrtf(float a) __CUDA_HDRFIX_NOEXCEPT);
__func__(double sinpi(double a) __CUDA_HDRFIX_NOEXCEPT);
__func__(float sinpif(float a) __CUDA_HDRFIX_NOEXCEPT);
__func__(double cospi(double a) __CUDA_HDRFIX_NOEXCEPT);
__func__(float cospif(float a) __CUDA_HDRFIX_NOEXCEPT);

__func__(void sincospi(double a, double *sine, double *cosine));

#endif

#include "math_functions.hpp"

#endif
