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
extern BOTH_SIDES double rsqrt(double x);
extern BOTH_SIDES float rsqrtf(float x);
extern BOTH_SIDES double sinpi(double x);
extern BOTH_SIDES float sinpif(float x);
extern BOTH_SIDES double cospi(double x);
extern BOTH_SIDES float cospif(float x);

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

__func__(double rsqrt(double a));
__func__(float rsqrtf(float a));
__func__(double sinpi(double a));
__func__(float sinpif(float a));
__func__(double cospi(double a));
__func__(float cospif(float a));

__func__(void sincospi(double a, double *sine, double *cosine));

#endif

#include "math_functions.hpp"

#endif
