/* A miniature with the structure of CUDA's math definitions. */
#ifndef MINIATURE_MATH_FUNCTIONS_HPP
#define MINIATURE_MATH_FUNCTIONS_HPP

#if defined(__cplusplus) && defined(__CUDACC__)

static inline BOTH_SIDES float rsqrt(const float a) { return rsqrtf(a); }
static inline BOTH_SIDES float sinpi(const float a) { return sinpif(a); }

#else

#include <crt/func_macro.h>

__func__(double rsqrt(const double a)) { return 1 / __builtin_sqrt(a); }
__func__(float rsqrtf(const float a)) { return (float)rsqrt((double)a); }
__func__(double sinpi(double a)) { return __builtin_sin(a * 3.141592653589793); }
__func__(float sinpif(const float a)) { return (float)sinpi((double)a); }
__func__(double cospi(double a)) { return sinpi(a + 0.5); }
__func__(float cospif(const float a)) { return (float)cospi((double)a); }

__func__(void sincospi(const double a, double *sine, double *cosine))
{
  *sine = sinpi(a);
  *cosine = cospi(a);
}

#endif

#endif
