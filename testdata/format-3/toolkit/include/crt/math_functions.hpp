/* cuda-hdrfix stamp, format 1
 * Exception specifications were added to match the C library.
 * To undo: cuda-hdrfix revert
 * original sha256: d1c8caa082a3c7663de3ccd9a8225a5db11441e7dea8cdc2e89a87a45ca14520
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
/* A miniature with the structure of CUDA's math definitions. */
#ifndef MINIATURE_MATH_FUNCTIONS_HPP
#define MINIATURE_MATH_FUNCTIONS_HPP

#if defined(__cplusplus) && defined(__CUDACC__)

static inline BOTH_SIDES float rsqrt(const float a) { return rsqrtf(a); }
static inline BOTH_SIDES float sinpi(const float a) { return sinpif(a); }

#else

#include <crt/func_macro.h>

__func__(double rsqrt(const double a) __CUDA_HDRFIX_NOEXCEPT) { return 1 / __builtin_sqrt(a); }
__func__(float rsqrtf(const float a) __CUDA_HDRFIX_NOEXCEPT) { return (float)rsqrt((double)a); }
__func__(double sinpi(double a) __CUDA_HDRFIX_NOEXCEPT) { return __builtin_sin(a * 3.141592653589793); }
__func__(float sinpif(const float a) __CUDA_HDRFIX_NOEXCEPT) { return (float)sinpi((double)a); }
__func__(double cospi(double a) __CUDA_HDRFIX_NOEXCEPT) { return sinpi(a + 0.5); }
__func__(float cospif(const float a) __CUDA_HDRFIX_NOEXCEPT) { return (float)cospi((double)a); }

__func__(void sincospi(const double a, double *sine, double *cosine))
{
  *sine = sinpi(a);
  *cosine = cospi(a);
}

#endif

#endif
